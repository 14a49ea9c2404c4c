import type { Case } from '../cases/case.js';
import { TERMINAL } from '../cases/store.js';
import type { PauseMode } from '../domain/events.js';
import { type Desk, remitOf } from './desk.js';

/** The desk as one officer sees it: only the tiers that they approve. */
export interface Overview {
  /** Oldest first. */
  queue: Case[];
  /** Released cases with an open review. */
  reviews: Case[];
  pause: PauseMode;
  team: Tally;
  own: Tally;
}

export interface Tally {
  votes: number;
  approved: number;
  /** From the card's delivery to the vote. */
  medianMs: number | null;
}

export const TALLY_DAYS = 30;
/** Bounds the work of opening App Home on a very busy desk. */
const TALLY_CASES = 1000;

/** Null for someone who approves no tier. */
export async function overviewFor(desk: Desk, user: string): Promise<Overview | null> {
  const { cases, brake } = desk;
  const theirs = await remitOf(desk, user);
  if (!theirs) return null;
  const since = new Date(cases.ledger.clock().getTime() - TALLY_DAYS * 86_400_000).toISOString();
  const recent = cases
    .where('held_at >= ? AND channel != ? ORDER BY held_at DESC LIMIT ?', since, TERMINAL, TALLY_CASES)
    .filter(theirs);
  return {
    queue: cases.inState('held').filter(theirs),
    reviews: cases
      .where('id IN (SELECT case_id FROM reviews WHERE open = 1) ORDER BY asked_at LIMIT ?', TALLY_CASES)
      .filter(theirs),
    pause: brake.mode(),
    team: tally(recent, null),
    own: tally(recent, user),
  };
}

function tally(cases: Case[], officer: string | null): Tally {
  const votes = cases.flatMap(({ votes, hold }) =>
    votes
      .filter(({ by }) => officer === null || by.id === officer)
      .map(({ decision, at }) => ({ decision, ms: Date.parse(at) - Date.parse(hold?.shown?.at ?? hold?.at ?? at) })),
  );
  const times = votes.map(({ ms }) => Math.max(0, ms)).sort((a, b) => a - b);
  return {
    votes: votes.length,
    approved: votes.filter(({ decision }) => decision === 'approve').length,
    medianMs: times[Math.floor((times.length - 1) / 2)] ?? null,
  };
}
