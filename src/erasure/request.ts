import { DateTime } from 'luxon';
import { type Case, erasurePollOf, lastChangedAt, OFFICERS_TO_ERASE, openErasureRequest } from '../cases/case.js';
import { checkOfficer } from '../cases/decide.js';
import { allApprovers, reviewChannel } from '../cases/directory.js';
import { scopeInWords, standingHolds } from '../cases/legal-holds.js';
import type { CaseStore } from '../cases/store.js';
import { attempt, confirm, type Desk, findOfficers, type Request, toPerson } from '../desk/desk.js';
import type { Person } from '../domain/events.js';
import { approvals, checkVote, countVotes, type Vote } from '../domain/quorum.js';
import { Refused, throwIfRefused } from '../domain/refusal.js';
import { PRIORITY } from '../outbox/message.js';
import { findBlockingHold, withResubmissions } from './reach.js';
import { lastingReason } from './reason.js';

/** Posts a card for a second officer. The request counts as the first approval. */
export function requestErasure(desk: Desk, request: Request, typedReason: string): Promise<Case> {
  const { cases, policy } = desk;
  return asOfficer(desk, request, 'erase', (c, officer, eligible) => {
    if (openErasureRequest(c)) {
      throw new Refused('repeated', 'An officer has already asked to erase this case. Decide on that request’s card.');
    }
    if (eligible.length < OFFICERS_TO_ERASE) {
      throw new Refused('not_approver', 'An erasure takes two approvers besides the asker, and the policy names one.');
    }
    requireErasable(desk, c);
    const data = { reason: lastingReason(typedReason, c.question), keepUntil: keepUntil(desk, c) };
    const requested = cases.record(c.id, { type: 'erasure.requested', data }, officer);
    const content = { kind: 'erasure', index: c.erasureRequests.length } as const;
    const address = { channel: reviewChannel(policy, c), thread: null };
    cases.outbox.enqueue({
      key: requestKey(requested),
      content,
      ...address,
      priority: PRIORITY.decision,
      caseId: c.id,
    });
    return requested;
  });
}

/** The second approval erases the case in the same transaction. `index` says which request's card was clicked. */
export function voteOnErasure(desk: Desk, request: Request, index: number, decision: Vote['decision']): Promise<Case> {
  const { cases } = desk;
  return asOfficer(desk, request, `${decision} erasure`, (c, officer, eligible) => {
    if (!openErasureRequest(c) || index !== c.erasureRequests.length - 1) {
      throw new Refused('wrong_state', 'This request is no longer open. Nothing was changed.');
    }
    if (checkVote(erasurePollOf(c), { voter: officer.id, decision, eligible })) {
      throw new Refused('repeated', 'You have already approved this erasure. It is waiting for a second officer.');
    }
    if (decision === 'approve') requireErasable(desk, c);
    const voted = cases.record(c.id, { type: 'erasure.voted', data: { decision, eligible } }, officer);
    cases.outbox.refresh(requestKey(voted));
    if (countVotes(erasurePollOf(voted)) === 'approved') eraseWithResubmissions(cases, voted);
    return cases.get(c.id);
  });
}

function eraseWithResubmissions(cases: CaseStore, c: Case): void {
  const officers = approvals(erasurePollOf(c)).map(({ by }) => by);
  for (const { id } of withResubmissions(cases, c)) {
    cases.erase(id, { cause: id === c.id ? 'officers' : 'resubmission', officers, actor: officers.at(-1) ?? null });
  }
}

/** Asks Slack who may act, then runs `work` in a transaction on a case that is not yet erased. */
function asOfficer(
  desk: Desk,
  { user, caseId }: Request,
  action: string,
  work: (c: Case, officer: Person, eligible: string[]) => Case,
): Promise<Case> {
  const { cases, directory, policy } = desk;
  // An erasure is the one thing that can be done in Slack to a terminal's case.
  const request = cases.find(caseId)?.origin === 'terminal' ? { user } : { user, caseId };
  return attempt(desk, request, action, async (member) => {
    const { asker } = cases.get(caseId);
    const ofTier = await findOfficers(desk, cases.get(caseId));
    // A tier with one approver borrows the second officer from the others.
    const people = ofTier.length >= OFFICERS_TO_ERASE ? ofTier : await confirm(directory.people(allApprovers(policy)));
    const eligible = people.filter((id) => id !== asker.id);
    return cases.ledger.transact(() => {
      const c = cases.get(caseId);
      throwIfRefused(checkOfficer(c, member, action === 'erase' ? ofTier : eligible));
      if (c.erased) throw new Refused('repeated', 'This case has already been erased.');
      return work(c, toPerson(member), eligible);
    });
  });
}

function requireErasable({ cases, pause }: Desk, c: Case): void {
  if (pause.ledgerBroken) throw new Refused('paused', 'The ledger failed verification, so nothing can be erased.');
  const hold = findBlockingHold(cases, standingHolds(cases.ledger), withResubmissions(cases, c));
  if (!hold) return;
  throw new Refused(
    'kept',
    `Nothing was erased: there is a legal hold on ${scopeInWords(hold.scope)}, which covers this case or one that quotes it. Two officers must lift it first: see /countersign keep list.`,
  );
}

/** The last day of the policy's minimum period for this case, if that is still to come. */
function keepUntil({ cases, policy }: Desk, c: Case): string | null {
  const { keepAtLeast } = policy.retention;
  if (!keepAtLeast) return null;
  const now = cases.ledger.clock();
  const end = DateTime.fromISO(lastChangedAt(c) ?? now.toISOString(), { zone: policy.firm.timeZone }).plus(keepAtLeast);
  return end.toJSDate() > now ? end.toISODate() : null;
}

/** The key of the card of the case's latest request. */
export function requestKey({ id, erasureRequests }: Case): string {
  return `erasure:${id}:${erasureRequests.length - 1}`;
}
