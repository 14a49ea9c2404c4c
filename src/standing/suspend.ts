import type { Case } from '../cases/case.js';
import { changeSince } from '../cases/sources.js';
import { inForce, type Terms } from '../cases/standing.js';
import type { Desk } from '../desk/desk.js';
import type { CaseEvents } from '../domain/events.js';
import { LIBRARY_CHANGES } from '../domain/events.js';
import { approvals } from '../domain/quorum.js';
import { inBatches } from '../ledger/batches.js';
import { dayAtFirm } from '../policy/working-hours.js';

export type Keeper = Pick<Desk, 'cases' | 'policy' | 'library'>;

/** Why these terms no longer hold, if they do not. */
export function findLapse({ cases, policy, library }: Keeper, terms: Terms): CaseEvents['standing.suspended'] | null {
  const change = changeSince(terms.evidence.cited, library.shelf().documents());
  if (change) return { cause: 'document', detail: change };
  if (terms.reviewOn <= dayAtFirm(cases.ledger.clock(), policy.firm)) {
    return { cause: 'review_date', detail: `Its review date, ${terms.reviewOn}, has come.` };
  }
  const tier = policy.tiers.find(({ name }) => name === terms.tier);
  if (tier && tier.delivery === 'thread' && tier.quorum <= Math.max(terms.quorum, approvals(terms).length)) return null;
  return { cause: 'policy', detail: `The tier “${terms.tier}” has become stricter, or has left the policy.` };
}

/** Gives the terms of the case's standing answer if they still hold, and suspends it if they do not. */
export function confirmInForce(keeper: Keeper, origin: Case): Terms | null {
  const terms = inForce(origin.standing);
  const data = terms && findLapse(keeper, terms);
  if (data) keeper.cases.record(origin.id, { type: 'standing.suspended', data });
  return data ? null : terms;
}

/** Suspends answers as they lapse, so that compliance hears before anyone next asks. */
export class StandingWatch {
  /** Below any event's number, so that all are checked at a start: the policy may have changed. */
  private checked = -1;

  constructor(
    private readonly keeper: Keeper,
    private readonly signal?: AbortSignal,
  ) {}

  async check(): Promise<void> {
    const { cases, policy } = this.keeper;
    const changed = cases.ledger.latestSeq(...LIBRARY_CHANGES);
    const due = cases.standingDueBy(changed > this.checked ? '9999' : dayAtFirm(cases.ledger.clock(), policy.firm));
    await inBatches(cases.ledger, due, this.signal, (id) => confirmInForce(this.keeper, cases.get(id)));
    this.checked = changed;
  }
}
