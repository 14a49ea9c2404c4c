import type { Case } from '../cases/case.js';
import { holdOf } from '../cases/case.js';
import { tierNamed } from '../cases/directory.js';
import type { CaseFact } from '../domain/events.js';
import type { Policy } from '../policy/policy.js';
import { addWorkingMinutes } from '../policy/working-hours.js';
import type { Desk } from './desk.js';

/** Starts a review's timers. Officers cannot be late for a card that they have not been shown. */
export function cardDelivered(desk: Desk, c: Case): void {
  if (c.state === 'held' && !holdOf(c).shown) startTimers(desk, c);
}

/** Timers that were set by a clock that was ahead would not fall due until that day came, so they start again. */
export function restartFutureTimers(desk: Desk): void {
  const now = desk.cases.ledger.clock().toISOString();
  for (const c of desk.cases.inState('held')) if ((holdOf(c).shown?.at ?? now) > now) startTimers(desk, c);
}

function startTimers({ cases, policy }: Desk, c: Case): void {
  const { remindAfter, escalateAfter, expireAfter } = holdOf(c).timers;
  const after = (minutes: number): string =>
    addWorkingMinutes(cases.ledger.clock(), minutes, policy.firm).toISOString();
  const data = { remindAt: after(remindAfter), escalateAt: after(escalateAfter), expireAt: after(expireAfter) };
  cases.record(c.id, { type: 'hold.shown', data });
}

/** Reminds, escalates or expires each hold that is due. Timers wait while officers cannot decide. */
export function runTimers({ cases, policy, pause }: Desk): void {
  const now = cases.ledger.clock().toISOString();
  if (pause.stopped()) return;
  for (const c of cases.dueBy(now)) cases.record(c.id, latestStageDue(policy, c, now));
}

/** After downtime, the stages before the latest are passed over. */
function latestStageDue(policy: Policy, c: Case, now: string): CaseFact {
  const { shown, tier } = holdOf(c);
  const { approvers, escalateTo } = tierNamed(policy, tier);
  if (shown && now >= shown.expireAt) return { type: 'case.expired', data: {} };
  if (shown && now >= shown.escalateAt) {
    return { type: 'hold.escalated', data: { to: [...(escalateTo.length > 0 ? escalateTo : approvers)] } };
  }
  return { type: 'hold.reminded', data: { to: [...approvers] } };
}
