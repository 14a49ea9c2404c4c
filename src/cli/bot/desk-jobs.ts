import { offThread } from '../../audit/off-thread.js';
import { recordApprovers } from '../../audit/who.js';
import { postDailyCheckpoint } from '../../desk/checkpoints.js';
import { postDailyDigest } from '../../desk/digest.js';
import { updateLibraryCards } from '../../desk/library.js';
import { recallOutdated } from '../../desk/recall.js';
import { runTimers } from '../../desk/timers.js';
import { Retention } from '../../erasure/retention.js';
import { Sweep } from '../../erasure/sweep.js';
import type { SigningKey } from '../../ledger/key.js';
import type { SlackConnection } from '../../slack/connection.js';
import { StandingWatch } from '../../standing/suspend.js';
import type { Jobs } from './jobs.js';

/** What the desk does unasked. Each is a job of its own, so that a slow one holds up no other. */
export function scheduleDeskJobs(jobs: Jobs, slack: SlackConnection, key: SigningKey, tickMs: number): void {
  const { desk } = slack;
  const { ledger } = desk.cases;
  const { signal } = jobs;
  const standing = new StandingWatch(desk, signal);
  const retention = new Retention(desk, signal);
  const sweep = new Sweep(desk, slack.traces, {
    eraseInReplaced: (job) => offThread('eraseInReplaced', job, signal),
    compact: () => offThread('compactLedger', { home: ledger.home }, signal),
  });
  jobs.repeat(tickMs, () => slack.tick());
  jobs.repeat(tickMs, () => runTimers(desk));
  jobs.repeat(tickMs, () => recallOutdated(desk, signal));
  jobs.repeat(tickMs, () => standing.check());
  jobs.repeat(tickMs, () => sweep.sweepDisk());
  jobs.repeat(tickMs, () => sweep.sweepSlack());
  jobs.repeat(tickMs, () => retention.run());
  jobs.repeat(tickMs, () => postDailyDigest(desk));
  jobs.repeat(tickMs, () => slack.homes.drawNext());
  jobs.repeat(tickMs, () => updateLibraryCards(desk));
  jobs.repeat(tickMs, () => postDailyCheckpoint(desk, key));
  jobs.repeatLater(tickMs * 60, () => recordApprovers(ledger, desk.policy, desk.directory));
}
