import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { z } from 'zod';
import { VERSION } from '../../domain/version.js';
import type { Head } from '../../ledger/header.js';
import { CASE_FILES_FOLDER, KEY_FILE, LEDGER_FILE, ORIGINALS_FOLDER } from '../../ledger/home.js';
import type { SigningKey } from '../../ledger/key.js';
import { acceptedAsLost } from '../../ledger/losses.js';
import { existingLedger, readSnapshot } from '../../ledger/open.js';
import { filesUnder } from '../files.js';
import { baseManifest, SignedFolder } from '../signed-folder.js';
import { verifyLedger } from '../verify/ledger.js';

export const backupManifest = baseManifest.extend({ kind: z.literal('backup') });
export type BackupManifest = z.infer<typeof backupManifest>;

export interface Backup {
  head: Head;
  originals: number;
  /** False when the key is supplied by a setting: it then stays wherever the firm keeps it. */
  holdsKey: boolean;
  /** What is wrong with the copy, and so with the home folder. */
  problems: string[];
}

/** Copies the ledger, the originals and the key into an empty folder, verifies the copy and signs it. */
export function copyHome(job: { home: string; folder: string; key: SigningKey; madeAt: string }): Backup {
  const { home, key, madeAt } = job;
  const folder = new SignedFolder(job.folder);
  // One read transaction. SQLite's incremental backup starts again at every write, so it may never end.
  const db = new Sqlite(existingLedger(home));
  try {
    db.prepare('VACUUM INTO ?').run(join(folder.path, LEDGER_FILE));
  } finally {
    db.close();
  }
  chmodSync(join(folder.path, LEDGER_FILE), 0o600);
  const copy = readSnapshot(folder.path, (snapshot) => ({
    head: snapshot.head(),
    problems: verifyLedger(snapshot, {}).problems,
    documents: snapshot.db.prepare<[], string>(ADDED_VERSIONS).pluck().all(),
    accepted: acceptedAsLost(snapshot),
  }));
  folder.adopt(LEDGER_FILE);

  // After the ledger, so that every original that the copy names is there.
  const originals = copyOriginals(
    folder,
    home,
    copy.documents.filter((version) => !copy.accepted.has(version)),
  );
  copyCaseFiles(folder, home);
  const holdsKey = existsSync(join(home, KEY_FILE));
  if (holdsKey) folder.copy(join(home, KEY_FILE), KEY_FILE);

  const { head } = copy;
  folder.seal<BackupManifest>({ kind: 'backup', countersign: VERSION, madeAt, head }, key);
  return { head, originals: originals.count, holdsKey, problems: [...copy.problems, ...originals.problems] };
}

const ADDED_VERSIONS = `
  SELECT DISTINCT body ->> '$.data.document.sha256' FROM events WHERE type = 'document.added' AND json_valid(body)`;

function copyCaseFiles(folder: SignedFolder, home: string): void {
  const from = join(home, CASE_FILES_FOLDER);
  for (const name of existsSync(from) ? filesUnder(from) : [])
    folder.copy(join(from, name), `${CASE_FILES_FOLDER}/${name}`);
}

function copyOriginals(folder: SignedFolder, home: string, expected: string[]): { count: number; problems: string[] } {
  const from = join(home, ORIGINALS_FOLDER);
  // Any other name is a file that an ingest is still writing.
  const names = new Set(existsSync(from) ? filesUnder(from).filter((name) => /^[0-9a-f]{64}$/.test(name)) : []);
  const problems = expected.filter((name) => !names.has(name)).map((name) => `The original ${name} is missing.`);
  for (const name of names) {
    const hash = folder.copy(join(from, name), `${ORIGINALS_FOLDER}/${name}`);
    if (hash !== name) problems.push(`The original ${name} was changed.`);
  }
  return { count: names.size, problems };
}
