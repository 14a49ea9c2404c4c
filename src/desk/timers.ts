import type { Case } from '../cases/case.js';
import { tierNamed } from '../cases/directory.js';
import { PRIORITY } from '../cases/outbox.js';
import { holdOf } from '../cases/transition.js';
import { addWorkingMinutes } from '../policy/working-hours.js';
import type { Desk } from './desk.js';

/** Starts a review's clock. Officers cannot be late for a card that they have not been shown. */
export function cardDelivered({ cases, policy }: Desk, c: Case): void {
  if (c.state !== 'held' || holdOf(c).shown) return;
  const { remindAfter, escalateAfter, expireAfter } = holdOf(c).timers;
  const after = (minutes: number): string =>
    addWorkingMinutes(cases.ledger.clock(), minutes, policy.firm).toISOString();
  const data = { remindAt: after(remindAfter), escalateAt: after(escalateAfter), expireAt: after(expireAfter) };
  cases.record(c.id, { type: 'hold.shown', data });
}

/** Reminds, escalates or expires each hold that is due. Timers wait while officers cannot decide. */
export function runTimers(desk: Desk): void {
  const { cases, brake } = desk;
  const now = cases.ledger.clock().toISOString();
  if (brake.stopped()) return;
  for (const c of cases.where('due_at <= ? ORDER BY due_at', now)) cases.ledger.transact(() => fire(desk, c, now));
}

/** After downtime, only the latest stage that is due fires. */
function fire({ cases, policy }: Desk, c: Case, now: string): void {
  const { shown, channel, tier } = holdOf(c);
  const { approvers, escalateTo } = tierNamed(policy, tier);
  const nudge = (stage: 'reminder' | 'escalation', to: readonly string[]): void => {
    const content = { kind: 'nudge', stage, to } as const;
    cases.outbox.want({
      key: `${stage}:${c.id}`,
      content,
      channel,
      thread: null,
      priority: PRIORITY.notice,
      caseId: c.id,
    });
  };
  if (!shown) return;
  if (now >= shown.expireAt) {
    cases.record(c.id, { type: 'case.expired', data: {} });
  } else if (now >= shown.escalateAt) {
    const to = [...(escalateTo.length > 0 ? escalateTo : approvers)];
    cases.record(c.id, { type: 'hold.escalated', data: { to } });
    nudge('escalation', to);
  } else {
    cases.record(c.id, { type: 'hold.reminded', data: {} });
    nudge('reminder', approvers);
  }
}
