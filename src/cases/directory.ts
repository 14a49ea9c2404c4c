import type { Person } from '../domain/events.js';
import type { Policy, Tier } from '../policy/policy.js';
import { type Case, TERMINAL, tierOf } from './case.js';

export interface Member extends Person {
  guest: boolean;
  /** Belongs to another organisation. */
  outside: boolean;
  /** Neither deactivated nor a bot. */
  active: boolean;
}

export interface Channel {
  name: string;
  private: boolean;
  /** Shared with another organisation, or about to be. */
  external: boolean;
  archived: boolean;
  botIsMember: boolean;
}

/** Who and what is in the workspace. A lookup that cannot be made throws: it never guesses. */
export interface Directory {
  member(id: string): Promise<Member>;
  channel(id: string): Promise<Channel>;
  /** Everyone in a channel. */
  members(channel: string): Promise<string[]>;
  /** The active people among these users and in these user groups. */
  people(ids: readonly string[]): Promise<string[]>;
}

const MOST_MENTIONS = 10;

/** Names for the ids in a text. One that cannot be looked up stays an id, and so does a private channel. */
export async function findMentions(directory: Directory, text: string): Promise<Case['mentions']> {
  const ids = [...new Set(text.match(/(?:@[UW]|#[CG])[A-Z\d]{6,}\b/g))].slice(0, MOST_MENTIONS);
  const lookUp = async (id: string): Promise<Case['mentions']> => {
    const found = await (id.startsWith('@') ? directory.member(id.slice(1)) : directory.channel(id.slice(1)));
    return 'private' in found && found.private ? [] : [{ id, name: id.charAt(0) + found.name }];
  };
  return (await Promise.all(ids.map((id) => lookUp(id).catch(() => [])))).flat();
}

/** A tier that the policy no longer has counts as its highest. A case with no tier belongs to its first. */
export function tierNamed({ tiers }: Policy, name: string | null | undefined): Tier {
  if (!name) return tiers[0];
  return tiers.find((tier) => tier.name === name) ?? tiers.at(-1) ?? tiers[0];
}

/** Who may decide the case under this policy: its tier's approvers, less the asker. */
export async function eligibleFor(directory: Directory, tier: Tier, c: Case): Promise<string[]> {
  return (await directory.people(tier.approvers)).filter((id) => id !== c.asker.id);
}

/** Where officers take a second look at a released case. */
export function reviewChannel(policy: Policy, c: Case): string {
  return tierNamed(policy, tierOf(c)).channel ?? TERMINAL;
}

export function complianceChannels({ tiers }: Policy): string[] {
  return [...new Set(tiers.flatMap(({ channel }) => channel ?? []))];
}

export function allApprovers({ tiers }: Policy): string[] {
  return [...new Set(tiers.flatMap(({ approvers }) => approvers))];
}

/** Why drafts must not be posted there, if they must not. */
export function unfitForReview(channel: Channel): string | null {
  if (!channel.private) return 'it is public';
  if (channel.external) return 'it is shared with another organisation';
  if (channel.archived) return 'it is archived';
  return channel.botIsMember ? null : 'the bot is not a member of it';
}
