import type { Database } from 'better-sqlite3';
import type { TextState } from '../../ledger/chain.js';
import type { Problems } from '../../ledger/problems.js';
import { commitmentTo } from '../../ledger/texts.js';

export function textStates(db: Database): (hash: string) => TextState {
  const isErased = db.prepare<[string], number>('SELECT erased FROM texts WHERE hash = ?').pluck();
  return (hash) => {
    const erased = isErased.get(hash);
    if (erased === undefined) return 'missing';
    return erased ? 'erased' : 'present';
  };
}

/** Each stored text has its hash, and each erased one is empty. */
export function checkTexts(db: Database, problems: Problems): void {
  const texts = db
    .prepare<[], [string, Buffer, string | null, number]>('SELECT hash, CAST(text AS BLOB), salt, erased FROM texts')
    .raw();
  const firstUse = db
    .prepare<[string], number>('SELECT seq FROM events WHERE instr(body, ?) ORDER BY seq LIMIT 1')
    .pluck();
  let first = true;
  for (const [hash, text, salt, erased] of texts.iterate()) {
    if (erased ? text.length === 0 : commitmentTo(text, salt) === hash) continue;
    // Finding the event reads the whole chain, so it is done once.
    const seq = first ? firstUse.get(hash) : undefined;
    problems.add(`${seq ? `Event ${seq} was changed: its` : 'The stored'} text ${hash} does not match its hash.`);
    first = false;
  }
}
