import { mayGoUnreviewed } from '../checks/release.js';
import { PlainError } from '../domain/errors.js';
import type { CaseEvents, Person, RecordedEvent } from '../domain/events.js';
import { ERASED, ERASED_HASH } from '../domain/fields.js';
import { sha256 } from '../domain/hash.js';
import type { ActorStamp, Poll } from '../domain/quorum.js';
import { approvals, checkVote, countVotes, type VoteProblem } from '../domain/quorum.js';
import {
  awaitsReply,
  type Case,
  type CaseState,
  CLOSED_STATES,
  draftOf,
  erasurePollOf,
  holdOf,
  isOpen,
  OFFICERS_TO_ERASE,
  OPEN_STATES,
  openErasureRequest,
  pollOf,
  releaseOnApproval,
} from './case.js';
import { questionKey } from './same-question.js';
import type { StandingAnswer } from './standing.js';
import { inForce } from './standing.js';

export type CaseEventType = keyof CaseEvents;
export type CaseEvent = RecordedEvent<CaseEventType>;

/** The event may not happen to the case as it stands. It rolls back the transaction that tried. */
export class IllegalTransition extends PlainError {}

interface Rule<T extends CaseEventType> {
  in: readonly CaseState[];
  /** Who the event must name. An `officer` is anyone but the asker: a vote also lists who was eligible. */
  by?: 'asker' | 'officer' | 'anyone';
  check?: (c: Case, event: RecordedEvent<T>) => void;
}

const ANY_STATE = [...OPEN_STATES, ...CLOSED_STATES];

/** What may happen to a case. The bot writes through these rules, and verification reads through them again. */
const RULES: { [T in CaseEventType]: Rule<T> } = {
  'case.asked': { in: [] },
  // A withdrawal can overtake a run, which still records the calls that it had begun.
  'case.identified': { in: ANY_STATE },
  'case.attached': { in: ANY_STATE, by: 'asker' },
  'case.context_added': { in: ANY_STATE },
  'case.screened': { in: ANY_STATE },
  'model.called': { in: ANY_STATE },
  'tool.called': { in: ANY_STATE },
  'case.declined': { in: ['queued', 'running'] },
  'case.started': { in: ['queued'] },
  'case.requeued': { in: ['running'] },
  'draft.checked': { in: ['running'], check: (c) => insist(!c.draft, 'a second draft') },
  'case.held': {
    in: ['running'],
    check: (c, { data }) => {
      insist(c.draft !== null, 'a hold with no draft');
      insist(Number.isInteger(data.quorum) && data.quorum >= 1, 'a hold that needs no approval');
    },
  },
  'hold.joined': {
    in: ['held'],
    check: (c) => insist(c.votes.length === 0 && holdOf(c).card !== c.id, 'a draft replaced on its own card'),
  },
  'hold.separated': { in: ['held'] },
  'hold.assigned': { in: ['held'], by: 'officer' },
  'hold.shown': { in: ['held'] },
  'hold.extended': { in: ['held'] },
  'hold.tightened': {
    in: ['held'],
    check: (c, { data }) => {
      const { quorum, delivery } = holdOf(c);
      const asPrivate = data.delivery === 'private' || delivery === 'thread';
      insist(Number.isInteger(data.quorum) && data.quorum >= quorum && asPrivate, 'a hold made less strict');
    },
  },
  'hold.reminded': { in: ['held'] },
  'hold.escalated': { in: ['held'] },
  'hold.queried': { in: ['held'], by: 'officer', check: (c) => insist(!awaitsReply(c), 'a second open question') },
  'hold.answered': { in: ['held'], by: 'asker', check: (c) => insist(awaitsReply(c), 'a reply to no question') },
  'hold.replied': {
    in: ['held'],
    by: 'asker',
    check: (c) => insist(holdOf(c).askBacks.length > 0, 'a reply to no question'),
  },
  'hold.warned': { in: ['held'] },
  'hold.marked': {
    in: ['held', 'released', 'expired', 'withdrawn'],
    by: 'officer',
    check: (c) => insist(c.hold?.needless === null, 'a mark on a case that is marked or was never held'),
  },
  'hold.unmarked': {
    in: ['held', ...CLOSED_STATES],
    by: 'officer',
    check: (c) => insist(Boolean(c.hold?.needless), 'an undoing of no mark'),
  },
  'draft.edited': {
    in: ['held'],
    by: 'officer',
    check: (c, { data }) => insist(data.replaces === draftOf(c).hash, 'an edit of an outdated text'),
  },
  'vote.cast': { in: ['held'], by: 'anyone', check: checkCaseVote },
  'case.released': { in: ['running', 'held'], check: checkRelease },
  'case.rejected': { in: ['held'], by: 'anyone', check: checkRejection },
  'case.expired': { in: ['held'] },
  // Format 1 did not have to name the asker.
  'case.withdrawn': {
    in: OPEN_STATES,
    check: (c, { actor }) =>
      insist(!actor || actor.id === c.asker.id, 'case.withdrawn by someone other than the asker'),
  },
  'case.failed': { in: OPEN_STATES },
  'case.retracted': { in: ['released'], by: 'officer' },
  'case.amended': { in: CLOSED_STATES, by: 'asker' },
  'case.flagged': { in: ['released'], by: 'officer' },
  'feedback.given': { in: ['released'], by: 'anyone' },
  'review.opened': {
    in: ['released'],
    check: (c, { data }) => insist(!c.reviews.some(({ id }) => id === data.review), 'a review opened twice'),
  },
  'review.closed': {
    in: ['released', 'retracted'],
    by: 'officer',
    check: (c, { data }) => {
      const isOpen = c.reviews.some(({ id, closed }) => id === data.review && !closed);
      insist(isOpen, 'a verdict on no open review');
    },
  },
  'source.viewed': { in: ANY_STATE, by: 'anyone' },
  'standing.used': {
    in: ['running', 'held'],
    check: (c, { data }) => {
      insist(sha256(data.text) === data.textHash, 'a text that is not the standing answer’s');
      insist(c.delivery !== 'private' && c.attachments.length === 0, 'a standing answer to a private question');
      insist(c.state === 'held' || !c.draft, 'a second draft');
    },
  },
  'standing.proposed': { in: ['released', 'retracted'], by: 'officer', check: checkProposal },
  'standing.voted': { in: ['released', 'retracted'], by: 'officer', check: checkStandingVote },
  'standing.suspended': {
    in: ['released', 'retracted'],
    check: ({ standing }) => insist(standing !== null, 'a suspension of no standing answer'),
  },
  'standing.retired': {
    in: ['released', 'retracted'],
    by: 'officer',
    check: ({ standing }) => insist(standing !== null, 'a retirement of no standing answer'),
  },
  'erasure.requested': {
    in: ANY_STATE,
    by: 'officer',
    check: (c) => insist(!c.erased && !openErasureRequest(c), 'a second request to erase'),
  },
  'erasure.voted': {
    in: ANY_STATE,
    by: 'officer',
    check: (c, event) => {
      insist(openErasureRequest(c) !== null, 'a vote on no request to erase');
      insistOnVote(erasurePollOf(c), event);
    },
  },
  'case.erased': { in: ANY_STATE, check: checkErasure },
  'erasure.finished': { in: CLOSED_STATES, check: (c) => insist(c.erased !== null, 'an end to no erasure') },
  'case.recovered': {
    in: [...OPEN_STATES, 'released'],
    check: (c, { data }) => insist(isOpen(c) || data.state === 'retracted', 'a second ending'),
  },
};

export function isCaseEvent(event: RecordedEvent): event is CaseEvent {
  return Object.hasOwn(RULES, event.type);
}

export function isAllowedIn(state: CaseState, type: CaseEventType): boolean {
  return RULES[type].in.includes(state);
}

export function checkOpening(event: CaseEvent): asserts event is RecordedEvent<'case.asked'> & { case: string } {
  insist(event.type === 'case.asked', `${event.type} came before its question`);
  insist(event.case !== null, 'a question has no case id');
}

export function checkEvent<T extends CaseEventType>(c: Case, event: RecordedEvent<T>): void {
  const { type } = event;
  const { by, check }: Rule<T> = RULES[type];
  insist(isAllowedIn(c.state, type), `${type} on a case that is ${c.state}`);
  if (by) {
    const byAsker = actorOf(event).id === c.asker.id;
    insist(by !== 'asker' || byAsker, `${type} by someone other than the asker`);
    insist(by !== 'officer' || !byAsker, `${type} by the asker`);
  }
  check?.(c, event);
  // The vote that decides a case commits with its ending, so nothing can come between them.
  const count = c.state === 'held' ? countVotes(pollOf(c)) : 'open';
  insist(count !== 'rejected' || type === 'case.rejected', `${type} after a rejection`);
  insist(count !== 'approved' || type === 'case.released', `${type} after the last approval`);
}

const VOTE_PROBLEMS: Record<VoteProblem, string> = {
  own_request: 'a vote by the asker',
  not_approver: 'a vote by someone who was not eligible',
  already_decided: 'a vote after the case was decided',
  already_approved: 'a second approval',
};

function insistOnVote(poll: Poll, event: RecordedEvent<'vote.cast' | 'standing.voted' | 'erasure.voted'>): void {
  const problem = checkVote(poll, { ...event.data, voter: actorOf(event).id });
  if (problem) insist(false, VOTE_PROBLEMS[problem]);
}

function checkCaseVote(c: Case, event: RecordedEvent<'vote.cast'>): void {
  insistOnVote(pollOf(c), event);
  insist(event.data.textHash === draftOf(c).hash, 'a vote on another text');
  insist(c.origin === 'slack', 'a vote on a terminal case');
}

function checkRelease(c: Case, { data: { text, textHash, release } }: RecordedEvent<'case.released'>): void {
  const { draft, hold } = c;
  insist(draft !== null && text === draft.text && textHash === draft.hash, 'a release of another text');
  if (release === 'terminal') {
    insist(c.origin === 'terminal', 'a terminal release of a Slack case');
  } else if (release === 'unreviewed') {
    insist(!hold, 'a release without a quorum');
    insist(mayGoUnreviewed(draft), 'a release of a draft that must be held');
  } else if (release === 'standing') {
    insist(draft.standing !== undefined, 'a standing release of another text');
    insist(!hold || countVotes(pollOf(c)) === 'approved', 'a release without a quorum');
  } else {
    insist(hold !== null && countVotes(pollOf(c)) === 'approved', 'a release without a quorum');
    insist(release === releaseOnApproval(draft), 'a release that misstates whether it was edited');
  }
}

function checkRejection(c: Case, event: RecordedEvent<'case.rejected'>): void {
  const vote = c.votes.at(-1);
  const voted = vote?.decision === 'reject' && vote.by.id === actorOf(event).id;
  insist(voted || c.origin === 'terminal', 'a rejection with no vote');
}

function checkProposal(c: Case, { data }: RecordedEvent<'standing.proposed'>): void {
  insist(c.hold !== null && c.release !== null && !c.erased, 'a standing answer from a case that was not approved');
  insist(c.delivery !== 'private' && c.attachments.length === 0, 'a standing answer to a private question');
  insist(data.quorum >= c.hold.quorum, 'a standing answer on weaker terms than its case');
  insist(data.version === (c.standing?.latest.version ?? 0) + 1, 'terms out of order');
  insist(sha256(data.text) === data.textHash, 'a text that is not the standing answer’s');
}

function checkStandingVote({ standing }: Case, event: RecordedEvent<'standing.voted'>): void {
  const { version, textHash } = event.data;
  insist(standing?.voting === true && version === standing.latest.version, 'a vote on terms that are not proposed');
  insist(textHash === standing.latest.textHash, 'a vote on another text');
  insistOnVote(standing.latest, event);
}

/** The one rule that spans two cases. `answer` is the standing answer that `use` names, and `c` the case just before. */
export function checkUse(answer: StandingAnswer | null, c: Case, use: CaseEvents['standing.used']): void {
  const terms = inForce(answer);
  insist(terms?.version === use.version, 'a use of a standing answer that is not in force');
  const approvers = (stamps: readonly ActorStamp[]): string => stamps.map(({ by }) => by.id).join();
  insist(approvers(use.approvals) === approvers(approvals(terms)), 'a use that misnames its approvers');
  // Once either case is erased, there is nothing left to compare.
  if (terms.textHash === ERASED_HASH || c.question === ERASED) return;
  insist(use.textHash === terms.textHash, 'a text that is not the standing answer’s');
  const isWording = terms.wordings.map(questionKey).includes(questionKey(c.question));
  insist(c.state === 'held' || isWording, 'a standing answer to another question, with no vote');
}

function checkErasure(c: Case, { data: { cause, officers } }: RecordedEvent<'case.erased'>): void {
  insist(!c.erased, 'a second erasure');
  if (cause === 'officers') insist(countVotes(erasurePollOf(c)) === 'approved', 'an erasure without two officers');
  if (cause === 'retention') insist(!isOpen(c), 'an erasure of an open case for its age');
  const named = new Set(officers.flatMap(({ id }) => (id === c.asker.id ? [] : id)));
  if (cause === 'resubmission') insist(named.size >= OFFICERS_TO_ERASE, 'an erasure without two officers');
}

export function actorOf({ actor, type }: { actor: Person | null; type: string }): Person {
  insist(actor !== null, `${type} names nobody`);
  return actor;
}

function insist(condition: boolean, problem: string): asserts condition {
  if (!condition) throw new IllegalTransition(`Not allowed: ${problem}.`);
}
