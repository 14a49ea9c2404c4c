import type { Database, Statement } from 'better-sqlite3';
import canonicalize from 'canonicalize';

export type Row = Record<string, string | number | null>;

/** A table whose rows follow from some state, which follows from the events. It can be dropped and made again. */
export interface Projection<State> {
  table: string;
  /** Raise it whenever `schema` or the result of `rows` changes. The table is then rebuilt when a home is opened. */
  version: number;
  schema: string;
  /** The columns that identify a row. */
  key: readonly string[];
  /** Columns that hold JSON, in which the order of keys means nothing. */
  json?: readonly string[];
  rows(state: State): Row[];
}

const VERSIONS = 'CREATE TABLE IF NOT EXISTS projections (name TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT';

/** Keeps one projection's table, and compares it with what it should hold. Write only inside a transaction. */
export class ProjectedTable<State> {
  private readonly statements = new Map<string, Statement>();
  private readonly byKey: string;
  private comparing: Statement | undefined;

  constructor(
    private readonly db: Database,
    readonly projection: Projection<State>,
  ) {
    this.byKey = projection.key.map((column) => `${column} = @${column}`).join(' AND ');
  }

  /** False if another release wrote the table, or it is gone. */
  isCurrent(): boolean {
    const { table, version } = this.projection;
    const exists = this.prepared('SELECT 1 FROM sqlite_schema WHERE name = ?');
    if (!exists.get('projections') || !exists.get(table)) return false;
    return this.prepared('SELECT version FROM projections WHERE name = ?').pluck().get(table) === version;
  }

  /** Leaves the table empty, in its current shape. */
  reset(): void {
    const { table, schema, version } = this.projection;
    this.db.exec(`DROP TABLE IF EXISTS ${table}; ${schema}; ${VERSIONS}`);
    this.prepared('REPLACE INTO projections VALUES (?, ?)').run(table, version);
  }

  /** Writes only what differs, since SQLite rewrites an index whenever one of its columns is named. */
  apply(before: State | null, after: State): void {
    const { table } = this.projection;
    const old = new Map((before ? this.projection.rows(before) : []).map((row) => [this.keyOf(row), row]));
    for (const row of this.projection.rows(after)) {
      const previous = old.get(this.keyOf(row));
      old.delete(this.keyOf(row));
      const columns = Object.keys(row).filter((column) => row[column] !== previous?.[column]);
      if (!previous) {
        this.prepared(`INSERT INTO ${table} (${columns}) VALUES (${columns.map((name) => `@${name}`)})`).run(row);
      } else if (columns.length > 0) {
        this.prepared(`UPDATE ${table} SET ${columns.map((name) => `${name} = @${name}`)} WHERE ${this.byKey}`).run(
          row,
        );
      }
    }
    for (const row of old.values()) this.prepared(`DELETE FROM ${table} WHERE ${this.byKey}`).run(row);
  }

  /** The columns in which the stored row differs from this one, or null if it is missing. */
  compare(row: Row): string[] | null {
    const { table, json = [] } = this.projection;
    const columns = Object.keys(row);
    this.comparing ??= this.db.prepare(`SELECT ${columns} FROM ${table} WHERE ${this.byKey}`);
    const stored = this.comparing.get(row) as Row | undefined;
    if (!stored) return null;
    return columns.filter(
      (column) => stored[column] !== row[column] && !(json.includes(column) && isSameJson(stored[column], row[column])),
    );
  }

  count(): number {
    return Number(this.prepared(`SELECT count(*) FROM ${this.projection.table}`).pluck().get());
  }

  private keyOf(row: Row): string {
    return this.projection.key.map((column) => row[column]).join('\n');
  }

  private prepared(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

function isSameJson(a: unknown, b: unknown): boolean {
  try {
    return canonicalize(JSON.parse(String(a))) === canonicalize(JSON.parse(String(b)));
  } catch {
    return false;
  }
}
