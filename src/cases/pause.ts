import type { PauseMode } from '../domain/events.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Case } from './case.js';

/** The two things that can stop answers: an officer's pause, which is in the ledger, and a ledger that fails verification. */
export class Pause {
  /** Kept in memory, since a broken ledger cannot be trusted to say so. Each start verifies it afresh. */
  ledgerBroken = false;

  constructor(private readonly ledger: Ledger) {}

  mode(): PauseMode {
    if (this.ledgerBroken) return 'answer_nothing';
    return this.ledger.latest('pause.changed')?.data.mode ?? 'off';
  }

  /** Why nothing can be answered or decided now, if that is so. */
  stopped(): string | null {
    if (this.ledgerBroken) return 'Countersign has stopped because its record failed verification.';
    return this.mode() === 'answer_nothing' ? 'Compliance has paused Countersign.' : null;
  }

  /** Whether a released answer that is not yet in Slack must wait. */
  withholds(c: Case): boolean {
    if (c.state !== 'released') return false;
    const mode = this.mode();
    return mode === 'answer_nothing' || (mode === 'hold_all' && !c.hold);
  }
}

/** The mode in force, or during a pause, the one that resuming goes back to. */
export function runningMode(ledger: Pick<Ledger, 'eventsAfter'>): PauseMode {
  const changes = ledger.eventsAfter(0, ['pause.changed']);
  return changes.findLast(({ data }) => data.mode !== 'answer_nothing')?.data.mode ?? 'off';
}
