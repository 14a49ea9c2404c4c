import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Clock } from '../domain/clock.js';
import { PlainError } from '../domain/errors.js';
import type { Person } from '../domain/events.js';
import type { Head } from '../ledger/header.js';
import { LEDGER_FILE } from '../ledger/home.js';
import { lockHome } from '../ledger/lock.js';
import { openLedger, readSnapshot } from '../ledger/open.js';
import { type BackupManifest, backupManifest } from './backup/copy.js';
import { copyPrivately, hashFile } from './files.js';
import { checkFiles, readManifest } from './signed-folder.js';
import { verifyLedger } from './verify/ledger.js';
import type { Trust } from './verify/verification.js';

export interface RestoreRequest {
  backup: string;
  home: string;
  actor: Person | null;
  clock: Clock;
  trust: Trust;
}

export interface Restored {
  head: Head;
  backupAt: string;
  /** Where the files that it replaced are kept; null if there were none. */
  replaced: string | null;
}

/** The index goes too: it describes the catalogue that is being replaced, and is rebuilt from the restored one. */
const REPLACED_DATABASES = /^(ledger|library)\.db(-wal|-shm|-journal)?$/;

/** Verifies a backup and makes it the home folder's record, paused. What it replaces is set aside, never deleted. */
export function restore(request: RestoreRequest): Restored {
  const { backup, home, trust } = request;
  const manifest = soundManifest(backup, trust);
  const lock = lockHome(home);
  // Prepared apart, so that a crash cannot leave a restored ledger that is not yet paused.
  const staging = mkdtempSync(join(home, '.restore-'));
  try {
    for (const name of Object.keys(manifest.files)) copyPrivately(join(backup, name), join(staging, name));
    const { problems } = readSnapshot(staging, (snapshot) =>
      verifyLedger(snapshot, { checkpoints: trust.checkpoints }),
    );
    refuseIf(problems);
    recordGap(staging, manifest, request);
    return { head: manifest.head, backupAt: manifest.madeAt, replaced: moveIn(staging, manifest, request) };
  } finally {
    rmSync(staging, { recursive: true, force: true });
    lock.release();
  }
}

function soundManifest(backup: string, { publicKey }: Trust): BackupManifest {
  const { manifest, problems } = readManifest(backup, backupManifest);
  if (!manifest) throw new PlainError(`${backup} is not a Countersign backup: ${problems.join(' ')}`);
  if (publicKey && publicKey !== manifest.publicKey) problems.push('It was not signed with the given key.');
  refuseIf([...problems, ...checkFiles(backup, manifest, new Map())]);
  return manifest;
}

function refuseIf(problems: readonly string[]): void {
  if (problems.length === 0) return;
  throw new PlainError(['The backup does not verify, so nothing was restored.', ...problems].join('\n  '));
}

function recordGap(
  staging: string,
  { madeAt: backupAt, head }: BackupManifest,
  { actor, clock }: RestoreRequest,
): void {
  const ledger = openLedger(staging, clock);
  try {
    const reason = `Restored from the backup of ${backupAt}. A case that shows as waiting may have been decided since.`;
    ledger.append({ type: 'ledger.restored', case: null, actor, data: { backupAt, ...head } });
    ledger.append({ type: 'pause.changed', case: null, actor, data: { mode: 'answer_nothing', reason } });
  } finally {
    ledger.close();
  }
}

function moveIn(staging: string, { files }: BackupManifest, { home, clock }: RestoreRequest): string | null {
  const aside = join(home, `replaced-${clock().toISOString().replace(/[-:.]/g, '')}`);
  const move = (name: string, from: string, to: string): void => {
    mkdirSync(dirname(join(to, name)), { recursive: true, mode: 0o700 });
    renameSync(join(from, name), join(to, name));
  };
  for (const [name, hash] of Object.entries(files)) {
    if (name === LEDGER_FILE) continue;
    if (existsSync(join(home, name)) && hashFile(join(home, name)) !== hash) move(name, home, aside);
    move(name, staging, home);
  }
  for (const name of readdirSync(home)) if (REPLACED_DATABASES.test(name)) move(name, home, aside);
  move(LEDGER_FILE, staging, home);
  return existsSync(aside) ? aside : null;
}
