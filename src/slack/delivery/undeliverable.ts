import { shortId } from '../../cases/case.js';
import { allApprovers, complianceChannels, reviewChannel } from '../../cases/directory.js';
import type { Desk } from '../../desk/desk.js';
import { isForCompliance, type OutboxMessage } from '../../outbox/message.js';
import { THREAD_GONE } from './look.js';

/** Slack's refusals that concern the channel, and not the one message. */
const CHANNEL_LOST = /^(channel_not_found|not_in_channel|is_archived|is_inactive|restricted_action\w*)$/;

/** Records that Slack will not take a message, and tells whoever needs to know. `unfit` blames its address. */
export async function undeliverable(desk: Desk, outgoing: OutboxMessage, cause: string, unfit: boolean): Promise<void> {
  const { cases, policy, directory } = desk;
  const { content, channel, caseId, asker } = outgoing;
  const toCompliance = isForCompliance(outgoing) || (!asker && complianceChannels(policy).includes(channel));
  const named = allApprovers(policy);
  const approvers = toCompliance
    ? await directory.people(named).catch(() => named.filter((id) => !id.startsWith('S')))
    : [];

  cases.ledger.transact(() => {
    const data = { kind: content.kind, channel, cause };
    cases.ledger.append({ type: 'message.undeliverable', case: caseId, actor: null, data });
    const byDirectMessage =
      asker && outgoing.thread !== null && outgoing.delivered === 0 && content.kind !== 'progress';
    if (byDirectMessage && !toCompliance) {
      cases.outbox.save(outgoing, { channel: asker, thread: null, parts: [], attempts: 0, retryAt: null });
      return;
    }
    cases.outbox.save(outgoing, { abandoned: cause, attempts: 0, retryAt: null });
    // An answer that went with its thread needs no correcting.
    const standing = cause !== THREAD_GONE;
    const onlyTheEdit = outgoing.delivered > 0 && !unfit && !CHANNEL_LOST.test(cause);
    if (toCompliance && onlyTheEdit)
      cases.outbox.alert([channel], outOfDate(desk, outgoing, cause), `stale:${outgoing.id}`);
    else if (toCompliance) complianceUnreachable(desk, outgoing, cause, approvers);
    else if (caseId && standing && (content.kind === 'outcome' || content.kind === 'retraction')) {
      const what = outgoing.delivered > 0 ? 'update its message to' : 'deliver the outcome to';
      const c = cases.get(caseId);
      const text = `⚠️ Countersign could not ${what} ${c.asker.name} in case ${shortId(c)}, which is ${c.state} (Slack said: ${cause}). Please tell them another way.`;
      cases.outbox.alert([reviewChannel(policy, c)], text);
    }
  });
}

/** Records that Slack would not delete a message that is no longer right, which an administrator still can. */
export function leftStanding(
  { cases, policy }: Desk,
  { id, content, channel, caseId }: OutboxMessage,
  cause: string,
): void {
  cases.ledger.transact(() => {
    const data = { kind: content.kind, channel, cause };
    cases.ledger.append({ type: 'message.undeliverable', case: caseId, actor: null, data });
    if (!caseId) return;
    const c = cases.get(caseId);
    const text = `⚠️ Slack would not let Countersign change or delete an earlier message in case ${shortId(c)}, which is ${c.state} (Slack said: ${cause}). It still stands as it was. A Slack administrator can delete it.`;
    if (content.kind !== 'progress') cases.outbox.alert([reviewChannel(policy, c)], text, `standing:${id}:${c.state}`);
  });
}

function outOfDate({ cases }: Desk, { caseId }: OutboxMessage, cause: string): string {
  const c = caseId ? cases.get(caseId) : null;
  const subject = c ? ` about case ${shortId(c)}, which is ${c.state}` : '';
  return `⚠️ Countersign could not update its message here${subject} (Slack said: ${cause}), so it may be out of date. Every click is still checked against the record.`;
}

function complianceUnreachable({ cases }: Desk, outgoing: OutboxMessage, cause: string, approvers: string[]): void {
  const { content, channel, caseId } = outgoing;
  // A card that was delivered can still be decided, or it expires.
  const onCard = content.kind === 'card' && caseId ? cases.onCard(content.card ?? caseId) : [];
  for (const { id } of onCard.filter(({ state, hold }) => state === 'held' && !hold?.shown)) {
    const message =
      'It needs compliance review, and I cannot reach the compliance channel. The approvers have been told. Please ask again later.';
    cases.record(id, { type: 'case.failed', data: { cause: 'compliance_channel', message } });
  }
  if (content.kind === 'alert') cases.outbox.alert(approvers, content.text);
  // One alert an hour, however many cards fail.
  const hour = cases.ledger.clock().toISOString().slice(0, 13);
  const text = `⚠️ Countersign cannot use the compliance channel ${channel} (${cause}). Questions that need review fail until it is private, unshared and has the bot in it.`;
  cases.outbox.alert(approvers, text, `${channel}:${hour}`);
}
