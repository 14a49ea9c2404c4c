import type { Database } from 'better-sqlite3';
import { PlainError } from '../domain/errors.js';
import type { Ledger } from '../ledger/ledger.js';
import { ProjectedTable, type Projection } from '../ledger/projection.js';
import { type Case, dueAt, lastChangedAt } from './case.js';
import { subjectWords } from './likeness.js';
import { isCaseEvent } from './rules.js';
import { questionKey } from './same-question.js';
import { inForce, statusOf } from './standing.js';
import { transition } from './transition.js';

const cases: Projection<Case> = {
  table: 'cases',
  // The body is the whole `Case`, so a change to its fields or to the fold raises this too.
  version: 5,
  schema: `
    CREATE TABLE cases (
      seq INTEGER PRIMARY KEY,
      id TEXT NOT NULL UNIQUE,
      channel TEXT NOT NULL,
      ts TEXT NOT NULL,
      thread TEXT NOT NULL,
      asker TEXT NOT NULL,
      state TEXT NOT NULL,
      asked_at TEXT NOT NULL,
      held_at TEXT,
      due_at TEXT,
      cost_usd REAL NOT NULL,
      card TEXT,
      waiting_key TEXT,
      closed_at TEXT,
      standing_from TEXT,
      erasing INTEGER,
      body TEXT NOT NULL,
      UNIQUE (channel, ts)
    ) STRICT;
    CREATE INDEX cases_by_thread ON cases (channel, thread);
    CREATE INDEX cases_by_asker ON cases (asker, asked_at, state);
    CREATE INDEX cases_by_asker_in_order ON cases (asker);
    CREATE INDEX cases_by_state ON cases (state);
    CREATE INDEX cases_held ON cases (held_at) WHERE held_at IS NOT NULL;
    CREATE INDEX cases_due ON cases (due_at) WHERE due_at IS NOT NULL;
    CREATE INDEX cases_by_card ON cases (card) WHERE card IS NOT NULL;
    CREATE INDEX cases_waiting ON cases (waiting_key) WHERE waiting_key IS NOT NULL;
    CREATE INDEX cases_closed ON cases (closed_at) WHERE closed_at IS NOT NULL;
    CREATE INDEX cases_by_standing ON cases (standing_from) WHERE standing_from IS NOT NULL;
    CREATE INDEX cases_erasing ON cases (erasing) WHERE erasing IS NOT NULL;
    CREATE INDEX cases_paid ON cases (asked_at, cost_usd) WHERE cost_usd > 0`,
  key: ['seq'],
  json: ['body'],
  rows: (c) => [
    {
      seq: c.seq,
      id: c.id,
      channel: c.channel,
      ts: c.ts,
      thread: c.thread,
      asker: c.asker.id,
      state: c.state,
      asked_at: c.askedAt,
      held_at: c.hold?.at ?? null,
      due_at: dueAt(c),
      cost_usd: c.chargedUsd,
      card: c.hold?.card ?? null,
      waiting_key: c.state === 'held' && c.origin === 'slack' ? questionKey(c.question) : null,
      closed_at: c.erased ? null : lastChangedAt(c),
      standing_from: c.draft?.standing?.answer ?? null,
      erasing: c.erased?.unreached === null ? c.erased.seq : null,
      body: JSON.stringify(c),
    },
  ],
};

/** Finds the cases that cite a version of a document. */
const citations: Projection<Case> = {
  table: 'citations',
  version: 2,
  schema: `
    CREATE TABLE citations (sha256 TEXT NOT NULL, case_id TEXT NOT NULL, PRIMARY KEY (sha256, case_id))
      STRICT, WITHOUT ROWID`,
  key: ['sha256', 'case_id'],
  rows: (c) => {
    const cited = c.origin === 'slack' ? (c.draft?.evidence.cited ?? []) : [];
    return [...new Set(cited.map(({ sha256 }) => sha256))].map((sha256) => ({ sha256, case_id: c.id }));
  },
};

const reviews: Projection<Case> = {
  table: 'reviews',
  version: 5,
  schema: `
    CREATE TABLE reviews (
      review TEXT NOT NULL,
      case_id TEXT NOT NULL,
      cause TEXT NOT NULL,
      opened_at TEXT NOT NULL,
      open INTEGER NOT NULL,
      PRIMARY KEY (review, case_id)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX reviews_by_cause ON reviews (cause, opened_at);
    CREATE INDEX reviews_by_state ON reviews (review, open);
    CREATE INDEX reviews_open ON reviews (case_id) WHERE open = 1`,
  key: ['review', 'case_id'],
  rows: (c) =>
    c.reviews.map(({ id, cause, openedAt, closed }) => ({
      review: id,
      case_id: c.id,
      cause,
      opened_at: openedAt,
      open: closed || c.erased ? 0 : 1,
    })),
};

/** Finds decided cases by the words of their questions. A shared card counts once. */
const precedents: Projection<Case> = {
  table: 'precedents',
  version: 3,
  schema:
    'CREATE TABLE precedents (word TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (word, seq)) STRICT, WITHOUT ROWID',
  key: ['word', 'seq'],
  rows: ({ state, votes, erased, recovered, seq, question }) => {
    const decided = ['released', 'rejected', 'retracted'].includes(state) && votes.length > 0 && !recovered;
    return decided && !erased && !votes.at(-1)?.sharedWith
      ? Array.from(subjectWords(question), (word) => ({ word, seq }))
      : [];
  },
};

const standingAnswers: Projection<Case> = {
  table: 'standing_answers',
  version: 1,
  schema: `
    CREATE TABLE standing_answers (seq INTEGER PRIMARY KEY, tier TEXT NOT NULL, status TEXT NOT NULL, review_on TEXT, words TEXT NOT NULL) STRICT;
    CREATE INDEX standing_due ON standing_answers (review_on) WHERE review_on IS NOT NULL`,
  key: ['seq'],
  rows: ({ seq, standing }) => {
    if (!standing) return [];
    const { tier, wordings, text } = standing.approved ?? standing.latest;
    const words = [...wordings, text].join(' ').toLowerCase();
    return [{ seq, tier, status: statusOf(standing), review_on: inForce(standing)?.reviewOn ?? null, words }];
  },
};

/** Finds the standing answers in force: by a whole wording, written after "=", and by each word of one. */
const standingWordings: Projection<Case> = {
  table: 'standing_wordings',
  version: 1,
  schema:
    'CREATE TABLE standing_wordings (word TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (word, seq)) STRICT, WITHOUT ROWID',
  key: ['word', 'seq'],
  rows: ({ seq, standing }) => {
    const wordings = inForce(standing)?.wordings ?? [];
    const words = wordings.flatMap((wording) => [`=${questionKey(wording)}`, ...subjectWords(wording)]);
    return Array.from(new Set(words), (word) => ({ word, seq }));
  },
};

/** Every table that is derived from cases. Verification checks each of them against the events. */
export function caseTables(db: Database): ProjectedTable<Case>[] {
  return [cases, citations, reviews, precedents, standingAnswers, standingWordings].map(
    (projection) => new ProjectedTable(db, projection),
  );
}

/** Makes again each table that another release wrote. A kill part-way leaves the old ones, and it starts again. */
export function rebuildOutdated(ledger: Ledger, tables: readonly ProjectedTable<Case>[]): void {
  if (tables.every((table) => table.isCurrent())) return;
  ledger.transact(() => {
    // Asked again under the write lock: another process may have just done it.
    const outdated = tables.filter((table) => !table.isCurrent());
    for (const table of outdated) table.reset();
    for (const id of outdated.length > 0 ? ledger.caseIds() : []) {
      const c = foldWhatIsLawful(ledger, id);
      if (c) for (const table of outdated) table.apply(null, c);
    }
  });
}

/** A damaged case must not keep the home from opening. It stops at the fault, which verification then reports. */
export function foldWhatIsLawful(ledger: Pick<Ledger, 'eventsOf'>, id: string): Case | null {
  let c: Case | null = null;
  try {
    for (const event of ledger.eventsOf(id)) if (isCaseEvent(event)) c = transition(c, event);
  } catch (error) {
    if (!(error instanceof PlainError || error instanceof SyntaxError || error instanceof TypeError)) throw error;
  }
  return c;
}
