import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import type { Address, OutboxMessage } from '../../outbox/message.js';
import { failureOf } from '../client.js';
import { messagesIn } from '../reads.js';
import type { Workspace } from '../workspace.js';

export const THREAD_GONE = 'thread_not_found';

/** Slack's clock may differ from ours. */
export const CLOCK_SKEW_MS = 5 * 60_000;

const WEEK_MS = 7 * 86_400_000;

const labelled = z.object({
  ts: z.string(),
  user: z.string().optional(),
  bot_id: z.string().optional(),
  metadata: z.object({ event_payload: z.object({ id: z.string() }) }),
});

/** What a part carries in its metadata, so that it can be found again. */
export function partId(outgoing: OutboxMessage, index: number): string {
  return `${outgoing.id}-${index}`;
}

/** The parts of a message that Slack has had since a time: each one's id, with its ts. A failed look throws. */
export async function lookFor(
  { client, workspace }: { client: WebClient; workspace: Workspace },
  outgoing: OutboxMessage,
  since: string,
): Promise<Map<string, string>> {
  // A time in the future came from a clock that was wrong, and looking from there would find nothing.
  const sinceMs = Date.parse(since) > Date.now() ? Date.now() - WEEK_MS : Date.parse(since) - CLOCK_SKEW_MS;
  const found = new Map<string, string>();
  for await (const message of messagesIn(client, { ...outgoing, sinceMs })) {
    const { data } = labelled.safeParse(message);
    if (!data?.metadata.event_payload.id.startsWith(outgoing.id)) continue;
    if (isOurs(workspace, data)) found.set(data.metadata.event_payload.id, data.ts);
  }
  return found;
}

export function isOurs(
  { botUser, botId }: Workspace,
  { user, bot_id }: { user?: string | undefined; bot_id?: string | undefined },
): boolean {
  return user === botUser || (bot_id !== undefined && bot_id === botId);
}

/** True only on Slack's word. */
export async function threadIsGone(client: WebClient, { channel, thread }: Address): Promise<boolean> {
  if (!thread) return false;
  return client.conversations.replies({ channel, ts: thread, limit: 1 }).then(
    () => false,
    (error: unknown) => failureOf(error)?.cause === THREAD_GONE,
  );
}
