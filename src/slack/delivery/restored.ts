import type { CaseStore } from '../../cases/store.js';
import type { OutboxMessage } from '../../outbox/message.js';

/** If a ledger that was restored from a backup may have forgotten delivering this message, since when. */
export function forgottenSince(
  cases: CaseStore,
  { content, caseId, createdAt, delivered }: OutboxMessage,
): string | null {
  const restoredAt = delivered === 0 && cases.ledger.latest('ledger.restored')?.at;
  if (!restoredAt) return null;
  // A case that was open in the backup may have had its outcome before this message was ever wanted.
  const since =
    (content.kind === 'outcome' || content.kind === 'retraction') && caseId ? cases.get(caseId).askedAt : createdAt;
  return since < restoredAt ? since : null;
}

/** A case that only lapsed, failed or was recovered after a restore must not replace the outcome that its asker was really given. */
export function wouldOverwrite(cases: CaseStore, { content, caseId, parts }: OutboxMessage): boolean {
  if (content.kind !== 'outcome' || !caseId || parts.length > 0) return false;
  const { state, recovered, retraction, erased } = cases.get(caseId);
  return !retraction && !erased && (recovered !== null || ['expired', 'declined', 'failed'].includes(state));
}
