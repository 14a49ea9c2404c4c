import type { Grants } from '../manifest.js';
import type { Arguments } from '../rules/arguments.js';
import { SlackError } from '../slack-error.js';
import type { Channel } from '../workspace/directory.js';
import type { Wire } from '../workspace/wire.js';
import type { Workspace } from '../workspace/workspace.js';
import { PEOPLE } from '../workspace-seed.js';

/** The app as installed in one workspace. */
export interface Installation {
  workspace: Workspace;
  grants: Grants;
  /** The workspace's address, with its closing slash. */
  url: string;
}

export interface Method {
  /** Left out where none is needed, or where it depends on the kind of conversation. */
  scope?: string;
  /** Slack's rate limit, in calls a minute. */
  perMinute: number;
  run(args: Arguments, installation: Installation): Wire;
}

export type Methods = Record<string, Method>;

export const TIER = { 1: 1, 2: 20, 3: 50, 4: 100, special: 300 } as const;

/** A private channel that the bot is not in does not exist, as far as the bot can tell. */
export function visibleChannel({ directory }: Workspace, id: unknown): Channel {
  const channel = directory.channel(String(id));
  if (!directory.canRead(PEOPLE.bot, channel)) throw new SlackError('channel_not_found');
  return channel;
}

export function joinedChannel(workspace: Workspace, id: unknown): Channel {
  const channel = visibleChannel(workspace, id);
  if (!channel.members.has(PEOPLE.bot)) throw new SlackError('not_in_channel');
  return channel;
}

export function optionalText(value: unknown): string | undefined {
  return value === undefined || value === '' ? undefined : String(value);
}
