import type { WebClient } from '@slack/web-api';
import { patiently } from './reads.js';
import { line, rich } from './views/rich.js';
import { notification } from './views/text.js';

// Passing words, which the outbox need not keep.

/** Shows text to one person alone, where they are. */
export async function whisper(
  client: WebClient,
  { channel, thread, user }: { channel: string; thread: string | undefined; user: string },
  text: string,
): Promise<void> {
  await client.chat.postEphemeral({ channel, user, ...(thread && { thread_ts: thread }), ...messageOf(text) });
}

export async function tellDirectly(client: WebClient, channel: string, text: string): Promise<void> {
  await patiently(() =>
    client.chat.postMessage({ channel, ...messageOf(text), unfurl_links: false, unfurl_media: false }),
  );
}

function messageOf(text: string): { text: string; blocks: ReturnType<typeof rich>; parse: 'none' } {
  return { text: notification(text), blocks: rich(line(text)), parse: 'none' };
}
