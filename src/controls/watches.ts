import type { Desk } from '../desk/desk.js';
import { restartFutureTimers } from '../desk/timers.js';
import { hasLedger } from '../ledger/losses.js';
import { readSnapshot } from '../ledger/open.js';
import type { Tier } from '../policy/policy.js';
import { announceChanges } from './changes.js';

/** Smaller corrections are a time service's ordinary work. */
const CLOCK_SLACK_MS = 5 * 60_000;

export function lastRecordedAt(home: string): string | null {
  return hasLedger(home) ? readSnapshot(home, (ledger) => ledger.lastEventAt()) : null;
}

/** Notices a clock that goes back, which is also how one that had jumped forward shows. */
export class ClockWatch {
  private latest: number;

  /** `lastRecorded` is the time of the ledger's last event before this start. */
  constructor(
    private readonly desk: Desk,
    lastRecorded: string | null,
  ) {
    this.latest = lastRecorded ? Date.parse(lastRecorded) : 0;
  }

  check(): void {
    const now = this.desk.cases.ledger.clock();
    if (now.getTime() < this.latest - CLOCK_SLACK_MS) {
      const text = `The server’s clock went back from ${new Date(this.latest).toISOString()} to ${now.toISOString()}. Some times on the record are wrong, and cases may have expired early. The order of events is unaffected.`;
      this.desk.cases.ledger.transact(() => {
        announceChanges(this.desk, [{ text, weaker: false }]);
        restartFutureTimers(this.desk);
      });
    }
    this.latest = now.getTime();
  }
}

/** Notices a tier whose approvers have become too few to release anything, as when a user group is emptied. */
export class ApproverWatch {
  private readonly short = new Map<Tier, string>();

  constructor(private readonly desk: Desk) {}

  get problems(): string[] {
    return [...this.short.values()];
  }

  async check(): Promise<void> {
    for (const tier of this.desk.policy.tiers) {
      const { name, approvers, quorum, channel, escalateTo } = tier;
      const { length } = await this.desk.directory.people(approvers);
      if (length < quorum === this.short.has(tier)) continue;
      const problem = `The tier “${name}” needs ${quorum} of its approvers, and Slack lists ${length} in ${approvers.join(', ')}.`;
      const text =
        length < quorum
          ? `⚠️ ${problem} Its questions cannot be answered until that is mended.`
          : `The tier “${name}” has enough approvers again.`;
      // Its own channel may have emptied with the group.
      const people = await this.desk.directory.people(escalateTo);
      this.desk.cases.outbox.alert([...(channel ? [channel] : []), ...people], text);
      if (length < quorum) this.short.set(tier, problem);
      else this.short.delete(tier);
    }
  }
}
