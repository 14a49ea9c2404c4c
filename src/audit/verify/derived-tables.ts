// Checks the tables that the bot reads in place of the events against those events.
import type { Database } from 'better-sqlite3';
import type { Case } from '../../cases/case.js';
import { caseTables } from '../../cases/projections.js';
import type { DocumentInfo } from '../../domain/documents.js';
import type { Problems } from '../../ledger/problems.js';
import type { ProjectedTable } from '../../ledger/projection.js';
import type { EventReader } from '../../ledger/reader.js';

/** A table that another release wrote is passed over: it is made again from the events before anything reads it. */
export class DerivedTableCheck {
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

const QUOTES = /"quotes":(\["[0-9a-f-]{36}"[^\]]*\])/;

/** Erasures and filtered exports find the events that repeat a case's words by this table. */
export function quotationCheck(db: Database, problems: Problems): (seq: number, body: Buffer | string) => void {
  const exists = db.prepare(`SELECT 1 FROM sqlite_schema WHERE name = 'quotations'`).get();
  const find = exists ? db.prepare('SELECT 1 FROM quotations WHERE quoted = ? AND seq = ?') : null;
  return (seq, body) => {
    if (!find || !body.includes('"quotes":["')) return;
    const quoted: string[] = JSON.parse(QUOTES.exec(body.toString())?.[1] ?? '[]');
    for (const id of quoted.filter((each) => !find.get(each, seq)))
      problems.add(`Event ${seq} quotes case ${id}, but has no row in the quotations table.`);
  };
}

/** What decides where a document may be read, and whether an answer from it is held. */
const CONTROLS = ['status', 'supersededBy', 'collection', 'formerCollections'] as const;

export function checkCatalogue(snapshot: EventReader, problems: Problems): void {
  const keyOf = ({ doc, sha256 }: DocumentInfo): string => `${sha256} ${doc}`;
  const events = snapshot.eventsAfter(0, ['document.added', 'document.updated']);
  const recorded = new Map(events.map(({ data }) => [keyOf(data.document), data.document]));
  for (const body of snapshot.db.prepare<[], string>(`SELECT body ->> 'info' FROM documents`).pluck().all()) {
    const stored: DocumentInfo = JSON.parse(body);
    const known = recorded.get(keyOf(stored));
    const differs = CONTROLS.filter((field) => String(stored[field] ?? '') !== String(known?.[field] ?? ''));
    if (!known) problems.add(`The documents table has ${stored.doc}, which no event gives.`);
    else if (differs.length > 0)
      problems.add(`${stored.doc} disagrees with its events in the documents table: ${differs.join(', ')}.`);
  }
}
