import Sqlite from 'better-sqlite3';
import { messageOf } from '../../domain/errors.js';
import { ChainCheck } from '../../ledger/chain.js';
import type { Stretch } from '../../ledger/header.js';
import { WHOLE_CHAIN } from '../../ledger/header.js';
import type { Ledger } from '../../ledger/ledger.js';
import { Problems } from '../../ledger/problems.js';
import type { EventReader } from '../../ledger/reader.js';
import { CaseCheck } from './case-check.js';
import { checkCatalogue, DerivedTableCheck, quotationCheck } from './derived-tables.js';
import { Recent, TextCheck } from './texts.js';
import { type Trust, type Verification, verification } from './verification.js';

/** Before a start, this many of the latest events are verified at least, and at most. */
const RECENT_EVENTS = { least: 5000, most: 15_000 };

/** Checks the chain, its checkpoints and its texts, and that each derived table holds exactly what the events give. */
export function verifyLedger(snapshot: EventReader, trust: Trust, stretch: Stretch = WHOLE_CHAIN): Verification {
  return joinHalves(verifyChain(snapshot, trust, stretch), verifyCases(snapshot, stretch));
}

/** What follows from a broken chain means little, so its faults come first. */
export function joinHalves(chain: Verification, inCases: readonly string[]): Verification {
  return verification(chain.events, [...new Set([...chain.problems, ...inCases])]);
}

/** The latest events, back to the first of the oldest case that is still open. Null if that is all of them. */
export function recentStretch(ledger: Ledger, oldestOpen = Number.POSITIVE_INFINITY): Stretch | null {
  const { seq: head } = ledger.head();

  const seq = Math.max(0, head - RECENT_EVENTS.most, Math.min(oldestOpen - 1, head - RECENT_EVENTS.least));
  return seq === 0 ? null : { after: { seq, hash: ledger.hashAt(seq) ?? '' }, until: WHOLE_CHAIN.until };
}

/** The half of verifying that is hashes. */
export function verifyChain(snapshot: EventReader, trust: Trust, stretch: Stretch = WHOLE_CHAIN): Verification {
  const others = new Problems();
  const texts = new TextCheck(snapshot.db, stretch === WHOLE_CHAIN);
  const chain = new ChainCheck(trust.checkpoints ?? [], texts.stateOf, { after: stretch.after });
  unlessDamaged(others, () => {
    for (const link of snapshot.links(stretch)) chain.add(link);
    for (const { seq } of snapshot.eventsAfter(stretch.until, ['case.erased'])) {
      for (const link of snapshot.links({ after: { seq: seq - 1, hash: '' }, until: seq })) chain.addLaterErasure(link);
    }
    texts.finish(others);
  });
  if (trust.publicKey && chain.lastCheckpoint?.publicKey !== trust.publicKey) {
    others.add('The ledger has no checkpoint, or its newest was not signed with the given key.');
  }
  return verification(chain.events, [...chain.problems(), ...others.list()]);
}

/** The half that is meaning: each case that began in the stretch is lawful, and the tables follow from it. */
export function verifyCases(snapshot: EventReader, stretch: Stretch = WHOLE_CHAIN): string[] {
  const isWhole = stretch === WHOLE_CHAIN;
  const tables = new Problems();
  const derived = new DerivedTableCheck(snapshot.db, tables);
  const [texts, lookUp] = [new Recent<string | null>(), (hash: string) => snapshot.text(hash)];
  const cases = new CaseCheck(
    (hash) => texts.get(hash, lookUp),
    (c) => derived.add(c),
    !isWhole,
  );
  const spanOf = snapshot.db
    .prepare<[string], [number, number]>('SELECT min(seq), max(seq) FROM events WHERE case_id = ?')
    .raw();
  const checkQuotations = quotationCheck(snapshot.db, tables);
  const spans = new Map<string, [number, number]>();
  unlessDamaged(tables, () => {
    for (const { header, id, body } of snapshot.caseEvents(stretch)) {
      const [first, last] = spans.get(id) ?? spanOf.get(id) ?? [0, 0];
      if (last > header.seq) spans.set(id, [first, last]);
      else spans.delete(id);
      if (isWhole || first > stretch.after.seq) cases.add(header, body, { id, last });
      checkQuotations(header.seq, body);
    }
    if (isWhole && cases.problems.list().length === 0) derived.finish();
    if (isWhole) checkCatalogue(snapshot, tables);
  });
  return [...cases.problems.list(), ...tables.list()];
}

function unlessDamaged(problems: Problems, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (error instanceof Sqlite.SqliteError && !/^SQLITE_(?:CORRUPT|ERROR)/.test(error.code)) throw error;
    // A record that cannot be read has failed verification. Thrown, it would stop the check and not the bot.
    const what = error instanceof Sqlite.SqliteError ? 'The database file is damaged' : 'The record cannot be read';
    problems.add(`${what}: ${messageOf(error).replace(/\.$/, '')}.`);
  }
}
