import { randomUUID } from 'node:crypto';
import type { Statement } from 'better-sqlite3';
import { ERASED } from '../domain/fields.js';
import { sha256 } from '../domain/hash.js';
import type { Ledger } from '../ledger/ledger.js';
import { type Content, type DeliveryState, type NewMessage, type OutboxMessage, PRIORITY } from './message.js';
import { Uploads } from './uploads.js';

type Row = Omit<OutboxMessage, 'content' | 'parts' | 'plain'> & { content: string; parts: string; plain: number };

const SELECT = `SELECT id, case_id AS caseId, asker, content, channel, thread, priority, created_at AS createdAt,
  wanted, delivered, parts, plain, attempts, retry_at AS retryAt, abandoned FROM outbox`;
const WAITING = 'wanted > delivered AND abandoned IS NULL';
const SHOWS_CASE =
  'case_id = @caseId OR id IN (SELECT message FROM quoting_messages WHERE reference = substr(@caseId, 1, 8))';

/** Every lasting Slack message, with the version that is wanted and the version that was delivered. */
export class Outbox {
  readonly uploads: Uploads;
  private readonly listeners: (() => void)[] = [];
  private readonly sql: {
    enqueue: Statement;
    refresh: Statement;
    save: Statement;
    find: Statement<[string], Row>;
    waiting: Statement<[], Row>;
    upcoming: Statement<[string, number], Row>;
  };

  constructor(private readonly ledger: Ledger) {
    const { db } = ledger;
    this.uploads = new Uploads(ledger);
    this.sql = {
      enqueue: db.prepare(`
        INSERT INTO outbox (id, key, case_id, asker, content, channel, thread, priority, created_at)
        VALUES (@id, @key, @caseId, @asker, @content, @channel, @thread, @priority, @createdAt)
        ON CONFLICT (key) DO UPDATE SET wanted = wanted + 1, abandoned = NULL`),
      refresh: db.prepare('UPDATE outbox SET wanted = wanted + 1, abandoned = NULL WHERE key = ?'),
      save: db.prepare(`
        UPDATE outbox SET channel = @channel, thread = @thread, delivered = @delivered, parts = @parts, plain = @plain,
          attempts = @attempts, retry_at = @retryAt, abandoned = @abandoned WHERE id = @id`),
      find: db.prepare(`${SELECT} WHERE key = ?`),
      waiting: db.prepare(`${SELECT} WHERE ${WAITING} ORDER BY created_at, rowid`),
      upcoming: db.prepare(`
        WITH places AS (
          SELECT rowid AS message, priority, row_number() OVER (
            PARTITION BY channel, priority, delivered > 0 ORDER BY coalesce(retry_at, '') > ?, rowid) AS place
          FROM outbox INDEXED BY outbox_waiting WHERE ${WAITING})
        ${SELECT} WHERE rowid IN (SELECT message FROM places WHERE priority < ${PRIORITY.progress} OR place <= ?)
        ORDER BY created_at, rowid`),
    };
  }

  /** The listener runs inside the writer's transaction, so it may only schedule work. */
  onEnqueued(listener: () => void): void {
    this.listeners.push(listener);
  }

  enqueue({ content, ...message }: NewMessage): void {
    const row = { caseId: null, asker: null, ...message, content: JSON.stringify(content) };
    // The same key gives the same id, so a restored ledger can find in Slack what it has forgotten sending.
    const id = sha256(message.key).slice(0, 32);
    this.write(() => this.sql.enqueue.run({ ...row, id, createdAt: this.ledger.clock().toISOString() }));
  }

  /** Brings a message up to date, if there is one. */
  refresh(key: string): void {
    this.write(() => this.sql.refresh.run(key));
  }

  /** Brings all of a case's messages up to date. */
  refreshCase(caseId: string): void {
    const sql = `UPDATE outbox SET wanted = wanted + 1, abandoned = NULL WHERE ${SHOWS_CASE}`;
    this.write(() => this.ledger.db.prepare(sql).run({ caseId }));
  }

  /** Notes, before it is sent, that a message shows the words of other cases. Each is named by its short reference. */
  noteQuoted({ id }: OutboxMessage, references: readonly string[]): void {
    if (references.length === 0) return;
    const insert = this.ledger.db.prepare('INSERT OR IGNORE INTO quoting_messages VALUES (?, ?)');
    this.ledger.transactWithoutSync(() => {
      for (const reference of references) insert.run(reference, id);
    });
  }

  /** For an erased case: drops the text of calls in flight, and has its messages redrawn and its uploads deleted. */
  forget(caseId: string): void {
    for (const outgoing of this.showing(caseId)) this.save(outgoing, {});
    this.refreshCase(caseId);
    this.uploads.markErased(caseId);
  }

  /** The case's own messages, and the others that have shown its words. */
  showing(caseId: string): OutboxMessage[] {
    return this.ledger.db
      .prepare<[{ caseId: string }], Row>(`${SELECT} WHERE ${SHOWS_CASE}`)
      .all({ caseId })
      .map(parseRow);
  }

  isUpdating(caseId: string): boolean {
    return this.showing(caseId).some(({ wanted, delivered, abandoned }) => wanted > delivered && !abandoned);
  }

  /** Tells each of these channels or people, in words that code wrote. The same key tells them only once. */
  alert(recipients: Iterable<string>, text: string, key: string = randomUUID()): void {
    this.announce(recipients, { kind: 'alert', text }, key);
  }

  /** The same, for any content. */
  announce(recipients: Iterable<string>, content: Content, key: string = randomUUID()): void {
    for (const channel of new Set(recipients)) {
      if (this.find(`alert:${key}:${channel}`)) continue;
      this.enqueue({ key: `alert:${key}:${channel}`, content, channel, thread: null, priority: PRIORITY.decision });
    }
  }

  /** The same as `refresh`, for when Slack may not show what was last sent. */
  redraw(key: string): void {
    const outgoing = this.find(key);
    if (outgoing) this.save(outgoing, { parts: outgoing.parts.map((part) => ({ ...part, hash: null })) });
    this.refresh(key);
  }

  has(id: string): boolean {
    return this.ledger.db.prepare('SELECT 1 FROM outbox WHERE id = ?').get(id) !== undefined;
  }

  find(key: string): OutboxMessage | null {
    const row = this.sql.find.get(key);
    return row ? parseRow(row) : null;
  }

  /** Oldest first. */
  waiting(): OutboxMessage[] {
    return this.sql.waiting.all().map(parseRow);
  }

  /** The same, but progress can pile up, so only its first few posts and updates for each channel are given. */
  upcoming(now: Date, few: number): OutboxMessage[] {
    return this.sql.upcoming.all(now.toISOString(), few).map(parseRow);
  }

  /** Leaves `wanted` alone, since it may have moved on while Slack was being called. */
  save(outgoing: OutboxMessage, change: Partial<DeliveryState>): OutboxMessage {
    const next = { ...outgoing, ...change };
    next.parts = next.parts.map((part) => {
      const about = part.sending && (part.sending.caseId ?? next.caseId);
      return part.sending && about && this.ledger.isErased(about)
        ? { ...part, sending: { ...part.sending, text: ERASED } }
        : part;
    });
    this.ledger.transact(() => this.sql.save.run({ ...next, parts: JSON.stringify(next.parts), plain: +next.plain }));
    return next;
  }

  private write(work: () => void): void {
    this.ledger.transact(work);
    for (const listener of this.listeners) listener();
  }
}

function parseRow(row: Row): OutboxMessage {
  return { ...row, content: JSON.parse(row.content), parts: JSON.parse(row.parts), plain: row.plain === 1 };
}
