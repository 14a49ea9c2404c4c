import { createHmac } from 'node:crypto';
import type { Database, Statement } from 'better-sqlite3';
import { sha256 } from '../domain/hash.js';
import { jsonOf, newSalt, Reference } from './body.js';
import type { TextPlacer } from './free-text.js';

/** A shorter text that is never erased costs less than a reference to it. */
export const SHORTEST_SHARED = 160;

/** The name of a stored text. Without its salt, which is erased with the text, it confirms no guess. */
export function commitmentTo(text: string | Uint8Array, salt: string | null): string {
  return salt === null ? sha256(text) : createHmac('sha256', salt).update(text).digest('hex');
}

/** Stores the texts of new events: a case's own once for that case, and those that belong to no one once for all. */
export class TextWriter {
  readonly #find: Statement<[{ caseId: string; text: string }], string>;
  readonly #has: Statement<[string]>;
  readonly #insert: Statement<[string, string, string | null, string | null]>;

  constructor(db: Database) {
    this.#find = db
      .prepare<[{ caseId: string; text: string }], string>(
        `SELECT hash FROM texts INDEXED BY texts_by_case
         WHERE case_id = :caseId AND octet_length(text) = octet_length(:text) AND text = :text`,
      )
      .pluck();
    this.#has = db.prepare('SELECT 1 FROM texts WHERE hash = ?');
    this.#insert = db.prepare('INSERT OR IGNORE INTO texts (hash, text, salt, case_id) VALUES (?, ?, ?, ?)');
  }

  /** Places each text of one event, and adds it to `stored` by its hash. Call it inside the event's transaction. */
  placer(caseId: string | null, stored: Map<string, string>): TextPlacer {
    const store = (kind: Reference['kind'], text: string, hash: string): Reference => {
      stored.set(hash, text);
      return new Reference(kind, hash);
    };
    return (value, marks) => {
      if (marks.includes('shared')) {
        const text = String(value).toWellFormed();
        return text.length < SHORTEST_SHARED ? text : store('$text', text, this.#add(text, null, null));
      }
      const bulky = marks.includes('bulky');
      const text = bulky ? String(value).toWellFormed() : jsonOf(value);
      const known = caseId === null ? undefined : this.#find.get({ caseId, text });
      return store(bulky ? '$text' : '$value', text, known ?? this.#add(text, newSalt(), caseId));
    };
  }

  #add(text: string, salt: string | null, caseId: string | null): string {
    const hash = commitmentTo(text, salt);
    // A prompt is the same in most calls, and is long.
    if (salt !== null || !this.#has.get(hash)) this.#insert.run(hash, text, salt, caseId);
    return hash;
  }
}
