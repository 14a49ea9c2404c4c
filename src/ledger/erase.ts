import type { Database } from 'better-sqlite3';
import { PlainError } from '../domain/errors.js';
import type { EventData, Person, RecordedEvent } from '../domain/events.js';
import { ERASED, type Mark } from '../domain/fields.js';
import { sha256 } from '../domain/hash.js';
import { decodeEvent, encodeRedactedBody, isFormat1, isRedacted, Reference, referencesIn } from './body.js';
import { replaceText } from './free-text.js';
import type { Ledger } from './ledger.js';
import { SHORTEST_SHARED } from './texts.js';

/** How much of an event's free text is to go. */
export type Extent = 'all' | 'quoting';

export interface StoredEvent {
  seq: number;
  at: string;
  type: string;
  caseId: string | null;
  bodyHash: string;
  body: string;
}

type Reader = Pick<Ledger, 'db' | 'text'>;

const SELECT = 'SELECT seq, at, type, case_id AS caseId, body_hash AS bodyHash, body FROM events';

export function storedEventsOf(db: Database, caseId: string): StoredEvent[] {
  return db.prepare<[string], StoredEvent>(`${SELECT} WHERE case_id = ? ORDER BY seq`).all(caseId);
}

/** The events of other cases, or of none, that repeat this case's words. */
export function eventsQuoting(db: Database, caseId: string): StoredEvent[] {
  return db
    .prepare<[{ caseId: string }], StoredEvent>(
      `${SELECT} WHERE seq IN (SELECT seq FROM quotations WHERE quoted = :caseId) AND case_id IS NOT :caseId`,
    )
    .all({ caseId });
}

/**
 * Takes a case's text out of the chain's tables, with whatever quotes it, and records that. Returns the other cases
 * that lost text. The tables that are derived from the events are the caller's to bring up to date.
 */
export function eraseText(
  ledger: Ledger,
  caseId: string,
  { actor, ...grounds }: Pick<EventData['case.erased'], 'cause' | 'officers'> & { actor: Person | null },
): { event: RecordedEvent<'case.erased'>; others: string[] } {
  const { db } = ledger;
  return ledger.transact(() => {
    const affected = eventsToErase(db, caseId);
    const texts = textsWithin(ledger, affected);
    const redacted = redactedBodies(ledger, affected, ERASED);
    const lost = [...affected.keys()].filter(
      (event) => redacted.has(event) || hashesIn(event.body).some((hash) => texts.has(hash)),
    );
    const elsewhere = lost.filter((event) => event.caseId !== caseId);
    const data = {
      ...grounds,
      quotedIn: elsewhere.map(({ seq }) => seq).sort((a, b) => a - b),
      redacted: Object.fromEntries(Array.from(redacted, ([{ seq }, body]) => [seq, sha256(body)])),
    };
    const event = ledger.append({ type: 'case.erased', case: caseId, actor, data });

    const blank = db.prepare("UPDATE texts SET text = '', salt = NULL, case_id = NULL, erased = 1 WHERE hash = ?");
    for (const hash of texts) blank.run(hash);
    for (const [stored, body] of redacted) replaceBody(db, stored, body);
    return { event, others: [...new Set(elsewhere.flatMap((other) => other.caseId ?? []))] };
  });
}

/**
 * The case's events, and those that quote it. Once a model has been shown a case, whatever that model wrote for the
 * follow-up may repeat it. The follow-up's own question, draft and votes stay.
 */
function eventsToErase(db: Database, caseId: string): Map<StoredEvent, Extent> {
  const quoting = eventsQuoting(db, caseId);
  const direct = new Set(quoting.map(({ seq }) => seq));
  const followUps = new Set(quoting.flatMap((event) => event.caseId ?? []));
  const cases = [caseId, ...followUps];
  const events = [...cases.flatMap((id) => storedEventsOf(db, id)), ...quoting.filter((event) => !event.caseId)];
  const extentIn = (event: StoredEvent): Extent =>
    event.caseId === caseId || direct.has(event.seq) ? 'all' : 'quoting';
  return new Map(events.map((event) => [event, extentIn(event)]));
}

function isWithin(extent: Extent, marks: readonly Mark[]): boolean {
  if (marks.includes('shared')) return false;
  return extent === 'all' || marks.includes('quoting');
}

/** The stored texts that these events of format 2 name within their extents, and nowhere else. */
export function textsWithin(reader: Reader, events: ReadonlyMap<StoredEvent, Extent>): Set<string> {
  const [within, beyond] = [new Set<string>(), new Set<string>()];
  for (const [stored, extent] of events) {
    if (isFormat1(stored.body)) continue;
    // Each text is read as its own hash, which shows the field that it fills.
    const kinds = new Map(referencesIn(Buffer.from(stored.body)).map(({ hash, kind }) => [hash, kind]));
    const event = decodeEvent(stored, stored.body, (hash) => (kinds.get(hash) === '$text' ? hash : `"${hash}"`));
    replaceText(event, (hash, marks) => {
      if (typeof hash === 'string' && kinds.has(hash)) (isWithin(extent, marks) ? within : beyond).add(hash);
    });
  }
  return new Set([...within].filter((hash) => !beyond.has(hash) && reader.text(hash) !== null));
}

/** For each of these events of format 1 that has text within its extent, a body with the placeholder instead. */
export function redactedBodies(
  reader: Reader,
  events: ReadonlyMap<StoredEvent, Extent>,
  placeholder: string,
): Map<StoredEvent, string> {
  const bodies = new Map<StoredEvent, string>();
  for (const [stored, extent] of events) {
    if (!isFormat1(stored.body)) continue;
    let removed = 0;
    const event = decodeEvent(stored, stored.body, (hash) => reader.text(hash));
    const body = encodeRedactedBody(event, (text, marks) => {
      if (marks.includes('shared') && String(text).length >= SHORTEST_SHARED) {
        return new Reference('$text', sha256(String(text)));
      }
      if (!isWithin(extent, marks)) return text;
      if (text !== ERASED) removed++;
      return placeholder;
    });
    if (removed > 0) bodies.set(stored, body);
  }
  return bodies;
}

function replaceBody(db: Database, { seq, body: old, bodyHash }: StoredEvent, body: string): void {
  // The erasure vouches for the new body, so it must not be made from one that was tampered with.
  if (!isRedacted(old) && sha256(old) !== bodyHash) {
    throw new PlainError(
      `Event ${seq} does not match its hash, so nothing was erased. Run “countersign audit verify”.`,
    );
  }
  db.prepare('UPDATE events SET body = ? WHERE seq = ?').run(body, seq);
  const release = db.prepare(
    'DELETE FROM format_1_uses WHERE seq = ? AND text_id = (SELECT id FROM texts WHERE hash = ?)',
  );
  const drop = db.prepare(
    'DELETE FROM texts WHERE hash = ? AND NOT EXISTS (SELECT 1 FROM format_1_uses WHERE text_id = texts.id)',
  );
  for (const hash of hashesIn(old).filter((named) => !body.includes(named))) {
    release.run(seq, hash);
    drop.run(hash);
  }
}

function hashesIn(body: string): string[] {
  return referencesIn(Buffer.from(body)).map(({ hash }) => hash);
}
