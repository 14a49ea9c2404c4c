import { PlainError } from '../../domain/errors.js';
import type { Installation } from '../api/method.js';
import type { Message, MessageRef } from '../workspace/content.js';
import { type Channel, kindOf } from '../workspace/directory.js';
import { newId } from '../workspace/ids.js';
import { teamOf, type Wire, wireMessage, wireView } from '../workspace/wire.js';
import { APP, PEOPLE, TEAM } from '../workspace-seed.js';
import type { Delivery } from './delivery.js';

const CHANNEL_TYPES = { channels: 'channel', groups: 'group', im: 'im' } as const;

/** Turns the workspace's changes into the events that the app subscribed to. */
export class Events {
  /** The events of each person's message, kept so that a test can have them sent again. */
  private readonly sent = new Map<string, Wire[]>();

  constructor(
    private readonly installation: Installation,
    private readonly delivery: Delivery,
  ) {
    const { workspace } = installation;
    workspace.on('message', (message, previous) => (previous ? this.changed(message, previous) : this.posted(message)));
    workspace.on('removed', (message) => this.aside(message, { subtype: 'message_deleted', deleted_ts: message.ts }));
  }

  homeOpened(person: string, tab: 'home' | 'messages'): void {
    const { workspace, grants } = this.installation;
    if (!grants.events.has('app_home_opened')) return;
    const home = tab === 'home' ? workspace.views.home(person) : undefined;
    const event = { type: 'app_home_opened', user: person, tab, view: home && wireView(home) };
    this.send(workspace.directory.direct(person), { ...event, event_ts: workspace.messages.nextTs() });
  }

  /** Sends again, under the same event ids, everything that a person's message has caused. */
  async redeliver({ channel, ts }: MessageRef): Promise<void> {
    const payloads = this.sent.get(`${channel}/${ts}`);
    if (!payloads) throw new PlainError(`No event was sent for a person's message ${ts} in ${channel}.`);
    await Promise.all(payloads.map((payload) => this.delivery.deliver(payload, 1)));
  }

  private posted(message: Message): void {
    const upload = message.files && { subtype: 'file_share', upload: false };
    this.mention(message);
    this.messageEvent(message, { ...this.wire(message), ...upload, event_ts: message.ts });
  }

  private changed(message: Message, previous: Message): void {
    this.aside(previous, { subtype: 'message_changed', message: this.wire(message) });
    this.mention(message);
  }

  /** An event about an earlier message, with a timestamp of its own. */
  private aside(previous: Message, fields: Wire): void {
    const ts = this.installation.workspace.messages.nextTs();
    const event = { type: 'message', hidden: true, ts, event_ts: ts, previous_message: this.wire(previous) };
    this.messageEvent(previous, { ...event, ...fields });
  }

  private mention(message: Message): void {
    const { directory } = this.installation.workspace;
    if (directory.channel(message.channel).directWith || !message.text.includes(`<@${PEOPLE.bot}>`)) return;
    const team = teamOf(directory.people.get(message.user));
    const event = { ...this.wire(message), type: 'app_mention', user_team: team, source_team: team };
    this.offer(message, 'app_mention', 'app_mentions:read', { ...event, event_ts: message.ts });
  }

  private messageEvent(message: Message, event: Wire): void {
    const kind = kindOf(this.installation.workspace.directory.channel(message.channel));
    this.offer(message, `message.${kind}`, `${kind}:history`, { ...event, channel_type: CHANNEL_TYPES[kind] });
  }

  private offer(message: Message, subscription: string, scope: string, event: Wire): void {
    const { workspace, grants } = this.installation;
    const channel = workspace.directory.channel(message.channel);
    const subscribed = grants.events.has(subscription) && grants.scopes.has(scope);
    if (!subscribed || message.visibleTo || !channel.members.has(PEOPLE.bot)) return;
    const payload = this.send(channel, event);
    const key = `${message.channel}/${message.ts}`;
    if (message.user !== PEOPLE.bot) this.sent.set(key, [...(this.sent.get(key) ?? []), payload]);
  }

  private send(channel: Channel, event: Wire): Wire {
    const payload = {
      type: 'event_callback',
      team_id: TEAM.id,
      context_team_id: TEAM.id,
      api_app_id: APP.id,
      event: { ...event, channel: channel.id },
      event_id: newId('Ev'),
      event_time: Math.floor(Date.now() / 1000),
      authorizations: [{ team_id: TEAM.id, user_id: PEOPLE.bot, is_bot: true, is_enterprise_install: false }],
      is_ext_shared_channel: Boolean(channel.shared),
    };
    void this.delivery.deliver(payload);
    return payload;
  }

  private wire(message: Message): Wire {
    return wireMessage(this.installation.workspace, message);
  }
}
