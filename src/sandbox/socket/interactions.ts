import { z } from 'zod';
import { PlainError } from '../../domain/errors.js';
import type { Installation } from '../api/method.js';
import type { ResponseUrls } from '../api/response-urls.js';
import type { WebApi } from '../api/web-api.js';
import { readArguments } from '../rules/arguments.js';
import { readView } from '../rules/view.js';
import { SlackError } from '../slack-error.js';
import { encodeTyped, escapeEntities } from '../text/typed.js';
import { type Block, isView, type Message, type View } from '../workspace/content.js';
import { handleOf } from '../workspace/directory.js';
import { teamOf, type Wire, wireMessage, wireView } from '../workspace/wire.js';
import type { Workspace } from '../workspace/workspace.js';
import { APP, TEAM } from '../workspace-seed.js';
import { type ByBlock, type Entry, fillForm, stateOf } from './form.js';
import type { Envelope, SocketMode } from './socket-mode.js';

const submissionAck = z.object({
  response_action: z.enum(['errors', 'update', 'push', 'clear']).optional(),
  errors: z.record(z.string(), z.string()).default({}),
  view: z.unknown().optional(),
});

/** One use of a control. */
export interface Use {
  block: Block;
  control: Block;
  entry?: Entry;
  /** What the rest of the view's form holds at that moment. */
  entries?: ByBlock<Entry>;
}

/** Clicks, submissions and commands. Slack sends each once, and tells the person if the app does not answer. */
export class Interactions {
  constructor(
    private readonly installation: Installation,
    private readonly socket: SocketMode,
    private readonly responseUrls: ResponseUrls,
    private readonly api: WebApi,
  ) {}

  async use(person: string, surface: Message | View, { block, control, entry, entries = {} }: Use): Promise<void> {
    const { workspace } = this.installation;
    const { type, action_id, text, value, style } = control;
    const action = {
      type,
      action_id,
      block_id: block.block_id,
      action_ts: workspace.messages.nextTs(),
      ...(type === 'button' ? { text, value, style } : stateOf(workspace, control, entry)),
    };
    const place = isView(surface) ? viewPlace(workspace, surface, entries) : this.messagePlace(person, surface);
    await this.send('interactive', { type: 'block_actions', ...this.sender(person), ...place, actions: [action] });
  }

  /** Gives the errors to show, by block id: none if the modal was accepted. */
  async submit(person: string, view: View, entries: ByBlock<Entry>): Promise<Record<string, string>> {
    if (!view.submit) throw new PlainError('This modal has no submit button.');
    const form = fillForm(this.installation.workspace, view, entries);
    if (Object.keys(form.errors).length > 0) return form.errors;
    const submission = { type: 'view_submission', view: wireView(view, form.values), response_urls: [] };
    const ack = await this.send('interactive', { ...submission, ...this.sender(person) });
    this.api.acceptAck(ack, () => this.follow(person, view, ack));
    return submissionAck.parse(ack).errors;
  }

  async dismiss(person: string, view: View): Promise<void> {
    this.installation.workspace.views.close(person, view.id);
    if (!view.notify_on_close) return;
    const closed = { type: 'view_closed', view: wireView(view), is_cleared: false };
    await this.send('interactive', { ...closed, ...this.sender(person) });
  }

  /** Chooses one of the app's shortcuts in a message's menu. */
  async shortcut(person: string, message: Message, name: string): Promise<void> {
    const callback_id = this.installation.grants.shortcuts.get(name);
    if (!callback_id || message.visibleTo) throw new PlainError(`This message has no shortcut “${name}”.`);
    const { channel, message: wire, response_url } = this.messagePlace(person, message);
    const about = { channel, message: wire, message_ts: message.ts, response_url };
    await this.send('interactive', { type: 'message_action', callback_id, ...this.sender(person), ...about });
  }

  async command(person: string, channel: string, command: string, typed: string): Promise<void> {
    const { workspace, grants } = this.installation;
    const user = workspace.directory.person(person);
    if (!grants.commands.has(command) || user.outsider) throw new PlainError(`${command} is not a valid command.`);
    const ack = await this.send('slash_commands', {
      command,
      text: grants.commands.get(command) ? encodeTyped(typed, workspace.directory) : escapeEntities(typed),
      team_id: TEAM.id,
      team_domain: TEAM.domain,
      api_app_id: APP.id,
      channel_id: channel,
      channel_name: this.channelName(channel),
      user_id: person,
      user_name: handleOf(user),
      is_enterprise_install: 'false',
      trigger_id: workspace.views.issueTrigger(person),
      response_url: this.responseUrls.issue({ person, channel }),
    });
    if (ack.text || ack.blocks) this.api.acceptAck(ack, () => this.responseUrls.reply({ person, channel }, ack));
  }

  /** Does what the app asked for in acknowledging a submission. */
  private follow(person: string, view: View, ack: Wire): void {
    const { views } = this.installation.workspace;
    const { response_action, errors, view: next } = readArguments(submissionAck, ack);
    if (response_action === 'errors') checkErrorsFit(view, errors);
    else if (response_action === 'update') views.update(view.id, readView(next, 'modal'));
    else if (response_action === 'push') views.push(person, readView(next, 'modal'));
    else views.close(person, response_action === 'clear' ? view.root_view_id : view.id);
  }

  private async send(type: Envelope['type'], payload: Wire): Promise<Wire> {
    const ack = await this.socket.send({ type, payload });
    if (!ack) throw new PlainError('The app did not respond in time.');
    return ack;
  }

  private sender(id: string): Wire {
    const { directory, views } = this.installation.workspace;
    const person = directory.person(id);
    return {
      user: { id, username: handleOf(person), name: handleOf(person), team_id: teamOf(person) },
      team: { id: TEAM.id, domain: TEAM.domain },
      api_app_id: APP.id,
      is_enterprise_install: false,
      trigger_id: views.issueTrigger(id),
    };
  }

  private messagePlace(person: string, source: Message): Wire {
    const { channel, ts, threadTs, visibleTo } = source;
    const is_ephemeral = Boolean(visibleTo);
    return {
      container: { type: 'message', message_ts: ts, channel_id: channel, thread_ts: threadTs, is_ephemeral },
      channel: { id: channel, name: this.channelName(channel) },
      // Slack keeps no copy of an ephemeral message, so it cannot send one.
      message: is_ephemeral ? undefined : wireMessage(this.installation.workspace, source),
      state: { values: {} },
      response_url: this.responseUrls.issue({ person, channel, source }),
    };
  }

  private channelName(id: string): string {
    const channel = this.installation.workspace.directory.channel(id);
    if (channel.directWith) return 'directmessage';
    return channel.private ? 'privategroup' : channel.name;
  }
}

function viewPlace(workspace: Workspace, view: View, entries: ByBlock<Entry>): Wire {
  return {
    container: { type: 'view', view_id: view.id },
    view: wireView(view, fillForm(workspace, view, entries).values),
  };
}

function checkErrorsFit(view: View, errors: Record<string, string>): void {
  const inputs = view.blocks.filter((block) => block.type === 'input').map((block) => block.block_id);
  const stray = Object.keys(errors).find((id) => !inputs.includes(id));
  if (stray) throw new SlackError('invalid_arguments', [`${stray} is not the id of an input block`]);
}
