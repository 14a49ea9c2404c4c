import { randomUUID } from 'node:crypto';
import type { Statement } from 'better-sqlite3';
import { PlainError } from '../domain/errors.js';
import type { CaseEvents, CaseFact, Fact, Person, RecordedEvent } from '../domain/events.js';
import type { Step } from '../domain/research.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Case, CaseState } from './case.js';
import { wantLetters } from './letters.js';
import { Outbox } from './outbox.js';
import { rowOf } from './row.js';
import { transition } from './transition.js';

/** Where terminal cases are filed. The bot neither runs nor posts them. */
export const TERMINAL = 'terminal';

/** Runs inside the writer's transaction, so it may only count or schedule work. */
type Listener = (c: Case, event: RecordedEvent<keyof CaseEvents>) => void;

/** The only writer of cases. A state change, its event and its outbox rows commit together. */
export class CaseStore {
  readonly outbox: Outbox;
  private readonly listeners: Listener[] = [];
  private readonly statements = new Map<string, Statement>();

  constructor(readonly ledger: Ledger) {
    this.outbox = new Outbox(ledger);
  }

  onRecorded(listener: Listener): void {
    this.listeners.push(listener);
  }

  /** Opens a case for the message, or returns the one that it already has. */
  open(asker: Person, asked: CaseEvents['case.asked']): Case {
    return this.ledger.transact(
      () =>
        this.forMessage(asked.channel, asked.ts) ??
        this.apply(randomUUID(), null, { type: 'case.asked', data: asked }, asker),
    );
  }

  record(id: string, fact: CaseFact, actor: Person | null = null): Case {
    return this.ledger.transact(() => this.apply(id, this.get(id), fact, actor));
  }

  /** Records a step of a run, which changes no state and so need not wait for the disk. */
  note(id: string, fact: Fact<'model.called' | 'tool.called'>): Case {
    return this.ledger.transactWithoutSync(() => this.apply(id, this.get(id), fact, null));
  }

  find(id: string): Case | null {
    return this.where('id = ?', id)[0] ?? null;
  }

  get(id: string): Case {
    const found = this.find(id);
    if (!found) throw new PlainError(`There is no case ${id}.`);
    return found;
  }

  forMessage(channel: string, ts: string): Case | null {
    return this.where('channel = ? AND ts = ?', channel, ts)[0] ?? null;
  }

  /** In the order that they were received. */
  inThread(channel: string, thread: string): Case[] {
    return this.where('channel = ? AND thread = ? ORDER BY rowid', channel, thread);
  }

  /** Slack cases, oldest first. */
  inState(state: CaseState): Case[] {
    return this.where('state = ? AND channel != ? ORDER BY asked_at', state, TERMINAL);
  }

  /** Newest first. */
  askedBy(user: string, limit: number): Case[] {
    return this.where('asker = ? ORDER BY asked_at DESC LIMIT ?', user, limit);
  }

  /** The steps of the case's latest run, in full. */
  stepsOf(id: string): Step[] {
    const events = this.ledger.eventsOf(id);
    const run = events.slice(events.findLastIndex(({ type }) => type === 'case.started'));
    return run.flatMap((event) => (event.type === 'tool.called' ? [event.data] : []));
  }

  /** The clause is SQL written in the source; values go in as parameters. */
  where(clause: string, ...parameters: unknown[]): Case[] {
    const rows = this.query<{ body: string }>(`SELECT body FROM cases WHERE ${clause}`, ...parameters);
    return rows.map(({ body }): Case => JSON.parse(body));
  }

  query<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.prepared(sql).all(...parameters) as Row[];
  }

  /** How far a background job has got. */
  bookmark(name: string): string | null {
    return this.query<{ value: string }>('SELECT value FROM bookmarks WHERE name = ?', name)[0]?.value ?? null;
  }

  setBookmark(name: string, value: string): void {
    this.ledger.transact(() => this.prepared('INSERT OR REPLACE INTO bookmarks VALUES (?, ?)').run(name, value));
  }

  private apply(id: string, before: Case | null, fact: CaseFact, actor: Person | null): Case {
    const event = this.ledger.append<keyof CaseEvents>({ ...fact, case: id, actor });
    const after = transition(before, event);
    this.write(before, after);
    if (after.origin === 'slack') {
      this.index(after, event);
      wantLetters(this.outbox, after, event);
    }
    for (const listener of this.listeners) listener(after, event);
    return after;
  }

  /** SQLite rewrites an index whenever its column is named, so a step that changes none of them names none. */
  private write(before: Case | null, after: Case): void {
    const row = rowOf(after);
    if (before?.state === 'running' && after.state === 'running') {
      this.prepared('UPDATE cases SET cost_usd = @cost_usd, body = @body WHERE id = @id').run(row);
      return;
    }
    this.prepared(`
      INSERT INTO cases (id, channel, ts, thread, asker, state, asked_at, held_at, due_at, cost_usd, body)
      VALUES (@id, @channel, @ts, @thread, @asker, @state, @asked_at, @held_at, @due_at, @cost_usd, @body)
      ON CONFLICT (id) DO UPDATE SET state = @state, held_at = @held_at, due_at = @due_at, cost_usd = @cost_usd,
        body = @body`).run(row);
  }

  /** Keeps the tables that find a case by its sources, its reviews and its words. */
  private index(c: Case, fact: CaseFact): void {
    if (fact.type === 'draft.checked' || fact.type === 'draft.edited') {
      const cite = this.prepared('INSERT OR IGNORE INTO citations VALUES (?, ?)');
      for (const { sha256 } of fact.data.evidence.cited) cite.run(sha256, c.id);
    } else if (fact.type === 'review.opened' || fact.type === 'review.closed') {
      const open = Number(fact.type === 'review.opened');
      this.prepared('INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)').run(fact.data.review, c.id, open);
    } else if (c.hold && (fact.type === 'case.released' || fact.type === 'case.rejected')) {
      this.prepared('INSERT INTO precedents VALUES (?, ?)').run(c.question, c.id);
    }
  }

  private prepared(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.ledger.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
