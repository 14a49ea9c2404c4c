import { z } from 'zod';
import { requireScope } from '../manifest.js';
import { type Arguments, flag, readArguments } from '../rules/arguments.js';
import { SlackError } from '../slack-error.js';
import type { Message } from '../workspace/content.js';
import { kindOf } from '../workspace/directory.js';
import { countBefore } from '../workspace/messages.js';
import { type Wire, wireMessage } from '../workspace/wire.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Installation, joinedChannel, type Methods, TIER } from './method.js';
import { nextPage, readPaging } from './paging.js';

export const historyMethods: Methods = {
  'conversations.history': { perMinute: TIER[3], run: history },
  'conversations.replies': { perMinute: TIER[3], run: replies },
};

const time = z.coerce.string().optional();
const querySchema = z.object({ oldest: time, latest: time, inclusive: flag, include_all_metadata: flag });
type Query = z.infer<typeof querySchema>;

function readQuery(args: Arguments): Query {
  const query = readArguments(querySchema, args);
  for (const bound of ['oldest', 'latest'] as const) {
    if (Number.isNaN(Number(query[bound] ?? 0))) throw new SlackError(`invalid_ts_${bound}`);
  }
  return query;
}

function readableChannel(args: Arguments, { workspace, grants }: Installation): string {
  const channel = joinedChannel(workspace, args.channel);
  requireScope(grants, `${kindOf(channel)}:history`);
  return channel.id;
}

function countThrough(list: readonly Message[], ts: string): number {
  const before = countBefore(list, ts);
  return Number(list[before]?.ts) === Number(ts) ? before + 1 : before;
}

/** Where the asked period starts and ends in a list. */
function bounds(list: readonly Message[], { oldest, latest, inclusive }: Query): [number, number] {
  const start = oldest ? (inclusive ? countBefore : countThrough)(list, oldest) : 0;
  const end = latest ? (inclusive ? countThrough : countBefore)(list, latest) : list.length;
  return [start, end];
}

function page(workspace: Workspace, messages: Message[], query: Query, next: Message | undefined): Wire {
  const shown = query.include_all_metadata ? messages : messages.map((each) => ({ ...each, metadata: undefined }));
  return {
    messages: shown.map((each) => wireMessage(workspace, each)),
    has_more: Boolean(next),
    ...nextPage(next?.ts),
  };
}

/** Newest first. */
function history(args: Arguments, installation: Installation): Wire {
  const list = installation.workspace.messages.list(readableChannel(args, installation));
  const query = readQuery(args);
  const { limit, from } = readPaging(args);
  const [oldest, latest] = bounds(list, query);
  const end = from ? Math.min(latest, countThrough(list, from)) : latest;
  const start = Math.max(oldest, end - limit);
  const next = start > oldest ? list[start - 1] : undefined;
  return page(installation.workspace, list.slice(start, end).reverse(), query, next);
}

/** Oldest first, and the parent leads every page, whatever the period. */
function replies(args: Arguments, installation: Installation): Wire {
  const { workspace } = installation;
  const channel = readableChannel(args, installation);
  const parent = workspace.messages.get({ channel, ts: String(args.ts) });
  if (!parent || parent.visibleTo) throw new SlackError('thread_not_found');
  const list = workspace.messages.list(channel, parent.ts);
  const query = readQuery(args);
  const { limit, from } = readPaging(args);
  const [oldest, latest] = bounds(list, query);
  const start = from ? Math.max(oldest, countBefore(list, from)) : oldest;
  const end = Math.min(latest, start + limit);
  return page(workspace, [parent, ...list.slice(start, end)], query, end < latest ? list[end] : undefined);
}
