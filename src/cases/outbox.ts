import { randomUUID } from 'node:crypto';
import type { Statement } from 'better-sqlite3';
import { sha256 } from '../domain/hash.js';
import type { Ledger } from '../ledger/ledger.js';

/** What a message is about. Its words are rendered from stored state each time it is delivered. */
export type Content =
  | { kind: 'progress' | 'receipt' | 'outcome' | 'card' | 'retraction' }
  | { kind: 'query' | 'flag'; index: number }
  | { kind: 'nudge'; stage: 'reminder' | 'escalation'; to: readonly string[] }
  | { kind: 'review'; review: string }
  | { kind: 'recall'; review: string; change: string }
  | { kind: 'help'; attachments: number }
  | { kind: 'alert'; text: string }
  | { kind: 'checkpoint'; seq: number; token: string };

/** A user's id as the channel means a direct message. */
export interface Address {
  channel: string;
  thread: string | null;
}

export const PRIORITY = { decision: 0, notice: 1, progress: 2 } as const;

/** A message that Slack should show. Wanting the same key again brings the message up to date. */
export interface Want extends Address {
  key: string;
  content: Content;
  priority: number;
  caseId?: string;
  asker?: string;
}

/** One Slack message of a letter that may need several. */
export interface Part {
  /** Null until Slack is known to have it. */
  ts: string | null;
  /** Of what Slack shows; null when that is in doubt. */
  hash: string | null;
  /** Set before each call, and cleared once its outcome is known. */
  sending: { at: string; hash: string; text: string } | null;
}

/** What changes as a letter is delivered. */
export interface Progress extends Address {
  delivered: number;
  parts: Part[];
  /** Slack refused its blocks, so it goes as plain text. */
  plain: boolean;
  attempts: number;
  retryAt: string | null;
  /** Why it was given up. */
  abandoned: string | null;
}

/** A row of the outbox. */
export interface Letter extends Progress {
  id: string;
  caseId: string | null;
  asker: string | null;
  content: Content;
  priority: number;
  createdAt: string;
  wanted: number;
}

type Row = Omit<Letter, 'content' | 'parts' | 'plain'> & { content: string; parts: string; plain: number };

const SELECT = `SELECT id, case_id AS caseId, asker, content, channel, thread, priority, created_at AS createdAt,
  wanted, delivered, parts, plain, attempts, retry_at AS retryAt, abandoned FROM outbox`;
const WAITING = 'wanted > delivered AND abandoned IS NULL';

/** Every lasting Slack message, with the version that is wanted and the version that was delivered. */
export class Outbox {
  private readonly listeners: (() => void)[] = [];
  private readonly sql: {
    want: Statement;
    refresh: Statement;
    save: Statement;
    find: Statement<[string], Row>;
    waiting: Statement<[], Row>;
    upcoming: Statement<[string, number], Row>;
  };

  constructor(private readonly ledger: Ledger) {
    const { db } = ledger;
    this.sql = {
      want: db.prepare(`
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
          SELECT rowid AS letter, priority, row_number() OVER (
            PARTITION BY channel, priority, delivered > 0 ORDER BY coalesce(retry_at, '') > ?, rowid) AS place
          FROM outbox INDEXED BY outbox_waiting WHERE ${WAITING})
        ${SELECT} WHERE rowid IN (SELECT letter FROM places WHERE priority < ${PRIORITY.progress} OR place <= ?)
        ORDER BY created_at, rowid`),
    };
  }

  /** The listener runs inside the writer's transaction, so it may only schedule work. */
  onWanted(listener: () => void): void {
    this.listeners.push(listener);
  }

  want({ content, ...want }: Want): void {
    const row = { caseId: null, asker: null, ...want, content: JSON.stringify(content) };
    // The same key gives the same id, so a restored ledger can find in Slack what it has forgotten sending.
    const id = sha256(want.key).slice(0, 32);
    this.write(() => this.sql.want.run({ ...row, id, createdAt: this.ledger.clock().toISOString() }));
  }

  /** Brings a message up to date, if there is one. */
  refresh(key: string): void {
    this.write(() => this.sql.refresh.run(key));
  }

  /** Tells each of these channels or people, in words that code wrote. The same key tells them only once. */
  alert(recipients: Iterable<string>, text: string, key: string = randomUUID()): void {
    for (const channel of new Set(recipients)) {
      const content = { kind: 'alert', text } as const;
      if (this.find(`alert:${key}:${channel}`)) continue;
      this.want({ key: `alert:${key}:${channel}`, content, channel, thread: null, priority: PRIORITY.decision });
    }
  }

  find(key: string): Letter | null {
    const row = this.sql.find.get(key);
    return row ? letterOf(row) : null;
  }

  /** Oldest first. */
  waiting(): Letter[] {
    return this.sql.waiting.all().map(letterOf);
  }

  /** The same, but of progress, which can pile up, only the first few posts and updates for each channel. */
  upcoming(now: Date, few: number): Letter[] {
    return this.sql.upcoming.all(now.toISOString(), few).map(letterOf);
  }

  /** Leaves `wanted` alone, since it may have moved on while Slack was being called. */
  save(letter: Letter, change: Partial<Progress>): Letter {
    const next = { ...letter, ...change };
    this.ledger.transact(() => this.sql.save.run({ ...next, parts: JSON.stringify(next.parts), plain: +next.plain }));
    return next;
  }

  private write(work: () => void): void {
    this.ledger.transact(work);
    for (const listener of this.listeners) listener();
  }
}

function letterOf(row: Row): Letter {
  return { ...row, content: JSON.parse(row.content), parts: JSON.parse(row.parts), plain: row.plain === 1 };
}
