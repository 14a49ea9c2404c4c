import type { WebClient } from '@slack/web-api';
import { withRetries } from './reads.js';
import { line, rich } from './views/rich.js';
import { notification } from './views/text.js';

// Replies that are sent at once and never updated, so the outbox need not keep them.

/** Shows text to one person alone, where they are. */
export async function postEphemeral(
  client: WebClient,
  { channel, thread, user }: { channel: string; thread: string | undefined; user: string },
  text: string,
): Promise<void> {
  await client.chat.postEphemeral({ channel, user, ...(thread && { thread_ts: thread }), ...messageOf(text) });
}

/** Gives the message's ts. */
export async function postDirectly(client: WebClient, channel: string, text: string): Promise<string> {
  const { ts = '' } = await withRetries(() =>
    client.chat.postMessage({ channel, ...messageOf(text), unfurl_links: false, unfurl_media: false }),
  );
  return ts;
}

function messageOf(text: string): { text: string; blocks: ReturnType<typeof rich>; parse: 'none' } {
  return { text: notification(text), blocks: rich(line(text)), parse: 'none' };
}
