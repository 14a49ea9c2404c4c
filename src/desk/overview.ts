import type { Case } from '../cases/case.js';
import { SpotCheckTally } from '../cases/spot-checks.js';
import type { PauseMode } from '../domain/events.js';
import { type Desk, findRemit } from './desk.js';

/** The desk as one officer sees it: only the tiers that they approve. */
export interface Overview {
  /** Oldest first. */
  queue: Case[];
  /** Released cases with an open review. */
  reviews: Case[];
  pause: PauseMode;
  team: Tally;
  own: Tally;
  spotChecks: SpotCheckTally;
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
  const { cases, pause } = desk;
  const theirs = await findRemit(desk, user);
  if (!theirs) return null;
  const since = new Date(cases.ledger.clock().getTime() - TALLY_DAYS * 86_400_000).toISOString();
  const recent = cases.heldSince(since, TALLY_CASES).filter(theirs);
  const spotChecks = new SpotCheckTally();
  for (const c of cases.spotCheckedSince(since, TALLY_CASES).filter(theirs))
    for (const review of c.reviews) spotChecks.add(c, review);
  return {
    queue: cases.inState('held').filter(theirs),
    reviews: cases.withOpenReviews(TALLY_CASES).filter(theirs),
    pause: pause.mode(),
    team: tally(recent, null),
    own: tally(recent, user),
    spotChecks,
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
