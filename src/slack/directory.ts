import type { WebClient } from '@slack/web-api';
import type { Channel, Directory, Member } from '../cases/directory.js';
import { failureOf } from './client.js';
import { withRetries } from './reads.js';
import type { Workspace } from './workspace.js';

/** How long Slack's word is taken, in ms. Asking every time would pass its rate limits. */
export interface Freshness {
  /** People and the channels that they ask in. */
  ordinary: number;
  /** The members of a user group when one of them acts, and a channel that a draft is about to enter. */
  guarded: number;
}

export class SlackDirectory implements Directory {
  private readonly cache = new Map<string, { at: number; value: Promise<unknown> }>();

  constructor(
    private readonly client: WebClient,
    private readonly workspace: Workspace,
    private readonly freshness: Freshness,
  ) {}

  member(id: string): Promise<Member> {
    return this.cached(`member ${id}`, this.freshness.ordinary, async () => {
      const { user = {} } = await this.client.users.info({ user: id });
      const { team, enterprise } = this.workspace;
      const sameGrid = enterprise !== undefined && user.enterprise_user?.enterprise_id === enterprise;
      return {
        id,
        name: user.real_name || user.profile?.real_name || user.name || id,
        guest: Boolean(user.is_restricted || user.is_ultra_restricted),
        outside: Boolean(user.is_stranger) || ((user.team_id ?? team) !== team && !sameGrid),
        active: !user.deleted && !user.is_bot,
      };
    });
  }

  channel(id: string, freshness: keyof Freshness = 'ordinary'): Promise<Channel> {
    return this.cached(`channel ${id}`, this.freshness[freshness], async () => {
      const { channel = {} } = await this.client.conversations.info({ channel: id });
      return {
        name: channel.name ?? id,
        private: channel.is_private === true,
        external: Boolean(channel.is_ext_shared || channel.is_pending_ext_shared),
        archived: channel.is_archived === true,
        botIsMember: channel.is_member !== false,
      };
    });
  }

  members(channel: string): Promise<string[]> {
    return this.cached(`members ${channel}`, this.freshness.guarded, async () => {
      const members: string[] = [];
      let cursor: string | undefined;
      do {
        const page = await this.client.conversations.members({ channel, cursor, limit: 200 });
        members.push(...(page.members ?? []));
        cursor = page.response_metadata?.next_cursor;
      } while (cursor);
      return members;
    });
  }

  async people(ids: readonly string[], freshness: keyof Freshness = 'ordinary'): Promise<string[]> {
    const found = await Promise.all(
      ids.map((id) => (id.startsWith('S') ? this.group(id, freshness) : this.ifActive(id))),
    );
    return [...new Set(found.flat())];
  }

  /** For when an event shows that what is known of a channel is out of date. */
  forgetChannel(id: string): void {
    this.cache.delete(`channel ${id}`);
  }

  /** The same directory for someone who is waiting on a click, which Slack gives three seconds. */
  within(ms: number): Directory {
    const hurried = <T>(lookup: Promise<T>): Promise<T> =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error('Slack was too slow to answer.')), ms);
        lookup.finally(() => clearTimeout(timer)).then(resolve, reject);
      });
    return {
      member: (id) => hurried(this.member(id)),
      channel: (id) => hurried(this.channel(id)),
      members: (channel) => hurried(this.members(channel)),
      people: (ids) => hurried(this.people(ids, 'guarded')),
    };
  }

  /** Slack leaves deactivated people out of a group, and has no groups on its free plan. */
  private group(id: string, freshness: keyof Freshness): Promise<string[]> {
    return this.cached(`group ${id}`, this.freshness[freshness], async () => {
      const { users = [] } = await this.client.usergroups.users.list({ usergroup: id });
      return users;
    }).catch(nobodyIf('no_such_subteam', 'plan_upgrade_required', 'paid_teams_only'));
  }

  private ifActive(id: string): Promise<string[]> {
    return this.member(id).then(({ active }) => (active ? [id] : []), nobodyIf('user_not_found'));
  }

  private cached<T>(key: string, maxAgeMs: number, read: () => Promise<T>): Promise<T> {
    // Ages are not taken from the wall clock: set back, it would make a stale answer look fresh.
    const known = this.cache.get(key);
    if (known && performance.now() - known.at < maxAgeMs) return known.value as Promise<T>;
    const value = withRetries(read);
    this.cache.set(key, { at: performance.now(), value });
    value.catch(() => this.cache.delete(key));
    return value;
  }
}

/** One mistyped or departed approver must not stop the others from deciding. */
function nobodyIf(...causes: string[]): (error: unknown) => string[] {
  return (error) => {
    if (causes.includes(failureOf(error)?.cause ?? '')) return [];
    throw error;
  };
}
