import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import type { Address, Letter } from '../../cases/outbox.js';
import { failureOf } from '../client.js';
import { messagesIn } from '../reads.js';
import type { Workspace } from '../workspace.js';

export const THREAD_GONE = 'thread_not_found';

/** Slack's clock may differ from ours. */
const CLOCK_SKEW_MS = 5 * 60_000;

const labelled = z.object({
  ts: z.string(),
  user: z.string().optional(),
  bot_id: z.string().optional(),
  metadata: z.object({ event_payload: z.object({ id: z.string() }) }),
});

/** What a part carries in its metadata, so that it can be found again. */
export function partId(letter: Letter, index: number): string {
  return `${letter.id}-${index}`;
}

/** The parts of a letter that Slack has had since a time: each one's id, with its ts. A failed look throws. */
export async function lookFor(
  { client, workspace }: { client: WebClient; workspace: Workspace },
  letter: Letter,
  since: string,
): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for await (const message of messagesIn(client, { ...letter, sinceMs: Date.parse(since) - CLOCK_SKEW_MS })) {
    const { data } = labelled.safeParse(message);
    if (!data?.metadata.event_payload.id.startsWith(letter.id)) continue;
    const ours = data.user === workspace.botUser || (data.bot_id && data.bot_id === workspace.botId);
    if (ours) found.set(data.metadata.event_payload.id, data.ts);
  }
  return found;
}

/** True only on Slack's word. */
export async function threadIsGone(client: WebClient, { channel, thread }: Address): Promise<boolean> {
  if (!thread) return false;
  return client.conversations.replies({ channel, ts: thread, limit: 1 }).then(
    () => false,
    (error: unknown) => failureOf(error)?.cause === THREAD_GONE,
  );
}
