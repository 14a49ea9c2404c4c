import { EventEmitter } from 'node:events';
import { SlackError } from '../slack-error.js';
import type { Message, MessageRef, Treatment, View } from './content.js';
import { Directory } from './directory.js';
import { infoOf, type StoredFile } from './files.js';
import { Messages } from './messages.js';
import { Views } from './views.js';

const SLACKBOT = 'USLACKBOT';

interface Changes {
  /** A new message, or a new version of `previous`. A treatment comes with what the app sent. */
  message: [message: Message, previous: Message | undefined, treatment: Treatment | undefined];
  removed: [message: Message];
  file: [file: StoredFile];
  view: [person: string, shown: View | undefined];
}

type Posting = Omit<Message, 'ts' | 'files'> & { files?: StoredFile[] };

/** Everything that the sandbox holds. The app's events, the page, the state file and the log follow its changes. */
export class Workspace extends EventEmitter<Changes> {
  readonly directory = new Directory();
  readonly messages = new Messages();
  readonly files = new Map<string, StoredFile>();
  readonly views: Views;

  /** Its address, with the closing slash, once the server is listening. */
  url = '';

  constructor(triggerMs: number) {
    super();
    this.views = new Views(triggerMs, (person, shown) => this.emit('view', person, shown));
  }

  /** The current version of a message. */
  message(ref: MessageRef): Message {
    const message = this.messages.get(ref);
    if (!message) throw new SlackError('message_not_found');
    return message;
  }

  post(posting: Posting, treatment?: Treatment): Message {
    if (this.directory.channel(posting.channel).archived) throw new SlackError('is_archived');
    for (const file of posting.files ?? []) this.addFile(file);
    const files = posting.files?.length ? posting.files.map(infoOf) : undefined;
    const message = { ...posting, files, threadTs: this.threadFor(posting), ts: this.messages.nextTs() };
    return this.store(message, undefined, treatment);
  }

  addFile(file: StoredFile): void {
    this.files.set(file.id, file);
    this.emit('file', file);
  }

  /** A message that shared the file goes with it. */
  removeFile(id: string): void {
    this.files.delete(id);
    for (const message of this.messages.withFiles().filter(({ files }) => files?.some((file) => file.id === id)))
      this.remove(message);
  }

  revise(previous: Message, change: Partial<Message>, treatment?: Treatment): Message {
    return this.store({ ...previous, ...change, editedTs: this.messages.nextTs() }, previous, treatment);
  }

  remove(message: Message): void {
    const { channel, ts, threadTs } = message;
    if (this.messages.list(channel, ts).length > 0) {
      this.store({ channel, ts, user: SLACKBOT, text: 'This message was deleted.', tombstone: true }, message);
      return;
    }
    this.messages.delete(message);
    this.emit('removed', message);
    const parent = threadTs ? this.messages.get({ channel, ts: threadTs }) : undefined;
    if (parent?.tombstone && this.messages.list(channel, parent.ts).length === 0) this.remove(parent);
  }

  /** A reply to a reply joins its thread. A reply to a message that is gone lands in the channel itself. */
  private threadFor({ channel, threadTs }: Posting): string | undefined {
    const parent = threadTs ? this.messages.get({ channel, ts: threadTs }) : undefined;
    return parent?.threadTs ?? parent?.ts;
  }

  private store(message: Message, previous?: Message, treatment?: Treatment): Message {
    this.messages.put(message);
    this.emit('message', message, previous, treatment);
    return message;
  }
}
