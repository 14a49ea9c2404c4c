import { randomUUID } from 'node:crypto';
import { allApprovers, complianceChannels, reviewChannel } from '../cases/directory.js';
import { type LegalHold, legalHolds, OFFICERS_TO_LIFT, openLifting, type Scope } from '../cases/legal-holds.js';
import type { CaseStore } from '../cases/store.js';
import { confirm, type Desk, inRole } from '../desk/desk.js';
import type { EventData, Person } from '../domain/events.js';
import { approvals, checkVote, countVotes, type Vote } from '../domain/quorum.js';
import { Refused } from '../domain/refusal.js';
import { PRIORITY } from '../outbox/message.js';
import { lastingReason } from './reason.js';

/** One officer places a legal hold, and it takes effect at once. */
export function placeHold(desk: Desk, user: string, scope: Scope, typedReason: string): Promise<LegalHold> {
  const { cases, policy } = desk;
  return inRole(desk, { user, role: 'approver' }, 'keep', (officer) => {
    const c = 'case' in scope ? cases.get(scope.case) : null;
    if (c?.erased) throw new Refused('wrong_state', 'This case has been erased, so there is no text left to keep.');
    const channel = c ? reviewChannel(policy, c) : (complianceChannels(policy)[0] ?? '');
    const reason = lastingReason(typedReason, c?.question);
    return recordHold(cases, { keep: randomUUID(), scope, reason, channel }, officer);
  });
}

export function recordHold(cases: CaseStore, data: EventData['keep.placed'], actor: Person | null): LegalHold {
  return cases.ledger.transact(() => {
    cases.ledger.append({ type: 'keep.placed', case: caseOf(cases, data.scope), actor, data });
    const hold = findHold(cases, data.keep);
    showHold(cases, hold, null);
    return hold;
  });
}

/** Asks to lift a hold, or with `lifting`, votes on that request. The request counts as its first approval. */
export function voteToLift(
  desk: Desk,
  { user, keep, lifting }: { user: string; keep: string; lifting: number | null },
  decision: Vote['decision'],
): Promise<void> {
  const { cases, directory, policy } = desk;
  return inRole(desk, { user, role: 'approver' }, 'lift', async (actor) => {
    const approvers = await confirm(directory.people(allApprovers(policy)));
    cases.ledger.transact(() => {
      const hold = findHold(cases, keep);
      const interested = interestedIn(cases, hold.scope);
      const eligible = approvers.filter((id) => !interested.includes(id));
      checkLifting(hold, lifting);
      const terms = { quorum: OFFICERS_TO_LIFT, interested };
      const problem = checkVote({ ...terms, votes: openLifting(hold) }, { voter: user, decision, eligible });
      if (problem === 'own_request') throw new Refused(problem, 'This hold is about you, so others must lift it.');
      if (problem) throw new Refused('repeated', 'You asked for this, so a second officer must approve it.');

      const data = { keep, decision, eligible };
      cases.ledger.append({ type: 'keep.voted', case: caseOf(cases, hold.scope), actor, data });
      const { liftings } = findHold(cases, keep);
      const poll = { ...terms, votes: liftings.at(-1) ?? [] };
      showHold(cases, hold, liftings.length - 1);
      showHold(cases, hold, null);
      if (countVotes(poll) !== 'approved') return;
      const officers = approvals(poll).map(({ by }) => by);
      cases.ledger.append({ type: 'keep.lifted', case: caseOf(cases, hold.scope), actor, data: { keep, officers } });
    });
  });
}

function checkLifting(hold: LegalHold, lifting: number | null): void {
  if (hold.lifted) throw new Refused('wrong_state', 'This hold has already been lifted.');
  const isOpen = openLifting(hold).length > 0;
  if (lifting === null && isOpen) {
    throw new Refused('repeated', 'An officer has already asked to lift this hold. Decide on that request’s card.');
  }
  if (lifting !== null && (!isOpen || lifting !== hold.liftings.length - 1)) {
    throw new Refused('wrong_state', 'This request is no longer open. Nothing was changed.');
  }
}

export function findHold({ ledger }: CaseStore, id: string): LegalHold {
  const hold = legalHolds(ledger).find((placed) => placed.id === id);
  if (!hold) throw new Refused('not_found', 'There is no such legal hold.');
  return hold;
}

export function holdKey(keep: string, lifting: number | null): string {
  return `keep:${keep}${lifting === null ? '' : `:${lifting}`}`;
}

/** A request to lift gets a card of its own, since the hold's may be years old. */
function showHold({ outbox }: CaseStore, { id: keep, channel }: LegalHold, lifting: number | null): void {
  const content = { kind: 'keep', keep, lifting } as const;
  outbox.enqueue({ key: holdKey(keep, lifting), content, channel, thread: null, priority: PRIORITY.decision });
}

function interestedIn(cases: CaseStore, scope: Scope): string[] {
  const person = 'person' in scope ? scope.person : 'case' in scope && cases.find(scope.case)?.asker;
  return person ? [person.id] : [];
}

/** A hold on one case is part of that case's story. */
function caseOf(cases: CaseStore, scope: Scope): string | null {
  return 'case' in scope && cases.find(scope.case) ? scope.case : null;
}
