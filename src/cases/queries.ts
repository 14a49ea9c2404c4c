import type { Statement } from 'better-sqlite3';
import { PlainError } from '../domain/errors.js';
import type { Step } from '../domain/research.js';
import type { Ledger } from '../ledger/ledger.js';
import { type Case, type CaseState, lastChangedAt, repliesOf, resubmittedTs, TERMINAL } from './case.js';
import { likeliest, USES_A_WORD } from './likeness.js';
import { questionKey } from './same-question.js';

/** One page of a list. The first is 1, and a number past the end gives the last. */
export interface Page {
  number: number;
  size: number;
}

export function slicePage<Item>(all: readonly Item[], { number, size }: Page): Item[] {
  const start = (Math.min(number, Math.ceil(all.length / size)) - 1) * size;
  return all.slice(start, start + size);
}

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

  /** The message's case and each resubmission of it, oldest first. */
  submissionsOf(channel: string, ts: string): Case[] {
    const c = this.forMessage(channel, ts);
    return c ? [c, ...this.submissionsOf(channel, resubmittedTs(ts))] : [];
  }

  /** Cases that may yet be decided, now or once resubmitted, and that have this message as a reply to compliance. */
  undecidedWithReply(ts: string): Case[] {
    const found = this.where(`state IN ('held', 'expired') AND instr(body, ?)`, JSON.stringify(ts));
    return found.filter((c) => repliesOf(c).some((reply) => reply.ts === ts && reply.change !== 'deleted'));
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

  /** What a person's own list shows: their latest questions, and any older ones that are still open. Newest first. */
  listedFor(user: string, latest: number): Case[] {
    const open = this.where(
      `state IN ('queued', 'running', 'held') AND +asker = ? ORDER BY seq DESC LIMIT ?`,
      user,
      2 * latest,
    );
    const all = new Map([...this.askedBy(user, latest), ...open].map((c) => [c.id, c]));
    return [...all.values()].sort((a, b) => b.seq - a.seq);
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

  /** The ids of the cases that cite this version of a document. */
  citing(sha256: string): string[] {
    return this.column('SELECT case_id FROM citations WHERE sha256 = ?', sha256);
  }

  /** Every case that is or was decided on this card, oldest first. */
  onCard(card: string): Case[] {
    return this.where('card = ? ORDER BY seq', card);
  }

  /** Held cases whose question is the same, oldest first. */
  waitingWithQuestion(question: string): Case[] {
    return this.where('waiting_key = ? ORDER BY seq', questionKey(question));
  }

  waitingCards(): { card: string; question: string }[] {
    const sql = 'SELECT DISTINCT card, waiting_key AS question FROM cases WHERE waiting_key IS NOT NULL';
    return this.prepared(sql).all() as { card: string; question: string }[];
  }

  /** Cases that closed in a period and are not erased, terminal ones too, in that order. `after` ended the last page. */
  closedBetween(from: string, to: string, { after, limit }: { after?: Case | undefined; limit: number }): Case[] {
    const start = after ? [lastChangedAt(after), after.seq] : [from, 0];
    return this.where(
      '(closed_at, seq) > (?, ?) AND closed_at < ? ORDER BY closed_at, seq LIMIT ?',
      ...start,
      to,
      limit,
    );
  }

  /** Cases erased by this event or an earlier one, whose files and messages are still to be cleared. */
  beingErased(seq: number, limit: number): Case[] {
    return this.where('erasing <= ? ORDER BY erasing LIMIT ?', seq, limit);
  }

  /** The cases whose standing answer is in force and has this question among its wordings, newest first. */
  standingFor(question: string): Case[] {
    const answering = 'SELECT seq FROM standing_wordings WHERE word = ?';
    return this.where(`seq IN (${answering}) ORDER BY seq DESC`, `=${questionKey(question)}`);
  }

  /** The same, for wordings that share the most words with it. */
  standingLike(question: string, limit: number): Case[] {
    return this.like('standing_wordings', question, limit);
  }

  /** The ids of the cases whose standing answer is in force, and is to be reviewed by this day. */
  standingDueBy(day: string): string[] {
    return this.column('SELECT id FROM standing_answers CROSS JOIN cases USING (seq) WHERE review_on <= ?', day);
  }

  /** The same, for all that are in force or wait for votes. */
  standingOrProposed(): string[] {
    return this.column(
      `SELECT id FROM standing_answers CROSS JOIN cases USING (seq) WHERE status IN ('in_force', 'proposed')`,
    );
  }

  /** The cases of the standing answers in these tiers that have all these words. Those that need an officer come first. */
  searchStanding(
    words: readonly string[],
    hasTier: (tier: string) => boolean,
    page: Page,
  ): { found: Case[]; total: number } {
    const sql = `SELECT seq, tier FROM standing_answers
      WHERE NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(words, value))
      ORDER BY status NOT IN ('suspended', 'proposed'), status != 'in_force', seq DESC`;
    const rows = this.prepared(sql).all(JSON.stringify(words)) as { seq: number; tier: string }[];
    const all = rows.filter(({ tier }) => hasTier(tier));
    return { found: slicePage(all, page).flatMap(({ seq }) => this.where('seq = ?', seq)), total: all.length };
  }

  /** The ids of the cases that were given the standing answer made from this one. */
  givenStanding(id: string): string[] {
    return this.column('SELECT id FROM cases WHERE standing_from = ?', id);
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

  /** The ids of the answers of one review or recall: those that still need a verdict, or the others. */
  underReview(review: string, open: boolean, limit = -1): string[] {
    return this.column(
      'SELECT case_id FROM reviews WHERE review = ? AND open = ? LIMIT ?',
      review,
      Number(open),
      limit,
    );
  }

  countUnderReview(review: string): number {
    return this.number('SELECT count(*) FROM reviews WHERE review = ?', review);
  }

  /** Decided cases whose questions share the most words with this one. */
  decidedLike(question: string, limit: number): Case[] {
    return this.like('precedents', question, limit);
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
    return this.column('SELECT DISTINCT asker FROM cases WHERE channel != ?', TERMINAL);
  }

  /** Wherever the bot has been asked, the latest first. */
  channels(): string[] {
    const sql = 'SELECT channel FROM cases WHERE channel != ? GROUP BY channel ORDER BY max(seq) DESC';
    return this.column(sql, TERMINAL);
  }

  /** The steps of the case's latest run. */
  stepsOf(id: string): Step[] {
    const events = this.ledger.eventsOf(id, ['case.started', 'tool.called']);
    const run = events.slice(events.findLastIndex(({ type }) => type === 'case.started'));
    return run.flatMap((event) => (event.type === 'tool.called' ? [event.data] : []));
  }

  /** How far a background job has got. */
  bookmark(name: string): string | null {
    return this.column('SELECT value FROM bookmarks WHERE name = ?', name)[0] ?? null;
  }

  setBookmark(name: string, value: string): void {
    this.ledger.transact(() => this.prepared('REPLACE INTO bookmarks VALUES (?, ?)').run(name, value));
  }

  private where(clause: string, ...parameters: unknown[]): Case[] {
    return this.column(`SELECT body FROM cases WHERE ${clause}`, ...parameters).map((body): Case => JSON.parse(body));
  }

  private like(table: 'precedents' | 'standing_wordings', question: string, limit: number): Case[] {
    const latest = `SELECT seq FROM ${table} WHERE word = ? ORDER BY seq DESC LIMIT ${USES_A_WORD}`;
    const found = likeliest(question, (word) => this.column<number>(latest, word), limit);
    return found.flatMap((seq) => this.where('seq = ?', seq));
  }

  private column<T = string>(sql: string, ...parameters: unknown[]): T[] {
    return this.prepared(sql)
      .pluck()
      .all(...parameters) as T[];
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
