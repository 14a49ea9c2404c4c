import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PlainError } from '../../domain/errors.js';
import type { SigningKey } from '../../ledger/key.js';
import type { Ledger } from '../../ledger/ledger.js';
import { type Backup, backUp } from './backup.js';
import { ENCRYPTED_SUFFIX } from './encrypted.js';

export interface BackupSchedule {
  folder: string;
  recipients: string[];
  everyHours: number;
  /** How many are kept. */
  keep: number;
}

const HOUR = 3_600_000;

/** Seconds since the last backup of any kind; null if there has been none. */
export function backupAge(ledger: Pick<Ledger, 'latest'>, now: Date): number | null {
  const last = ledger.latest('backup.made');
  return last && (now.getTime() - Date.parse(last.at)) / 1000;
}

/**
 * Makes a backup if the folder's newest is old enough, and then removes the oldest. The folder is asked, not the
 * ledger, so that backups which were lost are made again.
 */
export async function backUpIfDue(
  ledger: Ledger,
  key: SigningKey,
  schedule: BackupSchedule,
  signal?: AbortSignal,
): Promise<Backup | null> {
  const { folder, recipients, everyHours, keep } = schedule;
  const now = ledger.clock();
  const prefix = prefixFor(key);
  const earlier = await backupsIn(folder, prefix);
  // One that is dated in the future came from a wrong clock, and must not put off the next.
  const newest = earlier.find(({ at }) => at <= now.getTime());
  if (newest && now.getTime() - newest.at < everyHours * HOUR) return null;

  const out = join(folder, `${prefix}${now.toISOString().replace(/[-:]|\.\d+/g, '')}${ENCRYPTED_SUFFIX}`);
  const backup = await backUp(ledger, key, out, null, { recipients, signal });
  // A copy of a damaged record must not push out the sound ones.
  if (backup.problems.length > 0) throw new PlainError(`The record that was copied has faults. ${backup.problems[0]}`);
  for (const { name } of earlier.slice(keep - 1)) await rm(join(folder, name));
  return backup;
}

/** Two bots may share a folder, and neither removes the other's backups. */
function prefixFor({ publicKey }: SigningKey): string {
  return `countersign-${publicKey.slice(0, 8)}-`;
}

/** Newest first. */
async function backupsIn(folder: string, prefix: string): Promise<{ name: string; at: number }[]> {
  const names = await readdir(folder).catch((cause: unknown) => {
    // It is not created here: a share that failed to mount would be replaced by a folder on the same disk.
    throw new PlainError(`Cannot read the backup folder ${folder}. Create it, or mount it.`, { cause });
  });
  return names
    .filter((name) => name.startsWith(prefix) && name.endsWith(ENCRYPTED_SUFFIX))
    .map((name) => {
      const time = name.slice(prefix.length, -ENCRYPTED_SUFFIX.length);
      return { name, at: Date.parse(time.replace(/^(....)(..)(..)T(..)(..)(..)Z$/, '$1-$2-$3T$4:$5:$6Z')) };
    })
    .filter(({ at }) => !Number.isNaN(at))
    .sort((a, b) => b.at - a.at);
}
