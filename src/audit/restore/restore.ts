import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shortId } from '../../cases/case.js';
import type { LostQuestion } from '../../cases/recover.js';
import { sinceRestore } from '../../cases/recover.js';
import { CaseStore } from '../../cases/store.js';
import type { Clock } from '../../domain/clock.js';
import { PlainError } from '../../domain/errors.js';
import type { Person } from '../../domain/events.js';
import { compactLedger } from '../../ledger/compact.js';
import type { Head } from '../../ledger/header.js';
import { CASE_FILES_FOLDER, caseFolder, LEDGER_FILE, REPLACED_PREFIX, replacedFolders } from '../../ledger/home.js';
import { lockHome } from '../../ledger/lock.js';
import { openLedger, readSnapshot } from '../../ledger/open.js';
import { type BackupManifest, backupManifest } from '../backup/copy.js';
import { copyPrivately, hashFile } from '../files.js';
import { checkFiles, readManifest } from '../signed-folder.js';
import { verifyLedger } from '../verify/ledger.js';
import type { Trust } from '../verify/verification.js';
import { eraseInReplaced, readLater, reconcile } from './replaced.js';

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
  /** What the replaced ledger knew. Null if none survived, and Slack alone can tell. */
  reconciled: { recovered: string[]; erased: string[]; lost: LostQuestion[] } | null;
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
    const { reconciled, erased, caseIds } = recordGap(staging, manifest, request);
    for (const id of erased) rmSync(caseFolder(staging, id), { recursive: true, force: true });
    if (erased.length > 0) compactLedger({ home: staging });
    const replaced = moveIn(staging, manifest, request, caseIds);
    for (const id of erased) rmSync(caseFolder(home, id), { recursive: true, force: true });
    eraseInReplaced({ folders: replacedFolders(home), caseIds: erased });
    return { head: manifest.head, backupAt: manifest.madeAt, replaced, reconciled };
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
  { home, actor, clock }: RestoreRequest,
): Pick<Restored, 'reconciled'> & { erased: string[]; caseIds: Set<string> } {
  const ledger = openLedger(staging, clock);
  try {
    const cases = new CaseStore(ledger);
    // An earlier restore's ledger may know of an erasure that neither this backup nor the current ledger does.
    const [current, ...earlier] = [home, ...replacedFolders(home).reverse()].map((folder) => readLater(folder, ledger));
    const sources = [current, ...earlier].flatMap((later) => later ?? []);
    ledger.transact(() => {
      const reason = `Restored from the backup of ${backupAt}.`;
      ledger.append({ type: 'ledger.restored', case: null, actor, data: { backupAt, ...head } });
      const modes = current?.holdsAll ? (['hold_all', 'answer_nothing'] as const) : (['answer_nothing'] as const);
      for (const mode of modes) ledger.append({ type: 'pause.changed', case: null, actor, data: { mode, reason } });
      for (const later of sources) reconcile(cases, later);
      const detail = 'The record was restored from a backup, and it may have been changed or retired since.';
      for (const id of cases.standingOrProposed())
        cases.record(id, { type: 'standing.suspended', data: { cause: 'restore', detail } });
      if (!current) return;
      const data = { source: 'replaced_ledger', others: current.others } as const;
      ledger.append({ type: 'ledger.reconciled', case: null, actor, data });
    });
    const references = (type: 'case.recovered' | 'case.erased'): string[] =>
      sinceRestore(ledger, type).map((event) => shortId({ id: event.case ?? '' }));
    const lost = sinceRestore(ledger, 'question.lost').map(({ data }) => data);
    return {
      reconciled: current ? { recovered: references('case.recovered'), erased: references('case.erased'), lost } : null,
      erased: [...new Set(sources.flatMap(({ erased }) => erased))],
      caseIds: new Set(ledger.caseIds()),
    };
  } finally {
    ledger.close();
  }
}

function moveIn(
  staging: string,
  { files }: BackupManifest,
  { home, clock }: RestoreRequest,
  caseIds: ReadonlySet<string>,
): string | null {
  const aside = join(home, `${REPLACED_PREFIX}${clock().toISOString().replace(/[-:.]/g, '')}`);
  const move = (name: string, from: string, to: string): void => {
    mkdirSync(dirname(join(to, name)), { recursive: true, mode: 0o700 });
    renameSync(join(from, name), join(to, name));
  };
  for (const [name, hash] of Object.entries(files)) {
    if (name === LEDGER_FILE || !existsSync(join(staging, name))) continue;
    if (existsSync(join(home, name)) && hashFile(join(home, name)) !== hash) move(name, home, aside);
    move(name, staging, home);
  }
  for (const id of existsSync(join(home, CASE_FILES_FOLDER)) ? readdirSync(join(home, CASE_FILES_FOLDER)) : []) {
    if (!caseIds.has(id)) move(join(CASE_FILES_FOLDER, id), home, aside);
  }
  for (const name of readdirSync(home)) if (REPLACED_DATABASES.test(name)) move(name, home, aside);
  move(LEDGER_FILE, staging, home);
  return existsSync(aside) ? aside : null;
}
