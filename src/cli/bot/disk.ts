import type { SlackConnection } from '../../slack/connection.js';

const ALARM_REST_MS = 10 * 60_000;
/** An idle bot writes every few seconds, so this long without a failure means that writes work. */
const PROOF_MS = 30_000;
const ALARM =
  '⚠️ Countersign cannot write its ledger, so it is releasing nothing. The disk may be full: please tell your operator. Work resumes by itself once there is room.';

/** Knows whether the ledger can be written, and tells compliance when it cannot. */
export class DiskWatch {
  private lastFailure: { at: number; head: number } | null = null;
  private alarmedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly slack: SlackConnection) {}

  get failing(): boolean {
    return this.lastFailure?.head === this.head() && performance.now() - this.lastFailure.at < PROOF_MS;
  }

  writeFailed(): void {
    if (performance.now() - this.alarmedAt >= ALARM_REST_MS) {
      this.alarmedAt = performance.now();
      void this.slack.raiseAlarm(ALARM);
    }
    this.lastFailure = { at: performance.now(), head: this.head() };
  }

  /** A failing disk may refuse reads too. */
  private head(): number {
    try {
      return this.slack.desk.cases.ledger.head().seq;
    } catch {
      return -1;
    }
  }
}
