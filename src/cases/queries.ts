import type { Statement } from 'better-sqlite3';
import { PlainError } from '../domain/errors.js';
import type { Step } from '../domain/research.js';
import type { Ledger } from '../ledger/ledger.js';
import { type Case, type CaseState, TERMINAL } from './case.js';

/** A queued case, without the bulk that the work queue does not need. */
export interface QueuedCase {
  id: string;
  asker: string;
  conversation: string;
  continues: string | null;
  attempts: number;
}

/** Every way of finding cases. No other file holds SQL about them. Lists leave out terminal cases unless they say. */
export class CaseQueries {
  private readonly statements = new Map<string, Statement>();

  constructor(readonly ledger: Ledger) {}

  find(id: string): Case | null {
    return this.where('id = ?', id)[0] ?? null;
  }

  get(id: string): Case {
    const found = this.find(id);
    if (!found) throw new PlainError(`There is no case ${id}.`);
    return found;
  }

  /** At most two, which is enough to tell that a short reference is ambiguous. Terminal cases too. */
  withReference(reference: string): Case[] {
    return this.where('id >= ? AND id < ? LIMIT 2', reference, `${reference}~`);
  }

  forMessage(channel: string, ts: string): Case | null {
    return this.where('channel = ? AND ts = ?', channel, ts)[0] ?? null;
  }

  /** Oldest first. */
  inThread(channel: string, thread: string): Case[] {
    return this.where('channel = ? AND thread = ? ORDER BY seq', channel, thread);
  }

  /** Oldest first. */
  inState(state: CaseState): Case[] {
    return this.where('state = ? AND channel != ? ORDER BY seq', state, TERMINAL);
  }

  countInState(state: CaseState): number {
    return this.number('SELECT count(*) FROM cases WHERE state = ? AND channel != ?', state, TERMINAL);
  }

  /** Oldest first. */
  queued(): QueuedCase[] {
    const sql = `SELECT id, asker, channel || thread AS conversation, body ->> '$.continues' AS continues,
      body ->> '$.attempts' AS attempts FROM cases WHERE state = 'queued' AND channel != ? ORDER BY seq`;
    return this.prepared(sql).all(TERMINAL) as QueuedCase[];
  }

  /** Newest first. */
  askedBy(user: string, limit: number): Case[] {
    return this.where('asker = ? ORDER BY seq DESC LIMIT ?', user, limit);
  }

  /** This person's case whose outcome was sent to them as the direct message `ts`. */
  answeredBy({ asker, channel, ts }: { asker: string; channel: string; ts: string }): Case[] {
    const sent = `EXISTS (SELECT 1 FROM outbox, json_each(outbox.parts) AS part
      WHERE outbox.key = 'outcome:' || cases.id AND outbox.channel = ? AND outbox.thread IS NULL
        AND part.value ->> 'ts' = ?)`;
    return this.where(`asker = ? AND ${sent}`, asker, channel, ts);
  }

  /** Holds with a timer that has fallen due. */
  dueBy(time: string): Case[] {
    return this.where('due_at <= ? ORDER BY due_at', time);
  }

  /** Newest first. */
  heldSince(time: string, limit: number): Case[] {
    return this.where('held_at >= ? AND channel != ? ORDER BY held_at DESC LIMIT ?', time, TERMINAL, limit);
  }

  citing(sha256: string): Case[] {
    return this.where('id IN (SELECT case_id FROM citations WHERE sha256 = ?) ORDER BY seq', sha256);
  }

  /** Oldest first. */
  withOpenReviews(limit: number): Case[] {
    return this.where('id IN (SELECT case_id FROM reviews WHERE open = 1) ORDER BY seq LIMIT ?', limit);
  }

  /** The latest that were picked for a spot check. */
  spotCheckedSince(time: string, limit: number): Case[] {
    const picked = `SELECT case_id FROM reviews WHERE cause = 'spot_check' AND opened_at >= ?
      ORDER BY opened_at DESC LIMIT ?`;
    return this.where(`id IN (${picked})`, time, limit);
  }

  /** The answers of one review or recall, oldest first. */
  underReview(review: string): Case[] {
    return this.where('id IN (SELECT case_id FROM reviews WHERE review = ?) ORDER BY seq', review);
  }

  /** Decided cases whose questions best match these words, newest first. */
  decidedWithWords(words: readonly string[], limit: number): Case[] {
    const match = words.map((word) => `"${word.replaceAll('"', '""')}"`).join(' OR ');
    const best = 'SELECT rowid FROM precedents(?) ORDER BY rank, rowid DESC LIMIT ?';
    return this.where(`seq IN (${best}) ORDER BY seq DESC`, match, limit);
  }

  /** In US dollars, terminal cases too. */
  spentBetween(from: string, to: string): number {
    return this.number('SELECT total(cost_usd) FROM cases WHERE cost_usd > 0 AND asked_at BETWEEN ? AND ?', from, to);
  }

  /** How many questions this case's asker had put before it in a period, not counting declined ones. */
  countAskedBefore({ asker, seq }: Case, from: string, to: string): number {
    const sql = `SELECT count(*) FROM cases
      WHERE asker = ? AND asked_at > ? AND asked_at <= ? AND state != 'declined' AND seq < ?`;
    return this.number(sql, asker.id, from, to, seq);
  }

  askers(): string[] {
    return this.prepared('SELECT DISTINCT asker FROM cases WHERE channel != ?').pluck().all(TERMINAL) as string[];
  }

  /** Wherever the bot has been asked, the latest first. */
  channels(): string[] {
    const sql = 'SELECT channel FROM cases WHERE channel != ? GROUP BY channel ORDER BY max(seq) DESC';
    return this.prepared(sql).pluck().all(TERMINAL) as string[];
  }

  /** The steps of the case's latest run. */
  stepsOf(id: string): Step[] {
    const events = this.ledger.eventsOf(id, ['case.started', 'tool.called']);
    const run = events.slice(events.findLastIndex(({ type }) => type === 'case.started'));
    return run.flatMap((event) => (event.type === 'tool.called' ? [event.data] : []));
  }

  /** How far a background job has got. */
  bookmark(name: string): string | null {
    return (
      (this.prepared('SELECT value FROM bookmarks WHERE name = ?').pluck().get(name) as string | undefined) ?? null
    );
  }

  setBookmark(name: string, value: string): void {
    this.ledger.transact(() => this.prepared('REPLACE INTO bookmarks VALUES (?, ?)').run(name, value));
  }

  private where(clause: string, ...parameters: unknown[]): Case[] {
    const bodies = this.prepared(`SELECT body FROM cases WHERE ${clause}`)
      .pluck()
      .all(...parameters) as string[];
    return bodies.map((body): Case => JSON.parse(body));
  }

  private number(sql: string, ...parameters: unknown[]): number {
    return Number(
      this.prepared(sql)
        .pluck()
        .get(...parameters),
    );
  }

  private prepared(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.ledger.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
