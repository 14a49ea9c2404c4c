import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite, { type Database, type Statement, type Transaction } from 'better-sqlite3';
import { type Clock, systemClock } from '../domain/clock.js';
import { messageOf, PlainError } from '../domain/errors.js';
import type { EventType, NewEvent, RecordedEvent } from '../domain/events.js';
import { ERASED } from '../domain/fields.js';
import { sha256 } from '../domain/hash.js';
import { checkedEvent, decodeEvent, encodeBody, FORMAT, isFormat1 } from './body.js';
import type { TextPlacer } from './free-text.js';
import { caseTagOf, headerText } from './header.js';
import { LEDGER_FILE, makePrivateFolder } from './home.js';
import type { Ledger } from './ledger.js';
import { isLedgerLost } from './losses.js';
import { EventReader } from './reader.js';
import { FORMAT_1_AS_2 } from './schema/format-2.js';
import { knownVersion, migrate } from './schema/migrations.js';
import { TextWriter } from './texts.js';

/** How long a writer waits for another before it fails. */
export const BUSY_MILLISECONDS = 10_000;

/** Opens the home folder's ledger, creating or migrating it as needed. */
export function openLedger(home: string, clock: Clock = systemClock): Ledger {
  refuseLostLedger(home);
  return openOrBeginLedger(home, clock);
}

function refuseLostLedger(home: string): void {
  if (!isLedgerLost(home)) return;
  throw new PlainError(
    `${home} has been used, but its ${LEDGER_FILE} is gone or empty. Bring it back with "countersign audit restore", or run "countersign accept ledger" to begin a new record.`,
  );
}

/** The same, even where an earlier ledger was lost. */
export function openOrBeginLedger(home: string, clock: Clock = systemClock): Ledger {
  makePrivateFolder(home);
  const path = join(home, LEDGER_FILE);
  return connect(path, {}, (db) => {
    knownVersion(db);
    useWriteAheadLog(db);
    db.pragma('synchronous = FULL');
    // A long export holds the log open; this gives the space back afterwards.
    db.pragma(`journal_size_limit = ${64 * 2 ** 20}`);
    db.pragma('secure_delete = ON');
    // A nested transaction's journal would otherwise be a temporary file, which is slow and outside the home folder.
    db.pragma('temp_store = MEMORY');
    db.pragma('cache_size = -32000');
    migrate(db);
    const ledger = new SqliteLedger(db, home, clock);
    recordNewFormat(ledger);
    return ledger;
  });
}

/** A chain that began in format 1 says where it changed. */
function recordNewFormat(ledger: Ledger): void {
  const lastBody = ledger.db.prepare<[], string>('SELECT body FROM events ORDER BY seq DESC LIMIT 1').pluck();
  const isDue = (): boolean => lastBody.all().some(isFormat1) && !ledger.latest('format.changed');
  if (!isDue()) return;
  ledger.transact(() => {
    // Asked again under the write lock: another process may have just done it.
    if (isDue()) ledger.append({ type: 'format.changed', case: null, actor: null, data: { from: 1, to: FORMAT } });
  });
}

/** Runs `work` on the ledger as it stands now, whatever is written meanwhile. It cannot write. */
export function readSnapshot<T>(home: string, work: (snapshot: EventReader) => T): T {
  const snapshot = connect(existingLedger(home), { fileMustExist: true }, (db) => {
    db.exec('BEGIN');
    const version = knownVersion(db);
    if (version === 0) throw new PlainError(`${db.name} is empty.`);
    if (version === 1) db.exec(FORMAT_1_AS_2);
    db.pragma('query_only = ON');
    // Verifying looks texts up all over their index.
    db.pragma('cache_size = -48000');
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
  refuseLostLedger(home);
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
  readonly #insertQuotation: Statement;
  readonly #texts: TextWriter;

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
    this.#insertQuotation = db.prepare('INSERT OR IGNORE INTO quotations (quoted, seq) VALUES (?, ?)');
    this.#texts = new TextWriter(db);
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

  append<T extends EventType>(given: NewEvent<T>): RecordedEvent<T> {
    const event = checkedEvent(given as NewEvent);
    const quotes = ('quotes' in event.data && event.data.quotes) || [];
    return this.transact(() => {
      const texts = new Map<string, string>();
      const body = encodeBody(event, this.#placer(event.case, quotes, texts));
      const bodyHash = sha256(body);
      const head = this.head();
      const place = { seq: head.seq + 1, at: this.clock().toISOString(), type: event.type };
      const recorded = decodeEvent(place, body, (hash) => texts.get(hash) ?? null);
      const hash = sha256(headerText({ ...place, caseTag: caseTagOf(recorded.case), bodyHash, prev: head.hash }));
      this.#insertEvent.run(place.seq, place.at, place.type, recorded.case, bodyHash, head.hash, hash, body);
      for (const quoted of quotes) this.#insertQuotation.run(quoted, place.seq);
      return recorded as RecordedEvent<T>;
    });
  }

  /** Work that was under way when a case was erased must not bring its words back. */
  #placer(caseId: string | null, quotes: readonly string[], texts: Map<string, string>): TextPlacer {
    const store = this.#texts.placer(caseId, texts);
    const erased = [caseId, ...quotes].some((id) => id !== null && this.isErased(id));
    return (text, marks) => (erased && !marks.includes('shared') ? ERASED : store(text, marks));
  }

  close(): void {
    this.db.close();
  }
}
