import type { Database, Statement } from 'better-sqlite3';
import type { TextState } from '../../ledger/chain.js';
import type { Problems } from '../../ledger/problems.js';
import { commitmentTo } from '../../ledger/texts.js';

type Row = [id: number, hash: string, erased: number, text: Buffer, salt: string | null];

const COLUMNS = 'id, hash, erased, CAST(text AS BLOB), salt';
const READ_AHEAD = 512;
const REMEMBERED = 16_384;

/** The latest values by their hashes, and those that keep being asked for, such as a prompt's. */
export class Recent<Value> {
  #newer = new Map<string, Value>();
  #older = new Map<string, Value>();

  get(hash: string, lookUp: (hash: string) => Value): Value {
    const known = this.#newer.get(hash);
    return known === undefined ? this.set(hash, this.#older.get(hash) ?? lookUp(hash)) : known;
  }

  set(hash: string, value: Value): Value {
    if (this.#newer.size >= REMEMBERED) [this.#older, this.#newer] = [this.#newer, new Map()];
    this.#newer.set(hash, value);
    return value;
  }
}

/**
 * Says what became of each text that the chain names, and checks that it has its hash. Texts are stored in the order
 * in which the chain first names them, so for a whole chain they are read ahead, which is quicker than looking each up.
 */
export class TextCheck {
  readonly #states = new Recent<TextState>();
  readonly #changed = new Set<string>();
  readonly #one: Statement<[string], Row>;
  readonly #next: Statement<[number], Row>;
  #readUntil = Number.MIN_SAFE_INTEGER;

  constructor(
    private readonly db: Database,
    private readonly isWhole: boolean,
  ) {
    this.#one = db.prepare<[string], Row>(`SELECT ${COLUMNS} FROM texts WHERE hash = ?`).raw();
    this.#next = db
      .prepare<[number], Row>(`SELECT ${COLUMNS} FROM texts WHERE id > ? ORDER BY id LIMIT ${READ_AHEAD}`)
      .raw();
  }

  readonly stateOf = (hash: string): TextState => this.#states.get(hash, this.#lookUp);

  /** Checks any that the chain never named too. */
  finish(problems: Problems): void {
    while (this.isWhole && this.#readAhead());
    const firstUse = this.db.prepare<[string], number>(
      'SELECT seq FROM events WHERE instr(body, ?) ORDER BY seq LIMIT 1',
    );
    for (const [index, hash] of [...this.#changed].entries()) {
      // Finding the event reads the whole chain, so it is done once.
      const seq = index === 0 ? firstUse.pluck().get(hash) : undefined;
      problems.add(`${seq ? `Event ${seq} was changed: its` : 'The stored'} text ${hash} does not match its hash.`);
    }
  }

  readonly #lookUp = (hash: string): TextState => {
    const row = this.#one.get(hash);
    if (!row) return 'missing';
    if (!this.isWhole) return this.#check(row);
    while (this.#readUntil < row[0] && this.#readAhead());
    return row[2] ? 'erased' : 'present';
  };

  #readAhead(): boolean {
    const rows = this.#next.all(this.#readUntil);
    for (const row of rows) this.#states.set(row[1], this.#check(row));
    this.#readUntil = rows.at(-1)?.[0] ?? this.#readUntil;
    return rows.length > 0;
  }

  #check([, hash, erased, text, salt]: Row): TextState {
    if (erased ? text.length > 0 : commitmentTo(text, salt) !== hash) this.#changed.add(hash);
    return erased ? 'erased' : 'present';
  }
}
