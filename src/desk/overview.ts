import type { Case } from '../cases/case.js';
import { awaitsReply, holdOf, tierOf } from '../cases/case.js';
import { tierNamed } from '../cases/directory.js';
import { slicePage } from '../cases/queries.js';
import { SpotCheckTally } from '../cases/spot-checks.js';
import type { PauseMode } from '../domain/events.js';
import { median } from '../domain/median.js';
import { awayOfficers } from './assignment.js';
import type { Remit } from './desk.js';
import { type Desk, findRemit } from './desk.js';

/** Which waiting cards an officer wants to see. */
export interface QueueFilter {
  tier: string | null;
  olderThanHours: number;
  /** Those that they have claimed. */
  mine: boolean;
  /** Those whose asker has replied to the last question. */
  replied: boolean;
  page: number;
}

export const WHOLE_QUEUE: QueueFilter = { tier: null, olderThanHours: 0, mine: false, replied: false, page: 1 };

/** One page of the cards that wait in an officer's tiers, oldest first. */
export interface Queue {
  filter: QueueFilter;
  /** Each is the cases that wait on one card. */
  cards: Case[][];
  matching: number;
  waiting: number;
  pages: number;
}

/** The desk as one officer sees it: only the tiers that they approve. */
export interface Overview {
  queue: Queue;
  tiers: string[];
  /** Released cases with an open review. */
  reviews: Case[];
  pause: PauseMode;
  away: boolean;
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
/** These keep a list within one message, and App Home within its 100 blocks. */
export const ROWS = 12;
/** Bounds the work of drawing App Home on a very busy desk. */
const TALLY_CASES = 500;

export function queueFor({ cases, policy }: Desk, user: string, remit: Remit, filter: QueueFilter): Queue {
  const byCard = new Map<string, Case[]>();
  for (const c of cases.inState('held').filter((held) => remit(tierOf(held)))) {
    byCard.set(holdOf(c).card, [...(byCard.get(holdOf(c).card) ?? []), c]);
  }
  const heldBefore = new Date(cases.ledger.clock().getTime() - filter.olderThanHours * 3_600_000).toISOString();
  const isWanted = (c: Case): boolean => {
    const { tier, at, assignee, askBacks } = holdOf(c);
    return (
      (filter.tier === null || tierNamed(policy, tier).name === filter.tier) &&
      (filter.olderThanHours === 0 || at <= heldBefore) &&
      (!filter.mine || assignee?.id === user) &&
      (!filter.replied || (askBacks.length > 0 && !awaitsReply(c)))
    );
  };
  const matching = [...byCard.values()].filter((waiting) => waiting.some(isWanted));
  const pages = Math.max(1, Math.ceil(matching.length / ROWS));
  const page = Math.min(filter.page, pages);
  const cards = slicePage(matching, { number: page, size: ROWS });
  return { filter: { ...filter, page }, cards, matching: matching.length, waiting: byCard.size, pages };
}

/** Null for someone who approves no tier. */
export async function overviewFor(desk: Desk, user: string, filter = WHOLE_QUEUE): Promise<Overview | null> {
  const { cases, pause, policy } = desk;
  const remit = await findRemit(desk, user);
  if (!remit) return null;
  const theirs = (c: Case): boolean => remit(tierOf(c));
  const since = new Date(cases.ledger.clock().getTime() - TALLY_DAYS * 86_400_000).toISOString();
  const recent = cases.heldSince(since, TALLY_CASES).filter(theirs);
  const spotChecks = new SpotCheckTally();
  for (const c of cases.spotCheckedSince(since, TALLY_CASES).filter(theirs))
    for (const review of c.reviews) spotChecks.add(c, review);
  return {
    queue: queueFor(desk, user, remit, filter),
    tiers: policy.tiers.map(({ name }) => name).filter(remit),
    reviews: cases.withOpenReviews(TALLY_CASES).filter(theirs),
    pause: pause.mode(),
    away: awayOfficers(cases.ledger).has(user),
    team: tally(recent, null),
    own: tally(recent, user),
    spotChecks,
  };
}

function tally(cases: Case[], officer: string | null): Tally {
  const votes = cases.flatMap(({ votes, hold }) =>
    votes
      .filter(({ by, sharedWith }) => !sharedWith && (officer === null || by.id === officer))
      .map(({ decision, at }) => ({ decision, ms: Date.parse(at) - Date.parse(hold?.shown?.at ?? hold?.at ?? at) })),
  );

  return {
    votes: votes.length,
    approved: votes.filter(({ decision }) => decision === 'approve').length,
    medianMs: median(votes.map(({ ms }) => Math.max(0, ms))) ?? null,
  };
}
