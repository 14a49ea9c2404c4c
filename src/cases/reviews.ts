import { randomUUID } from 'node:crypto';
import type { Person } from '../domain/events.js';
import type { Policy } from '../policy/policy.js';
import type { Case } from './case.js';
import { tierNamed } from './directory.js';
import { PRIORITY } from './outbox.js';
import { type CaseStore, TERMINAL } from './store.js';

/** Where officers take a second look at a released case. */
export function reviewChannel(policy: Policy, c: Case): string {
  return tierNamed(policy, c.hold?.tier).channel ?? TERMINAL;
}

/** Opens a review with a card of its own. A review's id is also its message's key in the outbox. */
export function openReview(
  { cases, policy }: { cases: CaseStore; policy: Policy },
  c: Case,
  { cause, detail, by }: { cause: 'spot_check' | 'report'; detail: string; by: Person | null },
): void {
  const review = `review:${randomUUID()}`;
  cases.ledger.transact(() => {
    cases.record(c.id, { type: 'review.opened', data: { review, cause, detail } }, by);
    cases.outbox.want({
      key: review,
      content: { kind: 'review', review },
      channel: reviewChannel(policy, c),
      thread: null,
      priority: cause === 'report' ? PRIORITY.decision : PRIORITY.notice,
      caseId: c.id,
    });
  });
}
