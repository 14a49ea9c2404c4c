import { z } from 'zod';
import { readArguments } from '../rules/arguments.js';
import type { Services } from '../services.js';
import type { Message } from '../workspace/content.js';
import { handleOf } from '../workspace/directory.js';
import type { Wire } from '../workspace/wire.js';
import type { Workspace } from '../workspace/workspace.js';
import { CHANNELS, PEOPLE, TEAM } from '../workspace-seed.js';

/** The people whom the page can switch between. */
export const ROLES = [PEOPLE.employee, PEOPLE.officer, PEOPLE.secondOfficer, PEOPLE.auditor] as const;
const LATEST_MESSAGES = 200;

const placeSchema = z.object({
  person: z.enum(ROLES).catch(PEOPLE.employee),
  channel: z.string().optional(),
  thread: z.string().optional(),
  home: z.boolean().default(false),
});

/** Works out what one person's browser shows, and keeps count of what each has not read. */
export class Screens {
  private readonly workspace: Workspace;
  /** By person and channel: the thread of each unread message, or '' for one in the channel itself. */
  private readonly unread = new Map<string, Map<string, string>>();

  constructor(
    private readonly services: Services,
    private readonly suggestions: string[],
  ) {
    this.workspace = services.installation.workspace;
    this.workspace.on('message', (message, previous) => {
      if (!previous) for (const person of ROLES) this.noteArrival(person, message);
    });
    this.workspace.on('removed', ({ channel, ts }) => {
      for (const person of ROLES) this.unreadIn(person, channel).delete(ts);
    });
  }

  look(request: unknown): Wire {
    const { messages, views } = this.workspace;
    const { person, home, ...wanted } = readArguments(placeSchema, request);
    const channel = this.channelFor(person, wanted.channel);
    const parent = wanted.thread && !home ? messages.get({ channel, ts: wanted.thread }) : undefined;
    if (!home) this.markRead(person, channel, parent?.ts);
    const listed = (threadTs?: string): Message[] => messages.listFor(person, channel, threadTs, LATEST_MESSAGES);
    const present = (message: Message): Wire => this.present(person, message);
    return {
      place: { person, channel, thread: parent?.ts, home },
      ...this.surroundings(person),
      messages: home ? [] : listed().map(present),
      thread: parent ? [parent, ...listed(parent.ts)].map(present) : [],
      homeView: views.home(person),
      modals: views.stack(person),
    };
  }

  /** An officer starts in the compliance channel, and anyone else in #general. */
  private channelFor(person: string, wanted: string = CHANNELS.compliance): string {
    return this.workspace.directory.channels.get(wanted)?.members.has(person) ? wanted : CHANNELS.general;
  }

  private surroundings(person: string): Wire {
    const { directory } = this.workspace;
    const channelsOf = (id: string) => [...directory.channels.values()].filter(({ members }) => members.has(id));
    const unreadFor = (id: string) => channelsOf(id).reduce((sum, each) => sum + this.unreadIn(id, each.id).size, 0);
    return {
      team: TEAM.name,
      bot: PEOPLE.bot,
      connected: this.services.socket.connected,
      commands: [...this.services.installation.grants.commands.keys()],
      suggestions: this.suggestions,
      roles: ROLES.map((id) => ({ id, unread: unreadFor(id) })),
      people: [...directory.people.values()].map((each) => ({ ...each, handle: handleOf(each) })),
      groups: [...directory.groups].map(([id, { handle }]) => ({ id, handle })),
      channels: channelsOf(person).map((each) => ({
        ...each,
        members: each.members.size,
        unread: this.unreadIn(person, each.id).size,
      })),
    };
  }

  private present(person: string, message: Message): Wire {
    const { channel, ts } = message;
    const replies = this.workspace.messages.listFor(person, channel, ts);
    return {
      ...message,
      replies: replies.length,
      repliers: [...new Set(replies.map((reply) => reply.user))],
      latestReply: replies.at(-1)?.ts,
      unread: replies.some((reply) => this.unreadIn(person, channel).has(reply.ts)),
    };
  }

  /** Only the bot's messages count, and not its replies to other people, so that a badge means something to do. */
  private noteArrival(person: string, { channel, ts, threadTs, user, visibleTo = person }: Message): void {
    if (user !== PEOPLE.bot || visibleTo !== person) return;
    const parent = threadTs ? this.workspace.messages.get({ channel, ts: threadTs }) : undefined;
    if (parent && parent.user !== person && parent.user !== PEOPLE.bot) return;
    this.unreadIn(person, channel).set(ts, threadTs ?? '');
  }

  private markRead(person: string, channel: string, openThread: string | undefined): void {
    const unread = this.unreadIn(person, channel);
    for (const [ts, thread] of unread) if (thread === '' || thread === openThread) unread.delete(ts);
  }

  private unreadIn(person: string, channel: string): Map<string, string> {
    const key = `${person}/${channel}`;
    const unread = this.unread.get(key) ?? new Map<string, string>();
    this.unread.set(key, unread);
    return unread;
  }
}
