import type { Case } from '../../cases/case.js';
import { SpotCheckTally } from '../../cases/spot-checks.js';
import type { Person, RecordedEvent } from '../../domain/events.js';
import type { SelectedCase } from '../export/selection.js';
import { isWithin, type Period } from '../filter.js';
import type { LocalTime } from '../local-time.js';
import { decidingVotes, type Outcome, outcomeOf, secondsSinceShown } from '../outcome.js';

export interface Officer extends Person {
  approvals: number;
  rejections: number;
  edits: number;
  /** From the card's delivery to each vote. */
  seconds: number[];
  quickApprovals: number;
}

export interface Day {
  routine: number;
  held: number;
  /** Declined, failed or withdrawn before any draft was judged, or not yet that far. */
  other: number;
  costUsd: number;
}

/** Too soon for a draft and its sources to have been read. */
export const QUICK_SECONDS = 15;

export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, fresh: () => Value): Value {
  const value = map.get(key) ?? fresh();
  map.set(key, value);
  return value;
}

/** The report's figures. Each counts what happened within the period. */
export class Tally {
  /** Each is counted by itself, so that their adding up is a real check. */
  readonly volumes = { openAtStart: 0, asked: 0, closed: 0, openAtEnd: 0 };
  readonly outcomes = new Map<Outcome, number>();
  readonly days = new Map<string, Day>();
  readonly secondsToDecide: number[] = [];
  readonly officers = new Map<string, Officer>();
  readonly spotChecks = new SpotCheckTally();
  readonly cost = { usd: 0, inputTokens: 0, outputTokens: 0, calls: 0, unpriced: 0 };

  constructor(
    private readonly period: Period,
    private readonly time: LocalTime,
  ) {}

  add({ c, events }: SelectedCase): void {
    this.#addVolumes(c);
    const decided = decidingVotes(c).at(-1);
    if (decided && !decided.sharedWith && this.#within(decided.at))
      this.secondsToDecide.push(secondsSinceShown(c, decided.at) ?? 0);
    for (const event of events) if (this.#within(event.at)) this.#addEvent(c, event);
    for (const review of c.reviews)
      if (this.#within(review.closed?.at ?? review.openedAt)) this.spotChecks.add(c, review);
  }

  #addVolumes(c: Case): void {
    const { start, end } = this.period;
    const closedAt = c.ending?.at ?? null;
    if (start !== null && c.askedAt < start && (closedAt === null || closedAt >= start)) this.volumes.openAtStart++;
    if (closedAt === null || (end !== null && closedAt >= end)) this.volumes.openAtEnd++;
    if (this.#within(c.askedAt)) {
      this.volumes.asked++;
      this.#day(c.askedAt)[c.hold ? 'held' : c.release ? 'routine' : 'other']++;
    }
    if (closedAt !== null && this.#within(closedAt)) {
      this.volumes.closed++;
      this.outcomes.set(outcomeOf(c), (this.outcomes.get(outcomeOf(c)) ?? 0) + 1);
    }
  }

  #addEvent(c: Case, event: RecordedEvent): void {
    if (event.type === 'model.called') {
      const { inputTokens, outputTokens, costUsd } = event.data.usage;
      this.cost.calls++;
      this.cost.inputTokens += inputTokens;
      this.cost.outputTokens += outputTokens;
      this.cost.usd += costUsd ?? 0;
      this.cost.unpriced += Number(costUsd === null);
      this.#day(event.at).costUsd += costUsd ?? 0;
    }
    if (!event.actor || c.origin === 'terminal') return;
    if (event.type === 'draft.edited' && !c.votes.at(-1)?.sharedWith) this.#officer(event.actor).edits++;
    if (event.type === 'vote.cast' && !event.data.sharedWith) {
      const officer = this.#officer(event.actor);
      const seconds = secondsSinceShown(c, event.at) ?? 0;
      const approved = event.data.decision === 'approve';
      officer[approved ? 'approvals' : 'rejections']++;
      officer.seconds.push(seconds);
      officer.quickApprovals += Number(approved && seconds < QUICK_SECONDS);
    }
  }

  #within(at: string): boolean {
    return isWithin(this.period, at);
  }

  #day(at: string): Day {
    return entryOf(this.days, this.time(at).slice(0, 10), () => ({ routine: 0, held: 0, other: 0, costUsd: 0 }));
  }

  #officer({ id, name }: Person): Officer {
    return entryOf(this.officers, id, () => ({
      id,
      name,
      approvals: 0,
      rejections: 0,
      edits: 0,
      seconds: [],
      quickApprovals: 0,
    }));
  }
}
