import type { Case } from '../cases/case.js';
import { holdOf } from '../cases/case.js';
import { tierNamed } from '../cases/directory.js';
import type { CaseFact } from '../domain/events.js';
import { approvals } from '../domain/quorum.js';
import type { Policy } from '../policy/policy.js';
import { addWorkingMinutes, workingMinutesBetween } from '../policy/working-hours.js';
import { awayOfficers } from './assignment.js';
import type { Desk } from './desk.js';

/** Starts a review's timers. Officers cannot be late for a card that they have not been shown. */
export function cardDelivered(desk: Desk, card: string): void {
  for (const c of desk.cases.onCard(card)) if (c.state === 'held' && !holdOf(c).shown) startTimers(desk, c);
}

/** Gives each waiting case the working time that it had left when the pause began. */
export function resumeTimers({ cases, policy }: Desk, pausedAt: string): void {
  for (const { id, hold } of cases.inState('held')) {
    if (!hold?.shown) continue;
    const from = new Date(hold.shown.at > pausedAt ? hold.shown.at : pausedAt);
    const moved = (due: string): string =>
      addWorkingMinutes(
        cases.ledger.clock(),
        workingMinutesBetween(from, new Date(due), policy.firm),
        policy.firm,
      ).toISOString();
    const { remindAt, escalateAt, expireAt } = hold.shown;
    const data = { remindAt: moved(remindAt), escalateAt: moved(escalateAt), expireAt: moved(expireAt) };
    cases.record(id, { type: 'hold.extended', data });
  }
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
  for (const c of cases.dueBy(now)) cases.record(c.id, latestStageDue(policy, c, now, awayOfficers(cases.ledger)));
}

/** After downtime, the stages before the latest are passed over. */
function latestStageDue(policy: Policy, c: Case, now: string, away: ReadonlySet<string>): CaseFact {
  const { shown, tier, assignee } = holdOf(c);
  const { approvers, escalateTo } = tierNamed(policy, tier);
  // If all are away, all are called.
  const firstPresent = (...lists: (readonly string[])[]): string[] =>
    lists.map((ids) => ids.filter((id) => !away.has(id))).find(({ length }) => length > 0) ?? [...approvers];
  if (shown && now >= shown.expireAt) return { type: 'case.expired', data: {} };
  if (shown && now >= shown.escalateAt)
    return { type: 'hold.escalated', data: { to: firstPresent(escalateTo, approvers) } };
  const isToVote = assignee && !approvals(c).some(({ by }) => by.id === assignee.id);
  return { type: 'hold.reminded', data: { to: firstPresent(isToVote ? [assignee.id] : [], approvers) } };
}
