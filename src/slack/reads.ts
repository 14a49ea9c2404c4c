import { setTimeout as sleep } from 'node:timers/promises';
import type { WebClient } from '@slack/web-api';
import { failureOf } from './client.js';

const TRIES = 7;
const FIRST_WAIT_MS = 100;
/** Many callers may share one rate limit, so it is waited out by the clock and not by a count of tries. */
const RATE_LIMIT_PATIENCE_MS = 5 * 60_000;

/** Repeats a call that is safe to repeat, through rate limits and short outages. */
export async function withRetries<T>(read: () => Promise<T>, patienceMs = RATE_LIMIT_PATIENCE_MS): Promise<T> {
  const deadline = performance.now() + patienceMs;
  let failures = 0;
  for (;;) {
    try {
      return await read();
    } catch (error) {
      const failure = failureOf(error);
      if (failure?.kind === 'rate_limited' && performance.now() + failure.waitMs < deadline) await rest(failure.waitMs);
      else if (failure?.kind === 'unknown' && ++failures < TRIES) await rest(FIRST_WAIT_MS * 2 ** failures);
      else throw error;
    }
  }
}

function rest(ms: number): Promise<void> {
  return sleep(ms, undefined, { ref: false });
}

/** Every page of a list. */
export async function pagesOf<Page extends { response_metadata?: { next_cursor?: string } }>(
  read: (cursor: string | undefined) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  let cursor: string | undefined;
  do {
    const page = await withRetries(() => read(cursor));
    pages.push(page);
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return pages;
}

type Call = <T>(read: () => Promise<T>) => Promise<T>;

/** The messages of a channel or of one of its threads since a time, page by page. Parse each before use. */
export async function* messagesIn(
  client: WebClient,
  { channel, thread, sinceMs }: { channel: string; thread: string | null; sinceMs: number },
  call: Call = (read) => read(),
): AsyncGenerator<unknown> {
  let cursor: string | undefined;
  do {
    const query = {
      channel,
      cursor,
      oldest: String(Math.floor(sinceMs / 1000)),
      limit: 200,
      include_all_metadata: true,
    };
    const page = await call<{ messages?: unknown[]; response_metadata?: { next_cursor?: string } }>(() =>
      thread ? client.conversations.replies({ ...query, ts: thread }) : client.conversations.history(query),
    );
    yield* page.messages ?? [];
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
}
