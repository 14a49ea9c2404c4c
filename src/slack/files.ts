import type { WebClient } from '@slack/web-api';
import { explainRefusedUpload } from './client.js';
import { withRetries } from './reads.js';
import { notification } from './views/text.js';

export async function directChannel(client: WebClient, user: string): Promise<string> {
  const { channel } = await client.conversations.open({ users: user });
  return channel?.id ?? user;
}

export async function sendFile(
  client: WebClient,
  user: string,
  { name, content, comment }: { name: string; content: Buffer; comment: string },
): Promise<void> {
  const channel_id = await withRetries(() => directChannel(client, user));
  await client
    .filesUploadV2({ channel_id, filename: name, file: content, initial_comment: notification(comment) })
    .catch(explainRefusedUpload);
}
