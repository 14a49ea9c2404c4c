import Sqlite, { type Database } from 'better-sqlite3';
import canonicalize from 'canonicalize';
import type { Case } from '../../cases/case.js';
import { type CaseRow, rowOf } from '../../cases/row.js';
import { ChainCheck } from '../../ledger/chain.js';
import { Problems } from '../../ledger/problems.js';
import type { EventReader } from '../../ledger/reader.js';
import { CaseCheck } from './case-check.js';
import { checkTexts, textStates } from './texts.js';
import { type Trust, type Verification, verification } from './verification.js';

const RECENT_TEXTS = 4096;

/** Checks the chain, its checkpoints and its texts, and that the cases table is exactly the fold of the events. */
export function verifyLedger(snapshot: EventReader, trust: Trust): Verification {
  const chain = new ChainCheck(trust.checkpoints ?? [], remembering(textStates(snapshot.db)));
  const tables = new Problems();
  const cases = new CaseCheck(
    remembering((hash) => snapshot.text(hash)),
    rowCheck(snapshot.db, tables),
  );
  try {
    checkEvents(snapshot, chain, cases);
    checkTexts(snapshot.db, tables);
    for (const id of casesNeverAsked(snapshot.db))
      tables.add(`Case ${id} is in the cases table, but no event asks it.`);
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

function rowCheck(db: Database, problems: Problems): (c: Case) => void {
  const select = db.prepare<[string], Record<string, unknown>>('SELECT * FROM cases WHERE id = ?');
  return (c) => {
    const stored = select.get(c.id);
    if (!stored) return problems.add(`Case ${c.id} has events, but no row in the cases table.`);
    stored.body = canonicalize(JSON.parse(String(stored.body)));
    const derived: CaseRow = { ...rowOf(c), body: String(canonicalize(c)) };
    const columns = Object.entries(derived).flatMap(([column, value]) => (stored[column] === value ? [] : [column]));
    if (columns.length > 0)
      problems.add(`Case ${c.id} disagrees with its events in the cases table: ${columns.join(', ')}.`);
  };
}

function casesNeverAsked(db: Database): Iterable<string> {
  return db
    .prepare<[], string>(
      `SELECT id FROM cases WHERE NOT EXISTS
         (SELECT 1 FROM events INDEXED BY events_by_case WHERE case_id = cases.id AND type = 'case.asked')`,
    )
    .pluck()
    .iterate();
}
