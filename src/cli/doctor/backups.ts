import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { backupAge } from '../../audit/backup/schedule.js';
import { duration } from '../../audit/report/figures.js';
import { LEDGER_FILE } from '../../ledger/home.js';
import { readSnapshot } from '../../ledger/open.js';
import { type Environment, homeFolder } from '../settings.js';
import { backupScheduleFor } from '../wiring/backups.js';
import { failed, type Note, ok, warning } from './diagnosis.js';

/** For a firm that backs up by its own means. */
const USUAL_HOURS = 24;

export async function* checkBackups(env: Environment): AsyncGenerator<Note> {
  const home = homeFolder(env);
  const schedule = backupScheduleFor(env);
  if (schedule && !isWritable(schedule.folder)) {
    yield failed(`BACKUP_DIR, ${schedule.folder}, is missing or cannot be written. Create it, or mount it.`);
  }
  if (!existsSync(join(home, LEDGER_FILE))) return;
  const age = readSnapshot(home, (snapshot) => backupAge(snapshot, new Date()));
  const remedy = schedule
    ? `The bot makes one every ${schedule.everyHours} hours while it runs; its log says why one failed.`
    : 'Set BACKUP_DIR and BACKUP_RECIPIENT, or run "countersign audit backup".';
  if (age === null) return yield warning(`The ledger has never been backed up. ${remedy}`);
  if (age < 0) return yield warning('The last backup is dated in the future. Check the clock.');
  const said = `The last backup was ${duration(Math.round(age))} ago.`;
  yield age > 2 * (schedule?.everyHours ?? USUAL_HOURS) * 3600 ? warning(`${said} ${remedy}`) : ok(said);
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
