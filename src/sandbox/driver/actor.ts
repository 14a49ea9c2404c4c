import { PlainError } from '../../domain/errors.js';
import { MAX_TEXT } from '../rules/message.js';
import type { Services } from '../services.js';
import type { Entry } from '../socket/form.js';
import { encodeTyped } from '../text/typed.js';
import type { Message, MessageRef, Upload, View } from '../workspace/content.js';
import { newFile, type StoredFile } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';
import { CHANNELS, PEOPLE } from '../workspace-seed.js';
import { entriesByBlock, inputLabels, useLabelled } from './controls.js';
import type { Shown } from './shown.js';

interface Typing {
  /** #general unless given. */
  channel?: string;
  /** Any message of the thread to reply in. */
  thread?: Pick<Message, 'channel' | 'ts' | 'threadTs'>;
  files?: Upload[];
  /** The text is already in Slack's encoding, such as `<https://example.com|a label>`. */
  encoded?: boolean;
}

/** One person at their Slack: what they can do, and what they can see. */
export class Actor {
  private readonly workspace: Workspace;

  constructor(
    readonly id: string,
    private readonly services: Services,
  ) {
    this.workspace = services.installation.workspace;
    this.workspace.directory.person(id);
  }

  say(
    text: string,
    { thread, channel = thread?.channel ?? CHANNELS.general, files = [], encoded }: Typing = {},
  ): Message {
    if (!this.workspace.directory.channel(channel).members.has(this.id)) {
      throw new PlainError(`${this.id} is not a member of ${channel}.`);
    }
    if (text.trim() === '' && files.length === 0) throw new PlainError('A message needs text or a file.');
    return this.workspace.post({
      channel,
      threadTs: thread?.threadTs ?? thread?.ts,
      user: this.id,
      text: encoded ? text : this.encode(text),
      files: files.map(({ name, bytes }) => newFile(name, bytes)),
    });
  }

  /** Says the text after a mention of the bot. */
  mention(text: string, typing: Typing = {}): Message {
    const mention = `<@${PEOPLE.bot}> ${typing.encoded ? text : this.encode(text)}`;
    return this.say(mention.trimEnd(), { ...typing, encoded: true });
  }

  reply(thread: Message, text: string, typing: Typing = {}): Message {
    return this.say(text, { ...typing, thread });
  }

  dm(text: string, typing: Typing = {}): Message {
    return this.say(text, { ...typing, channel: this.dmChannel });
  }

  /** Replaces the whole text: type `@Countersign` to keep a mention. */
  edit(message: MessageRef, text: string): Message {
    if (text.trim() === '') throw new PlainError('A message needs text.');
    return this.workspace.revise(this.own(message), { text: this.encode(text) });
  }

  remove(message: MessageRef): void {
    this.workspace.remove(this.own(message));
  }

  /**
   * Uses the `nth` button or menu option with this label, and waits for the app's acknowledgement. The copy given
   * may be stale, and the person need not be able to see it: the app must refuse such clicks itself.
   */
  async click(surface: Message | View, label: string | RegExp, nth = 0): Promise<void> {
    await this.services.interactions.use(this.id, surface, useLabelled(surface, label, nth));
  }

  /** Fills inputs by label and submits. Gives the errors shown, by label: none if the modal was accepted. */
  async submit(values: Record<string, Entry> = {}, modal = this.openModal()): Promise<Record<string, string>> {
    const errors = await this.services.interactions.submit(this.id, modal, entriesByBlock(modal, values));
    const labels = inputLabels(modal);
    return Object.fromEntries(Object.entries(errors).map(([id, error]) => [labels.get(id) ?? id, error]));
  }

  async shortcut(message: Message, name = 'Ask Countersign'): Promise<void> {
    await this.services.interactions.shortcut(this.id, message, name);
  }

  async closeModal(): Promise<void> {
    await this.services.interactions.dismiss(this.id, this.openModal());
  }

  /** Runs `/countersign status`, or just `status` for the app's first command. */
  async command(text: string, channel: string = CHANNELS.general): Promise<void> {
    const [first] = this.services.installation.grants.commands.keys();
    const line = text.startsWith('/') ? text : `${first} ${text}`;
    const [name = ''] = line.split(/\s/, 1);
    await this.services.interactions.command(this.id, channel, name, line.slice(name.length).trim());
  }

  openHome(tab: 'home' | 'messages' = 'home'): void {
    this.services.events.homeOpened(this.id, tab);
  }

  get dmChannel(): string {
    return this.workspace.directory.direct(this.id).id;
  }

  home(): View | undefined {
    return this.workspace.views.home(this.id);
  }

  /** The modal on top. */
  modal(): View | undefined {
    return this.workspace.views.stack(this.id).at(-1);
  }

  /** A channel's messages without their replies, oldest first. Nothing, if the person cannot read it. */
  channel(id: string = CHANNELS.general): Message[] {
    return this.visible(id, undefined);
  }

  /** The replies in a message's thread, oldest first, without the parent. */
  thread({ channel, ts, threadTs }: Message): Message[] {
    return this.visible(channel, threadTs ?? ts);
  }

  ephemerals(): Message[] {
    return this.workspace.messages.ephemerals(this.id);
  }

  /** The direct conversation with the bot, each message followed by its replies. */
  dms(): Message[] {
    return this.channel(this.dmChannel).flatMap((message) => [message, ...this.thread(message)]);
  }

  /** The files that the app has shared where this person can read, with their bytes. */
  files(): StoredFile[] {
    const { directory, messages, files } = this.workspace;
    return messages
      .withFiles()
      .filter(({ user, channel }) => user === PEOPLE.bot && directory.canRead(this.id, directory.channel(channel)))
      .flatMap((message) => message.files ?? [])
      .flatMap(({ id }) => files.get(id) ?? []);
  }

  /** Every version of everything that the app ever showed this person: in one thread, or anywhere. */
  seen(thread?: Message): Shown[] {
    return this.services.shown.to(this.id, thread);
  }

  /** The same as one text. */
  seenText(thread?: Message): string {
    return this.seen(thread)
      .map(({ text }) => text)
      .join('\n');
  }

  private visible(channel: string, threadTs: string | undefined): Message[] {
    const { directory, messages } = this.workspace;
    return directory.canRead(this.id, directory.channel(channel)) ? messages.listFor(this.id, channel, threadTs) : [];
  }

  private openModal(): View {
    const modal = this.modal();
    if (!modal) throw new PlainError(`${this.id} has no modal open.`);
    return modal;
  }

  private own(ref: MessageRef): Message {
    const message = this.workspace.message(ref);
    if (message.user !== this.id) throw new PlainError('Only its author can change a message.');
    return message;
  }

  private encode(text: string): string {
    if (text.length > MAX_TEXT) throw new PlainError(`A message can be at most ${MAX_TEXT} characters long.`);
    return encodeTyped(text, this.workspace.directory);
  }
}
