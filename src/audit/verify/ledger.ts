import Sqlite, { type Database } from 'better-sqlite3';
import type { Case } from '../../cases/case.js';
import { caseTables } from '../../cases/projections.js';
import { ChainCheck } from '../../ledger/chain.js';
import { Problems } from '../../ledger/problems.js';
import type { ProjectedTable } from '../../ledger/projection.js';
import type { EventReader } from '../../ledger/reader.js';
import { CaseCheck } from './case-check.js';
import { checkTexts, textStates } from './texts.js';
import { type Trust, type Verification, verification } from './verification.js';

const RECENT_TEXTS = 4096;

/** Checks the chain, its checkpoints and its texts, and that each derived table holds exactly what the events give. */
export function verifyLedger(snapshot: EventReader, trust: Trust): Verification {
  const chain = new ChainCheck(trust.checkpoints ?? [], remembering(textStates(snapshot.db)));
  const tables = new Problems();
  const derived = new DerivedTableCheck(snapshot.db, tables);
  const cases = new CaseCheck(
    remembering((hash) => snapshot.text(hash)),
    (c) => derived.add(c),
  );
  try {
    checkEvents(snapshot, chain, cases);
    checkTexts(snapshot.db, tables);
    if (cases.problems.list().length + chain.problems().length === 0) derived.finish();
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError) || !error.code.startsWith('SQLITE_CORRUPT')) throw error;
    tables.add(`The database file is damaged: ${error.message}.`);
  }
  if (trust.publicKey && chain.lastCheckpoint?.publicKey !== trust.publicKey) {
    tables.add('The ledger has no checkpoint, or its newest was not signed with the given key.');
  }
  return verification(chain.events, [...chain.problems(), ...cases.problems.list(), ...tables.list()]);
}

/** Prompts and passages recur, and each look-up costs more than hashing an event. */
function remembering<Value>(lookUp: (hash: string) => Value): (hash: string) => Value {
  const recent = new Map<string, Value>();
  return (hash) => {
    const known = recent.get(hash);
    if (known !== undefined) return known;
    if (recent.size >= RECENT_TEXTS) recent.clear();
    const value = lookUp(hash);
    recent.set(hash, value);
    return value;
  };
}

function checkEvents(snapshot: EventReader, chain: ChainCheck, cases: CaseCheck): void {
  const lastOf = snapshot.db.prepare<[string], number>('SELECT max(seq) FROM events WHERE case_id = ?').pluck();
  const lastEvents = new Map<string, number>();
  for (const link of snapshot.links()) {
    const { header, caseId: id, body } = link;
    const intact = chain.add(link);
    if (id === null) continue;
    const last = lastEvents.get(id) ?? lastOf.get(id) ?? 0;
    if (last > header.seq) lastEvents.set(id, last);
    else lastEvents.delete(id);
    if (intact) cases.add(header, body, { id, last });
    else cases.abandon(id);
  }
}

/** A table that another release wrote is passed over: it is made again from the events before anything reads it. */
class DerivedTableCheck {
  /** How many of each table's rows the events account for. */
  readonly #found: Map<ProjectedTable<Case>, number>;

  constructor(
    db: Database,
    private readonly problems: Problems,
  ) {
    this.#found = new Map(caseTables(db).flatMap((table) => (table.isCurrent() ? [[table, 0]] : [])));
  }

  add(c: Case): void {
    for (const [table, found] of this.#found) {
      const name = `the ${table.projection.table} table`;
      const differences = table.projection.rows(c).map((row) => table.compare(row));
      this.#found.set(table, found + differences.filter(Boolean).length);
      for (const columns of differences) {
        if (!columns) this.problems.add(`Case ${c.id} has events, but no row in ${name}.`);
        else if (columns.length > 0)
          this.problems.add(`Case ${c.id} disagrees with its events in ${name}: ${columns.join(', ')}.`);
      }
    }
  }

  finish(): void {
    for (const [table, found] of this.#found) {
      const extra = table.count() - found;
      if (extra > 0) this.problems.add(`The ${table.projection.table} table has rows that no event gives: ${extra}.`);
    }
  }
}
