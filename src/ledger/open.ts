import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite, { type Database, type Statement, type Transaction } from 'better-sqlite3';
import { type Clock, systemClock } from '../domain/clock.js';
import { messageOf, PlainError } from '../domain/errors.js';
import type { EventType, NewEvent, RecordedEvent } from '../domain/events.js';
import { sha256 } from '../domain/hash.js';
import { decodeEvent, encodeBody } from './body.js';
import { caseTagOf, headerText } from './header.js';
import { LEDGER_FILE, makePrivateFolder } from './home.js';
import type { Ledger } from './ledger.js';
import { EventReader } from './reader.js';
import { knownVersion, migrate } from './schema/migrations.js';

/** How long a writer waits for another before it fails. */
const BUSY_MILLISECONDS = 10_000;

/** Opens the home folder's ledger, creating or migrating it as needed. */
export function openLedger(home: string, clock: Clock = systemClock): Ledger {
  makePrivateFolder(home);
  const path = join(home, LEDGER_FILE);
  return connect(path, {}, (db) => {
    knownVersion(db);
    useWriteAheadLog(db);
    db.pragma('synchronous = FULL');
    // A long export holds the log open; this gives the space back afterwards.
    db.pragma(`journal_size_limit = ${64 * 2 ** 20}`);
    migrate(db);
    return new SqliteLedger(db, home, clock);
  });
}

/** Runs `work` on the ledger as it stands now, whatever is written meanwhile. It cannot write. */
export function readSnapshot<T>(home: string, work: (snapshot: EventReader) => T): T {
  const snapshot = connect(existingLedger(home), { fileMustExist: true }, (db) => {
    db.pragma('query_only = ON');
    db.exec('BEGIN');
    if (knownVersion(db) === 0) throw new PlainError(`${db.name} is empty.`);
    return new EventReader(db);
  });
  try {
    return work(snapshot);
  } finally {
    snapshot.db.close();
  }
}

/** The path of a ledger that must be there already: a mistyped folder must not pass for an empty record. */
export function existingLedger(home: string): string {
  const path = join(home, LEDGER_FILE);
  if (!existsSync(path)) throw new PlainError(`There is no ledger in ${home}. Is COUNTERSIGN_HOME right?`);
  return path;
}

function connect<T>(path: string, options: Sqlite.Options, prepare: (db: Database) => T): T {
  let db: Database | undefined;
  try {
    // SQLite would make the file readable by all, and gives its log the same rights.
    if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    db = new Sqlite(path, { timeout: BUSY_MILLISECONDS, ...options });
    return prepare(db);
  } catch (error) {
    db?.close();
    if (error instanceof PlainError) throw error;
    throw new PlainError(`Cannot open the ledger ${path}: ${messageOf(error)}`, { cause: error });
  }
}

/** SQLite does not wait when two processes change a new file's journal at once, so this does. */
function useWriteAheadLog(db: Database): void {
  const deadline = Date.now() + BUSY_MILLISECONDS;
  for (;;) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}

export function isBusy(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_BUSY');
}

class SqliteLedger extends EventReader implements Ledger {
  readonly #transaction: Transaction<(work: () => unknown) => unknown>;
  readonly #insertEvent: Statement;
  readonly #insertText: Statement;

  constructor(
    db: Database,
    readonly home: string,
    readonly clock: Clock,
  ) {
    super(db);
    this.#transaction = db.transaction((work) => work());
    this.#insertEvent = db.prepare(
      'INSERT INTO events (seq, at, type, case_id, body_hash, prev, hash, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    );
    this.#insertText = db.prepare('INSERT OR IGNORE INTO texts (hash, text) VALUES (?, ?)');
  }

  transact<T>(work: () => T): T {
    return this.#transaction.immediate(work) as T;
  }

  transactWithoutSync<T>(work: () => T): T {
    if (this.db.inTransaction) return this.transact(work);
    this.db.exec('PRAGMA synchronous = NORMAL');
    try {
      return this.transact(work);
    } finally {
      this.db.exec('PRAGMA synchronous = FULL');
    }
  }

  append<T extends EventType>(event: NewEvent<T>): RecordedEvent<T> {
    const { body, texts } = encodeBody(event as NewEvent);
    const bodyHash = sha256(body);
    return this.transact(() => {
      const head = this.head();
      const place = { seq: head.seq + 1, at: this.clock().toISOString(), type: event.type };
      const recorded = decodeEvent(place, body, (hash) => texts.get(hash) ?? this.text(hash));
      const hash = sha256(headerText({ ...place, caseTag: caseTagOf(recorded.case), bodyHash, prev: head.hash }));
      for (const [textHash, text] of texts) this.#insertText.run(textHash, text);
      this.#insertEvent.run(place.seq, place.at, place.type, recorded.case, bodyHash, head.hash, hash, body);
      return recorded as RecordedEvent<T>;
    });
  }

  close(): void {
    this.db.close();
  }
}
