import type { Case } from '../cases/case.js';
import type { Person, Verdict } from '../domain/events.js';
import { asOfficer, type Desk, Refusal, type Request, required, requireState } from './desk.js';

/** Gives the verdict on a spot check, a reported problem or a recall. */
export function closeReview(
  desk: Desk,
  request: Request & { review: string },
  verdict: Exclude<Verdict, 'retracted'>,
): Promise<void> {
  return asOfficer(desk, request, 'review', ({ c, officer }) => giveVerdict(desk, c, { ...request, verdict, officer }));
}

export function giveVerdict(
  { cases }: Desk,
  c: Case,
  { review, verdict, officer }: { review: string; verdict: Verdict; officer: Person },
): void {
  const found = c.reviews.find(({ id }) => id === review);
  if (!found) throw new Refusal('There is no such review.');
  if (found.closed) throw new Refusal(`${found.closed.by.name} has already closed this review.`);
  if (verdict === 'flagged') cases.record(c.id, { type: 'case.flagged', data: { notice: found.detail } }, officer);
  cases.record(c.id, { type: 'review.closed', data: { review, verdict } }, officer);
}

export function beginRetraction(desk: Desk, request: Request): Promise<Case> {
  return asOfficer(desk, request, 'retract', ({ c }) => {
    requireState(c, 'released');
    return c;
  });
}

/** Takes back a released answer, which also settles each open review of it. */
export function retract(desk: Desk, request: Request, reason: string): Promise<void> {
  return asOfficer(desk, request, 'retract', ({ c, officer }) => {
    requireState(c, 'released');
    desk.cases.record(c.id, { type: 'case.retracted', data: { reason: required(reason, 'a reason') } }, officer);
    for (const { id: review, closed } of c.reviews) {
      if (!closed) giveVerdict(desk, c, { review, verdict: 'retracted', officer });
    }
  });
}

export function canBeMarkedNeedless({ state, hold }: Case): boolean {
  return hold?.needless === null && ['held', 'released', 'expired', 'withdrawn'].includes(state);
}

/** Says that the screen was too cautious. It decides nothing. */
export function markNeedless(desk: Desk, request: Request): Promise<Case> {
  return asOfficer(desk, request, 'mark', ({ c, officer }) => {
    if (!canBeMarkedNeedless(c)) throw new Refusal('This case is already marked, or was stopped for good reason.');
    return desk.cases.record(c.id, { type: 'hold.marked', data: { mark: 'need_not_have_been_held' } }, officer);
  });
}
