import { DateTime } from 'luxon';
import type { EventData, Person } from '../domain/events.js';
import { type ActorStamp, addVote, countVotes, type Vote } from '../domain/quorum.js';
import type { Ledger } from '../ledger/ledger.js';
import { type Case, lastChangedAt } from './case.js';

export type Scope = EventData['keep.placed']['scope'];

/** An order to keep some cases. While it stands, none of them loses any text. */
export interface LegalHold {
  id: string;
  scope: Scope;
  reason: string;
  channel: string;
  /** Null for one that was found in Slack after a restore. */
  by: Person | null;
  at: string;
  /** The votes of each request to lift it, oldest first. The first vote is the request. */
  liftings: Vote[][];
  lifted: { at: string } | null;
}

export const OFFICERS_TO_LIFT = 2;

/** Every legal hold that was ever placed, oldest first. */
export function legalHolds(ledger: Pick<Ledger, 'eventsAfter'>): LegalHold[] {
  const holds = new Map<string, LegalHold>();
  for (const event of ledger.eventsAfter(0, ['keep.placed', 'keep.voted', 'keep.lifted'])) {
    const { at, actor: by } = event;
    const hold = holds.get(event.data.keep);
    if (event.type === 'keep.placed') {
      const { keep: id, ...terms } = event.data;
      holds.set(id, { id, ...terms, by, at, liftings: [], lifted: null });
    } else if (hold && event.type === 'keep.lifted') {
      hold.lifted = { at };
    } else if (hold && by && event.type === 'keep.voted') {
      hold.liftings = withVote(hold, { by, at }, event.data);
    }
  }
  return [...holds.values()];
}

export function standingHolds(ledger: Pick<Ledger, 'eventsAfter'>): LegalHold[] {
  return legalHolds(ledger).filter(({ lifted }) => !lifted);
}

/** The votes of the request to lift the hold that is still open; none if there is no such request. */
export function openLifting({ liftings }: LegalHold): Vote[] {
  const votes = liftings.at(-1) ?? [];
  return countVotes({ quorum: OFFICERS_TO_LIFT, interested: [], votes }) === 'open' ? votes : [];
}

function withVote(hold: LegalHold, stamp: ActorStamp, { decision, eligible }: EventData['keep.voted']): Vote[][] {
  const open = openLifting(hold);
  const closed = hold.liftings.filter((votes) => votes !== open);
  return [...closed, addVote(open, { ...stamp, decision, lapsed: false }, eligible)];
}

/** A person's hold covers what they asked or voted on. A period's covers each case that was open at any time in it. */
export function covers(scope: Scope, c: Case): boolean {
  if ('case' in scope) return scope.case === c.id;
  if ('person' in scope) return [c.asker, ...c.votes.map(({ by }) => by)].some(({ id }) => id === scope.person.id);
  const dayOf = (at: string): string => DateTime.fromISO(at, { zone: scope.timeZone }).toISODate() ?? '';
  const last = lastChangedAt(c);
  return dayOf(c.askedAt) <= scope.to && (last === null || dayOf(last) >= scope.from);
}

export function scopeInWords(scope: Scope): string {
  if ('case' in scope) return `case ${scope.case.slice(0, 8)}`;
  if ('person' in scope) return `every case that ${scope.person.name} asked or voted on`;
  return `every case from ${scope.from} to ${scope.to}`;
}
