import type { Database, Statement } from 'better-sqlite3';
import { PlainError } from '../domain/errors.js';
import type { EventType, RecordedEvent } from '../domain/events.js';
import { decodeEvent } from './body.js';
import type { Link } from './chain.js';
import type { Header, Stretch } from './header.js';
import { caseTagOf, EMPTY_HEAD, type Head, headerText, WHOLE_CHAIN } from './header.js';

interface BodyRow {
  seq: number;
  at: string;
  type: string;
  body: string;
}

type LinkRow = [number, string, string, string | null, string, string, string, Buffer];

export interface StoredLink extends Link {
  caseId: string | null;
  body: Buffer;
}

const SELECT = 'SELECT seq, at, type, body FROM events';

/** The reading half of the ledger, which also serves a read-only snapshot. */
export class EventReader {
  readonly #ofCase: Statement<[string], BodyRow>;
  readonly #ofCaseByType: Statement<[string, string], BodyRow>;
  readonly #after: Statement<[string, number], BodyRow>;
  readonly #latest: Statement<[string], BodyRow>;
  readonly #latestSeq: Statement<[string], number | null>;
  readonly #head: Statement<[], Head>;
  readonly #text: Statement<[string], string | null>;
  readonly #erased: Statement<[string]>;

  constructor(readonly db: Database) {
    this.#ofCase = db.prepare(`${SELECT} WHERE case_id = ? ORDER BY seq`);
    this.#ofCaseByType = db.prepare(
      `${SELECT} INDEXED BY events_by_case WHERE case_id = ? AND type IN (SELECT value FROM json_each(?)) ORDER BY seq`,
    );
    // Left to itself, the planner may walk the whole chain to avoid a sort.
    this.#after = db.prepare(
      `${SELECT} INDEXED BY events_by_type WHERE type IN (SELECT value FROM json_each(?)) AND seq > ? ORDER BY seq`,
    );
    this.#latest = db.prepare(`${SELECT} WHERE type = ? ORDER BY seq DESC LIMIT 1`);
    this.#latestSeq = db.prepare<[string], number | null>('SELECT max(seq) FROM events WHERE type = ?').pluck();
    this.#head = db.prepare('SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1');
    this.#text = db
      .prepare<[string], string | null>('SELECT iif(erased, NULL, text) FROM texts WHERE hash = ?')
      .pluck();
    this.#erased = db.prepare("SELECT 1 FROM events WHERE case_id = ? AND type = 'case.erased'");
  }

  eventsOf<T extends EventType = EventType>(caseId: string, types?: readonly T[]): RecordedEvent<T>[] {
    const rows = types ? this.#ofCaseByType.all(caseId, JSON.stringify(types)) : this.#ofCase.all(caseId);
    return this.#decode(rows) as RecordedEvent<T>[];
  }

  caseIds(): string[] {
    const sql = "SELECT case_id FROM events WHERE type = 'case.asked' AND case_id IS NOT NULL GROUP BY case_id";
    return this.db.prepare<[], string>(`${sql} ORDER BY min(seq)`).pluck().all();
  }

  eventsAfter<T extends EventType>(seq: number, types: readonly T[]): RecordedEvent<T>[] {
    return this.#decode(this.#after.all(JSON.stringify(types), seq)) as RecordedEvent<T>[];
  }

  latest<T extends EventType>(type: T): RecordedEvent<T> | null {
    return (this.#decode(this.#latest.all(type))[0] as RecordedEvent<T> | undefined) ?? null;
  }

  /** The number of the latest event of any of these types; 0 if there is none. */
  latestSeq(...types: EventType[]): number {
    return Math.max(...types.map((type) => this.#latestSeq.get(type) ?? 0));
  }

  head(): Head {
    return this.#head.get() ?? { ...EMPTY_HEAD };
  }

  hashAt(seq: number): string | null {
    return this.db.prepare<[number], string>('SELECT hash FROM events WHERE seq = ?').pluck().get(seq) ?? null;
  }

  /** The cases that have events after this one, and how many other events there are of each type. */
  summariseAfter(seq: number): { caseIds: string[]; others: Record<string, number> } {
    const cases = 'SELECT case_id FROM events WHERE seq > ? AND case_id IS NOT NULL GROUP BY case_id ORDER BY min(seq)';
    const others = 'SELECT type, count(*) FROM events WHERE seq > ? AND case_id IS NULL GROUP BY type';
    return {
      caseIds: this.db.prepare<[number], string>(cases).pluck().all(seq),
      others: Object.fromEntries(this.db.prepare<[number], [string, number]>(others).raw().all(seq)),
    };
  }

  lastEventAt(): string | null {
    return this.db.prepare<[], string>('SELECT at FROM events ORDER BY seq DESC LIMIT 1').pluck().get() ?? null;
  }

  isErased(caseId: string): boolean {
    return this.#erased.get(caseId) !== undefined;
  }

  text(hash: string): string | null {
    const text = this.#text.get(hash);
    if (text === undefined) throw new PlainError(`The ledger is damaged: the stored text ${hash} is missing.`);
    return text;
  }

  /** The chain as it is stored, one row at a time. */
  *links({ after, until }: Stretch = WHOLE_CHAIN): Generator<StoredLink> {
    const rows = this.db
      .prepare<[number, number], LinkRow>(
        'SELECT seq, at, type, case_id, body_hash, prev, hash, CAST(body AS BLOB) FROM events WHERE seq > ? AND seq <= ? ORDER BY seq',
      )
      .raw();
    for (const [seq, at, type, caseId, bodyHash, prev, hash, body] of rows.iterate(
      after.seq === 0 ? Number.MIN_SAFE_INTEGER : after.seq,
      until,
    )) {
      const header = { seq, at, type, caseTag: caseTagOf(caseId), bodyHash, prev };
      yield { header, headerText: headerText(header), hash, caseId, body };
    }
  }

  /** The events that name a case, without their hashes. A delivery changes no case, so its body is left unread. */
  *caseEvents({
    after,
    until,
  }: Stretch): Generator<{ header: Pick<Header, 'seq' | 'at' | 'type'>; id: string; body: string }> {
    const rows = this.db
      .prepare<[number, number], [number, string, string, string, string]>(
        `SELECT seq, at, type, case_id, iif(type = 'message.delivered', '', body) FROM events NOT INDEXED
         WHERE seq > ? AND seq <= ? AND case_id IS NOT NULL ORDER BY seq`,
      )
      .raw();
    for (const [seq, at, type, id, body] of rows.iterate(after.seq, until))
      yield { header: { seq, at, type }, id, body };
  }

  #decode(rows: BodyRow[]): RecordedEvent[] {
    // Each model call of a case names the texts of the one before.
    const texts = new Map<string, string | null>();
    const textOf = (hash: string): string | null => {
      const text = texts.get(hash) ?? this.text(hash);
      texts.set(hash, text);
      return text;
    };
    return rows.map((row) => decodeEvent(row, row.body, textOf));
  }
}
