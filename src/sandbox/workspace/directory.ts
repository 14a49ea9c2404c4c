import { SlackError } from '../slack-error.js';
import { PEOPLE, SEED_CHANNELS, SEED_GROUPS, SEED_PEOPLE } from '../workspace-seed.js';
import { newId } from './ids.js';

export interface Person {
  id: string;
  name: string;
  title?: string;
  guest?: boolean;
  /** A member of another firm's workspace. */
  outsider?: boolean;
  bot?: boolean;
  /** Posts through another app, as with a user token. */
  throughApp?: boolean;
  deleted?: boolean;
}

export interface Channel {
  id: string;
  name: string;
  topic?: string;
  private?: boolean;
  /** Shared with another firm. */
  shared?: boolean;
  /** Invited to be shared, and not yet accepted. */
  pendingShared?: boolean;
  archived?: boolean;
  /** Set on a direct message between this person and the bot. */
  directWith?: string;
  /** Replaced, never changed, so that the log of what was shown can keep the members of the moment. */
  members: ReadonlySet<string>;
}

export type PersonSeed = Omit<Person, 'id'> & { id?: string };
export type ChannelSeed = Omit<Channel, 'id' | 'members'> & { id?: string; members: string[] };

/** What the workspace's plan and its owner's settings forbid. */
export interface Restrictions {
  /** The free plan has no user groups. */
  freePlan?: boolean;
  /** The time in which a message may be edited has passed. */
  noEdits?: boolean;
  noDeletes?: boolean;
  noUploads?: boolean;
}

/** Who is in the workspace, and where. */
export class Directory {
  restrictions: Restrictions = {};
  readonly people = new Map<string, Person>();
  readonly channels = new Map<string, Channel>();
  readonly groups = new Map<string, { handle: string; members: string[] }>();

  constructor() {
    for (const person of SEED_PEOPLE) this.addPerson(person, []);
    for (const channel of SEED_CHANNELS) this.addChannel(channel);
    for (const group of SEED_GROUPS) this.setGroup(group.id, group.members, group.handle);
  }

  addPerson(seed: PersonSeed, channels: string[]): string {
    const id = seed.id ?? newId('U');
    this.people.set(id, { ...seed, id });
    if (!seed.bot) this.addChannel({ id: directId(id), name: seed.name, directWith: id, members: [id, PEOPLE.bot] });
    for (const channel of channels) this.join(channel, id);
    return id;
  }

  addChannel(seed: ChannelSeed): string {
    const id = seed.id ?? newId('C');
    this.channels.set(id, { ...seed, id, members: new Set(seed.members) });
    return id;
  }

  setGroup(id: string, members: string[], handle = this.groups.get(id)?.handle ?? id.toLowerCase()): void {
    this.groups.set(id, { handle, members: [...members] });
  }

  person(id: string): Person {
    const person = this.people.get(id);
    if (!person) throw new SlackError('user_not_found');
    return person;
  }

  channel(id: string): Channel {
    const channel = this.channels.get(id);
    if (!channel) throw new SlackError('channel_not_found');
    return channel;
  }

  /** The direct message between a person and the bot. */
  direct(personId: string): Channel {
    return this.channel(directId(personId));
  }

  join(channelId: string, personId: string): void {
    const channel = this.channel(channelId);
    channel.members = new Set(channel.members).add(personId);
  }

  leave(channelId: string, personId: string): void {
    const channel = this.channel(channelId);
    channel.members = new Set([...channel.members].filter((member) => member !== personId));
  }

  /** Full members can read a public channel without joining it. */
  canRead(personId: string, channel: Channel): boolean {
    if (channel.members.has(personId)) return true;
    const person = this.person(personId);
    return !channel.private && !channel.directWith && !person.guest && !person.outsider;
  }
}

function directId(personId: string): string {
  return `D${personId.slice(1)}`;
}

export function handleOf(person: Person): string {
  return person.name.toLowerCase().replaceAll(' ', '.');
}

/** The word for this kind of conversation in scopes and event subscriptions. */
export function kindOf(channel: Channel): 'im' | 'groups' | 'channels' {
  if (channel.directWith) return 'im';
  return channel.private ? 'groups' : 'channels';
}
