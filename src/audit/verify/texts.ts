import type { Database, Statement } from 'better-sqlite3';
import { PlainError } from '../../domain/errors.js';
import type { TextState } from '../../ledger/chain.js';
import type { Problems } from '../../ledger/problems.js';
import { commitmentTo } from '../../ledger/texts.js';

type Row = [id: number, hash: string, erased: number, text: string | Buffer, salt: string | null];

const READ_AHEAD = 512;
const REMEMBERED = 16_384;

/**
 * Gives what is made of each stored text that the chain names. Texts are stored in the order in which it first names
 * them, so they are read ahead in runs, which costs a third of looking each one up.
 */
class TextReader<Value> {
  readonly #idOf: Statement<[string], number>;
  readonly #run: Statement<[number, number], Row>;
  #recent = new Map<string, Value>();
  #older = new Map<string, Value>();
  /** The id of the last text that was read ahead. */
  #reached: number | null;

  constructor(
    db: Database,
    as: 'text' | 'CAST(text AS BLOB)',
    private readonly read: (row: Row, isFirstTime: boolean) => Value,
    fromStart: boolean,
  ) {
    this.#idOf = db.prepare<[string], number>('SELECT id FROM texts WHERE hash = ?').pluck();
    this.#run = db
      .prepare<[number, number], Row>(
        `SELECT id, hash, erased, ${as}, salt FROM texts WHERE id >= ? ORDER BY id LIMIT ?`,
      )
      .raw();
    this.#reached = fromStart ? Number.MIN_SAFE_INTEGER : null;
  }

  get(hash: string): Value | undefined {
    const known = this.#recent.get(hash);
    if (known !== undefined) return known;
    const value = this.#older.has(hash) ? this.#older.get(hash) : this.#fetch(hash);
    if (value !== undefined) this.#remember(hash, value);
    return value;
  }

  /** Reads those that the chain never named. */
  finish(): void {
    while (this.#readAhead());
  }

  #fetch(hash: string): Value | undefined {
    const id = this.#idOf.get(hash);
    if (id === undefined) return undefined;
    if (this.#reached !== null) while (this.#reached < id && this.#readAhead());
    const [row] = this.#recent.has(hash) ? [] : this.#run.all(id, 1);
    return row ? this.read(row, this.#reached === null) : this.#recent.get(hash);
  }

  #readAhead(): boolean {
    const rows = this.#reached === null ? [] : this.#run.all(this.#reached + 1, READ_AHEAD);
    for (const row of rows) this.#remember(row[1], this.read(row, true));
    this.#reached = rows.at(-1)?.[0] ?? this.#reached;
    return rows.length > 0;
  }

  #remember(hash: string, value: Value): void {
    if (this.#recent.size >= REMEMBERED) [this.#older, this.#recent] = [this.#recent, new Map()];
    this.#recent.set(hash, value);
  }
}

/** Says what became of each text, and reports any that does not have its hash. `finish` checks the rest of the table. */
export function checkingTexts(
  db: Database,
  problems: Problems,
  isWhole: boolean,
): { stateOf(hash: string): TextState; finish(): void } {
  const firstUse = db
    .prepare<[string], number>('SELECT seq FROM events WHERE instr(body, ?) ORDER BY seq LIMIT 1')
    .pluck();
  const changed = new Set<string>();
  const texts = new TextReader<TextState>(
    db,
    'CAST(text AS BLOB)',
    ([, hash, erased, text, salt], isFirstTime) => {
      if (isFirstTime && (erased ? text.length > 0 : commitmentTo(text, salt) !== hash)) changed.add(hash);
      return erased ? 'erased' : 'present';
    },
    isWhole,
  );
  return {
    stateOf: (hash) => texts.get(hash) ?? 'missing',
    finish() {
      texts.finish();
      for (const [index, hash] of [...changed].entries()) {
        // Finding the event reads the whole chain, so it is done once.
        const seq = index === 0 ? firstUse.get(hash) : undefined;
        problems.add(`${seq ? `Event ${seq} was changed: its` : 'The stored'} text ${hash} does not match its hash.`);
      }
    },
  };
}

/** The same as the ledger's own `text`. Most texts are prompts that no case is folded from, so none is read ahead. */
export function rememberingTexts(db: Database): (hash: string) => string | null {
  const texts = new TextReader(db, 'text', ([, , erased, text]) => (erased ? null : String(text)), false);
  return (hash) => {
    const text = texts.get(hash);
    if (text === undefined) throw new PlainError(`The ledger is damaged: the stored text ${hash} is missing.`);
    return text;
  };
}
