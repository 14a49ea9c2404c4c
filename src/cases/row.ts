import { type Case, dueAt } from './case.js';

/** A row of the cases table. Every column is derived from the case, so the table can be checked against the events. */
export interface CaseRow {
  id: string;
  channel: string;
  ts: string;
  thread: string;
  asker: string;
  state: string;
  asked_at: string;
  held_at: string | null;
  due_at: string | null;
  cost_usd: number;
  /** The case as JSON. */
  body: string;
}

export function rowOf(c: Case): CaseRow {
  return {
    id: c.id,
    channel: c.channel,
    ts: c.ts,
    thread: c.thread,
    asker: c.asker.id,
    state: c.state,
    asked_at: c.askedAt,
    held_at: c.hold?.at ?? null,
    due_at: dueAt(c),
    cost_usd: c.usage.costUsd ?? 0,
    body: JSON.stringify(c),
  };
}
