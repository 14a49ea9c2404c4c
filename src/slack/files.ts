import type { WebClient } from '@slack/web-api';
import type { Desk } from '../desk/desk.js';
import { explainRefusedUpload, failureOf } from './client.js';
import { withRetries } from './reads.js';
import { notification } from './views/text.js';

export async function directChannel(client: WebClient, user: string): Promise<string> {
  const { channel } = await client.conversations.open({ users: user });
  return channel?.id ?? user;
}

interface Upload {
  name: string;
  content: Buffer;
  comment: string;
  /** The cases whose words it holds. Erasing any of them deletes it. */
  caseIds: readonly string[];
  /** The ledger's last event when its content was read, if that was not just now. */
  readAt?: number;
}

export async function sendFile(
  { client, desk }: { client: WebClient; desk: Desk },
  user: string,
  upload: Upload,
): Promise<void> {
  const { ledger, outbox } = desk.cases;
  const { name, content, comment, caseIds, readAt = ledger.head().seq } = upload;
  const channel_id = await withRetries(() => directChannel(client, user));
  const sent = await client
    .filesUploadV2({ channel_id, filename: name, file: content, initial_comment: notification(comment) })
    .catch(explainRefusedUpload);
  const erased = new Set(ledger.eventsAfter(readAt, ['case.erased']).map((event) => event.case));
  for (const { id } of sent.files.flatMap(({ files = [] }) => files)) if (id) outbox.uploads.add(id, caseIds, erased);
}

/** Gives Slack's reason if it refuses for good. */
export async function deleteFile(client: WebClient, file: string): Promise<string | null> {
  try {
    await withRetries(() => client.files.delete({ file }));
    return null;
  } catch (error) {
    const failure = failureOf(error);
    if (failure?.kind !== 'refused') throw error;
    return /^file_(not_found|deleted)$/.test(failure.cause) ? null : failure.cause;
  }
}
