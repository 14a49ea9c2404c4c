import { type BackupSchedule, backUpIfDue } from '../../audit/backup/schedule.js';
import { recentStretch } from '../../audit/verify/ledger.js';
import { verifyLive } from '../../audit/verify-live.js';
import { OPEN_STATES } from '../../cases/case.js';
import { complianceChannels } from '../../cases/directory.js';
import type { CaseStore } from '../../cases/store.js';
import type { Desk } from '../../desk/desk.js';
import { ledgerBroke } from '../../desk/pause.js';
import type { Log } from '../../domain/log.js';
import type { Stretch } from '../../ledger/header.js';
import type { SigningKey } from '../../ledger/key.js';

interface Upkeep {
  desk: Desk;
  log: Log;
  signal: AbortSignal;
}

/** How many events the ledger had when it last verified whole. */
const VERIFIED_BOOKMARK = 'verified_until';

/** What is verified before Slack is heard: null for the whole. After a break, a restart must not buy time to release. */
export function stretchBeforeStart(cases: CaseStore): Stretch | null {
  const brokeAt = cases.ledger.latestSeq('ledger.broken');
  if (brokeAt > Number(cases.bookmark(VERIFIED_BOOKMARK))) return null;
  return recentStretch(cases.ledger, Math.min(...OPEN_STATES.flatMap((state) => cases.inState(state)[0]?.seq ?? [])));
}

export async function verifyRecord({ desk, log, signal }: Upkeep, stretch: Stretch | null = null): Promise<void> {
  // Verification passes over a table that awaits rebuilding, so none may be left in that state.
  desk.cases.rebuildOutdated();
  const { ok, events, problems } = await verifyLive(desk.cases.ledger.home, { signal, ...(stretch && { stretch }) });
  if (ok && !stretch) desk.cases.setBookmark(VERIFIED_BOOKMARK, String(events));
  if (ok) return log.info({ events }, stretch ? 'latest events verified' : 'ledger verified');
  log.error({ problems }, 'the ledger failed verification; nothing will be released');
  ledgerBroke(desk, problems);
}

/** A failure is told to compliance once a day, however often it is tried again. */
export async function backUpRecord(
  { desk, log, signal }: Upkeep,
  key: SigningKey,
  schedule: BackupSchedule,
): Promise<void> {
  const { ledger, outbox } = desk.cases;
  try {
    const backup = await backUpIfDue(ledger, key, schedule, signal);
    if (backup) log.info({ events: backup.head.seq }, 'backed up');
  } catch (error) {
    signal.throwIfAborted();
    const text =
      '⚠️ Countersign’s scheduled backup has failed. An operator should run “countersign doctor” and read the log.';
    outbox.alert(complianceChannels(desk.policy), text, `backup:${ledger.clock().toISOString().slice(0, 10)}`);
    throw error;
  }
}
