import type { Channel, ChannelSeed, Directory, Person, PersonSeed, Restrictions } from '../workspace/directory.js';
import { newId } from '../workspace/ids.js';
import { CHANNELS } from '../workspace-seed.js';

/** What the workspace's administrator can do. */
export class Admin {
  constructor(private readonly directory: Directory) {}

  /** Gives the new person's id. */
  addPerson(person: PersonSeed, channels: string[] = [CHANNELS.general]): string {
    return this.directory.addPerson(person, channels);
  }

  /** Gives the new channel's id. The bot is a member only if listed. */
  addChannel(channel: ChannelSeed): string {
    return this.directory.addChannel(channel);
  }

  addGroup(handle: string, members: string[]): string {
    const id = newId('S');
    this.directory.setGroup(id, members, handle);
    return id;
  }

  setPerson(id: string, change: Partial<Omit<Person, 'id'>>): void {
    Object.assign(this.directory.person(id), change);
  }

  setChannel(id: string, change: Partial<Omit<Channel, 'id' | 'members' | 'directWith'>>): void {
    Object.assign(this.directory.channel(id), change);
  }

  setGroup(id: string, members: string[]): void {
    this.directory.setGroup(id, members);
  }

  /** Replaces any earlier restrictions. */
  restrict(restrictions: Restrictions): void {
    this.directory.restrictions = restrictions;
  }

  join(channel: string, person: string): void {
    this.directory.join(channel, person);
  }

  leave(channel: string, person: string): void {
    this.directory.leave(channel, person);
  }
}
