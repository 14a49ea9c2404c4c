import type { Letter } from '../../cases/outbox.js';
import type { CaseStore } from '../../cases/store.js';

/** If a ledger that was restored from a backup may have forgotten delivering this letter, since when. */
export function forgottenSince(cases: CaseStore, { content, caseId, createdAt, delivered }: Letter): string | null {
  const restoredAt = delivered === 0 && cases.ledger.latest('ledger.restored')?.at;
  if (!restoredAt) return null;
  // A case that was open in the backup may have had its outcome before this letter was ever wanted.
  const since = content.kind === 'outcome' && caseId ? cases.get(caseId).askedAt : createdAt;
  return since < restoredAt ? since : null;
}

/** A case that only lapsed or failed after a restore must not replace the outcome that its asker was really given. */
export function wouldOverwrite(cases: CaseStore, { content, caseId, parts }: Letter): boolean {
  if (content.kind !== 'outcome' || !caseId || parts.length > 0) return false;
  return ['expired', 'declined', 'failed'].includes(cases.get(caseId).state);
}
