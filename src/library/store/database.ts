import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { isBusy } from '../../ledger/open.js';

/** A change empties the tables, and with them pages as old answers cited them. Prefer raising READER_VERSION. */
const FORMAT = 2;
const BUSY_MS = 120_000;

const SCHEMA = `
  DROP TABLE IF EXISTS outlines;
  DROP TABLE IF EXISTS versions;
  CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sha256 TEXT NOT NULL UNIQUE,
    format TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    passages INTEGER NOT NULL,
    length INTEGER NOT NULL,
    summary TEXT NOT NULL,
    terms BLOB NOT NULL,
    starts BLOB NOT NULL,
    postings BLOB NOT NULL
  ) STRICT;

  DROP TABLE IF EXISTS pages;
  CREATE TABLE pages (
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    page INTEGER NOT NULL,
    printed TEXT,
    ocr INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (version, page)
  ) STRICT;

  DROP TABLE IF EXISTS passages;
  CREATE TABLE passages (
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    page INTEGER NOT NULL,
    gist_hash BLOB NOT NULL,
    terms BLOB NOT NULL,
    heading_terms BLOB NOT NULL,
    heading TEXT,
    text TEXT NOT NULL,
    PRIMARY KEY (version, ordinal)
  ) STRICT;
  CREATE INDEX passages_by_page ON passages (version, page, ordinal);

  -- A row here says that every passage of the version has a vector.
  DROP TABLE IF EXISTS signs;
  CREATE TABLE signs (
    version INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    model TEXT NOT NULL,
    bits BLOB NOT NULL,
    PRIMARY KEY (version, model)
  ) STRICT;

  -- How each file and folder looked when it was last read, and what came of it.
  DROP TABLE IF EXISTS sightings;
  CREATE TABLE sightings (source TEXT PRIMARY KEY, stamp TEXT NOT NULL, sha256 TEXT, problem TEXT) STRICT;

  -- Vectors are slow to make, so they outlive a change of format.
  CREATE TABLE IF NOT EXISTS vectors (
    model TEXT NOT NULL,
    gist_hash BLOB NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (gist_hash, model)
  ) STRICT;

  PRAGMA user_version = ${FORMAT};
`;

/** Added to a library.db of the same format, whose versions lack these rows until they are read again. */
const ADDITIONS = `
  CREATE TABLE IF NOT EXISTS outlines (
    version INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    headings TEXT NOT NULL,
    link_clues TEXT NOT NULL
  ) STRICT;

  -- Pages as an older reader gave them, where that differs from now. Answers from that time cite these.
  CREATE TABLE IF NOT EXISTS earlier_pages (sha256 TEXT NOT NULL, page INTEGER NOT NULL, text TEXT NOT NULL) STRICT;
  CREATE INDEX IF NOT EXISTS earlier_pages_by_page ON earlier_pages (sha256, page);
`;

/** Opens library.db. The index can be made again, so a damaged file is thrown away. */
export function openDatabase(home: string): Database {
  const path = join(home, 'library.db');
  try {
    return connect(path);
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError && /^SQLITE_(NOTADB|CORRUPT)/.test(error.code))) throw error;
    for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
    return connect(path);
  }
}

/** The same tables, for text that must never reach the disk. */
export function openMemoryDatabase(): Database {
  return new Sqlite(':memory:').exec(`PRAGMA temp_store = MEMORY; ${SCHEMA}${ADDITIONS}`);
}

function connect(path: string): Database {
  createPrivately(path);
  const db = new Sqlite(path, { timeout: BUSY_MS });
  try {
    useWriteAheadLog(db);
    db.pragma('synchronous = NORMAL');
    db.pragma(`journal_size_limit = ${64 * 2 ** 20}`);
    const outdated = (): boolean => db.pragma('user_version', { simple: true }) !== FORMAT;
    if (outdated()) db.transaction(() => outdated() && db.exec(SCHEMA)).immediate();
    db.exec(ADDITIONS);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** An existing file is never opened here: closing it would drop the locks that SQLite holds on it. */
function createPrivately(path: string): void {
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
}

/** SQLite does not wait when two processes change a new file's journal at once. */
function useWriteAheadLog(db: Database, deadline = Date.now() + BUSY_MS): void {
  for (;;) {
    try {
      return void db.pragma('journal_mode = WAL');
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}
