import { wasCleared } from '../checks/release.js';
import type { Checks } from '../domain/findings.js';
import type { Policy } from '../policy/policy.js';
import type { Case, Review } from './case.js';

/** The chance that officers see an unreviewed answer afterwards. */
export function spotCheckRateFor({ spotCheckRate, screen }: Policy, checks: Checks): number {
  return wasCleared(checks) ? Math.max(spotCheckRate, screen.clearedSpotCheckRate) : spotCheckRate;
}

/** A miss is any verdict but "fine". */
export interface SpotCheckCount {
  waiting: number;
  done: number;
  missed: number;
}

/** Cleared answers are sampled more often than the others, so one miss rate for both would be true of neither. */
export class SpotCheckTally {
  readonly cleared: SpotCheckCount = { waiting: 0, done: 0, missed: 0 };
  readonly standing: SpotCheckCount = { waiting: 0, done: 0, missed: 0 };
  readonly others: SpotCheckCount = { waiting: 0, done: 0, missed: 0 };

  add({ draft }: Case, { cause, closed }: Review): void {
    if (cause !== 'spot_check') return;
    const count = draft?.standing ? this.standing : draft && wasCleared(draft) ? this.cleared : this.others;
    count[closed ? 'done' : 'waiting']++;
    if (closed && closed.verdict !== 'fine') count.missed++;
  }
}
