import type { UsersListResponse, WebClient } from '@slack/web-api';
import { unfitForReview } from '../cases/directory.js';
import { PlainError, UsageError } from '../domain/errors.js';
import { failureOf } from './client.js';
import { pagesOf, withRetries } from './reads.js';

/** A channel, person or user group that was found by its name. */
export interface Found {
  id: string;
  /** Enough to tell it from a namesake. */
  label: string;
}

type User = NonNullable<UsersListResponse['members']>[number];

const MOST_SUGGESTED = 5;

/** Finds ids by the names that people know. It never guesses: a name must fit exactly one. */
export class Names {
  private users: User[] | undefined;
  private groups: { id?: string; handle?: string }[] | undefined;

  constructor(private readonly client: WebClient) {}

  /** A channel that the bot is in, and that drafts may enter. */
  async reviewChannel(typed: string): Promise<Found> {
    const query = { types: 'public_channel,private_channel', exclude_archived: true, limit: 200 };
    const pages = await pagesOf((cursor) => this.client.users.conversations({ ...query, cursor })).catch(explain);
    const channel = pages
      .flatMap(({ channels = [] }) => channels)
      .find(({ id, name = '' }) => id === typed || normalise(name) === normalise(typed));
    if (!channel?.id) {
      throw new UsageError(
        `The bot is in no channel named “${typed}”. Make it a private channel, and type /invite @Countersign there.`,
      );
    }
    const { id, name = id, is_private = false, is_ext_shared, is_pending_ext_shared } = channel;
    const external = Boolean(is_ext_shared || is_pending_ext_shared);
    const unfit = unfitForReview({ name, private: is_private, external, archived: false, botIsMember: true });
    if (unfit) throw new UsageError(`#${name} cannot be used: ${unfit}. Drafts go there, so choose a private channel.`);
    return { id, label: `#${name}` };
  }

  /** By full name, display name, handle or id; or a user group, by its handle or id. */
  async personOrGroup(typed: string): Promise<Found> {
    if (/\S@\S/.test(typed)) throw new UsageError(`The bot cannot read e-mail addresses. Give a name for ${typed}.`);
    const wanted = normalise(typed);
    const staff = await this.staff();
    const people = staff.filter((user) => user.id === typed || namesOf(user).includes(wanted)).map(foundUser);
    const matches = [...people, ...(await this.groupsNamed(typed))];
    const list = (found: Found[]): string => found.map(({ id, label }) => `${label}, ${id}`).join('; ');
    if (matches.length > 1) throw new UsageError(`“${typed}” could be any of these, so give the id: ${list(matches)}.`);
    if (matches[0]) return matches[0];
    const words = wanted.split(/[\s.]+/).filter((word) => word.length > 2);
    const near = staff.filter((user) => namesOf(user).some((name) => words.some((word) => name.includes(word))));
    const hint = near.length > 0 ? ` The nearest: ${list(near.slice(0, MOST_SUGGESTED).map(foundUser))}.` : '';
    throw new UsageError(`No active member or user group is named “${typed}”. Guests and bots do not count.${hint}`);
  }

  private async staff(): Promise<User[]> {
    this.users ??= (await pagesOf((cursor) => this.client.users.list({ cursor, limit: 1000 })).catch(explain))
      .flatMap(({ members = [] }) => members)
      .filter((user) => !(user.deleted || user.is_bot || user.is_restricted || user.is_ultra_restricted));
    return this.users;
  }

  /** A workspace on the free plan, or an app without the optional scope, has none. */
  private async groupsNamed(typed: string): Promise<Found[]> {
    this.groups ??= await withRetries(() => this.client.usergroups.list()).then(
      ({ usergroups = [] }) => usergroups,
      (error: unknown) => (failureOf(error)?.kind === 'refused' ? [] : explain(error)),
    );
    return this.groups
      .filter(({ id, handle = '' }) => id === typed || normalise(handle) === normalise(typed))
      .map(({ id = '', handle }) => ({ id, label: `the group @${handle}` }));
  }
}

function normalise(name: string): string {
  return name.normalize('NFKC').trim().replace(/^[@#]/, '').replace(/\s+/g, ' ').toLowerCase();
}

function namesOf({ name, real_name, profile }: User): string[] {
  return [name, real_name, profile?.real_name, profile?.display_name].flatMap((each) => (each ? normalise(each) : []));
}

function foundUser({ id = '', name, real_name, profile }: User): Found {
  return { id, label: `${real_name || profile?.real_name || name} (@${name})` };
}

function explain(error: unknown): never {
  const failure = failureOf(error);
  if (!failure) throw error;
  const remedy = failure.cause === 'missing_scope' ? '“countersign doctor” names the scope.' : 'Try again.';
  throw new PlainError(`Slack would not list the workspace’s names (${failure.cause}). ${remedy}`);
}
