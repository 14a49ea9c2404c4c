import type { WebClient } from '@slack/web-api';
import type { Case } from '../../cases/case.js';
import { unfitForReview } from '../../cases/directory.js';
import type { Desk } from '../../desk/desk.js';
import { PlainError } from '../../domain/errors.js';
import { isForCompliance, type OutboxMessage } from '../../outbox/message.js';
import type { SlackDirectory } from '../directory.js';
import { THREAD_GONE, threadIsGone } from './look.js';

/** Slack would take the message, but its address is no longer a place for it. */
export class BadAddress extends PlainError {}

interface AddressDeps {
  desk: Desk;
  client: WebClient;
  directory: SlackDirectory;
}

export async function checkAddress(around: AddressDeps, outgoing: OutboxMessage): Promise<void> {
  const { client, directory, desk } = around;
  if (isForCompliance(outgoing)) {
    const problem = unfitForReview(await directory.channel(outgoing.channel, 'guarded'));
    if (problem) throw new BadAddress(problem);
  } else if (outgoing.caseId) {
    const c = desk.cases.get(outgoing.caseId);
    if (await hasBecomeShared(around, outgoing, c)) {
      throw new BadAddress('the channel is now shared with another organisation');
    }
    if (c.amended && (await threadIsGone(client, outgoing))) throw new BadAddress(THREAD_GONE);
  }
}

/** A channel can be shared at any time after the question was admitted. What stands there can still be corrected. */
async function hasBecomeShared({ desk, directory }: AddressDeps, outgoing: OutboxMessage, c: Case): Promise<boolean> {
  const { thread, delivered, content } = outgoing;
  const saysMore = delivered === 0 || (content.kind === 'progress' && c.state !== 'retracted' && !c.amended);
  // A decline says nothing of the firm's, and often says that the channel is shared.
  if (c.state === 'declined' || c.direct || !thread || !saysMore || desk.policy.access.sharedChannels) return false;
  return (await directory.channel(c.channel, 'guarded')).external;
}
