import type { CaseEvents, CaseFact, Person, Verdict } from '../domain/events.js';
import type { Evidence } from '../domain/findings.js';
import { sha256 } from '../domain/hash.js';
import { addVote, checkVote, countVotes, lapseApprovals, type Poll } from '../domain/quorum.js';
import { type Refusal, refuse } from '../domain/refusal.js';
import type { Draft } from './case.js';
import { awaitsReply, type Case, draftOf, holdOf, pollOf, releaseOnApproval } from './case.js';
import { noQuorum } from './holding.js';
import { isAllowedIn } from './rules.js';

/** What a card showed the officer: the hash of its text, and the count of changes to the asker's replies. */
export interface Seen {
  textHash: string;
  facts?: number;
}

/** What a person can ask to do to a case. */
export type Command =
  | ({ action: 'approve' } & Seen)
  | ({ action: 'edit'; text: string; evidence: Evidence } & Seen)
  | ({ action: 'reject'; message: string; note: string; noteHidden: boolean } & Seen)
  | ({ action: 'use standing answer'; use: CaseEvents['standing.used'] } & Seen)
  | { action: 'assign'; to: Person | null }
  | { action: 'ask back'; question: string }
  | { action: 'mark' }
  | { action: 'unmark' }
  | { action: 'retract'; reason: string }
  | { action: 'review'; review: string; verdict: Exclude<Verdict, 'retracted'> }
  | { action: 'withdraw' }
  | { action: 'resubmit' }
  | { action: 'reply'; reply: string }
  | { action: 'feedback' }
  | { action: 'report'; review: string; problem: string; channel: string };

export type Action = Command['action'];

/** What a decision needs to know besides the case. */
export interface Circumstances {
  by: Person;
  /** The approvers of the case's tier at this moment, less the asker. */
  eligible: string[];
  /** Why nothing can be decided now, if that is so. */
  stopped: string | null;
}

/** An event to record. It names the person who acted, unless `byBot` is set. */
export type Decided = CaseFact & { byBot?: true };
export type Decision = Decided[] | Refusal;

interface Conditions {
  /** A `reader` is anyone who may use the bot. */
  role: 'officer' | 'asker' | 'reader';
  /** It is done to every case that shares the card. */
  wholeCard?: true;
  /** It names what the officer was shown. */
  isVote?: true;
  /** Why the case, as it stands, does not allow it. */
  barrier: (c: Case) => Refusal | null;
}

const whileHeld = (c: Case): Refusal | null => requireState(c, 'held');
const whileReleased = (c: Case): Refusal | null => requireState(c, 'released');
const unless = (allowed: boolean, message: string): Refusal | null => (allowed ? null : refuse('wrong_state', message));

const VOTE: Conditions = { role: 'officer', wholeCard: true, isVote: true, barrier: whileHeld };

export const ACTIONS: Record<Action, Conditions> = {
  approve: VOTE,
  edit: VOTE,
  reject: VOTE,
  'use standing answer': VOTE,
  assign: { role: 'officer', wholeCard: true, barrier: whileHeld },
  'ask back': {
    role: 'officer',
    barrier: (c) =>
      whileHeld(c) ?? unless(!awaitsReply(c), 'The asker has not yet replied to the last question on this card.'),
  },
  mark: {
    role: 'officer',
    barrier: ({ hold, state, erased }) =>
      unless(
        hold?.needless === null && !erased && isAllowedIn(state, 'hold.marked'),
        'This case is already marked, or was stopped for good reason.',
      ),
  },
  unmark: { role: 'officer', barrier: ({ hold }) => unless(Boolean(hold?.needless), 'This case is not marked.') },
  retract: { role: 'officer', wholeCard: true, barrier: whileReleased },
  review: { role: 'officer', barrier: ({ reviews }) => unless(reviews.length > 0, 'There is no such review.') },
  withdraw: { role: 'asker', barrier: whileHeld },
  resubmit: {
    role: 'asker',
    barrier: (c) =>
      unless(c.state === 'expired', 'Only an expired question can be resubmitted.') ??
      unless(!c.amended && !c.erased, 'Your question has changed since you asked. Please ask again in a new message.'),
  },
  reply: {
    role: 'asker',
    barrier: (c) => whileHeld(c) ?? unless(holdOf(c).askBacks.length > 0, 'Compliance has asked you nothing.'),
  },
  feedback: { role: 'reader', barrier: whileReleased },
  report: { role: 'reader', barrier: whileReleased },
};

/** Whether the case allows the action at all. Views ask this to choose their buttons. */
export function can(c: Case, action: Action): boolean {
  return ACTIONS[action].barrier(c) === null;
}

/** Why this person may not take the action now. A click that only opens a form is checked this far. */
export function checkAction(
  c: Case,
  { action, textHash, facts = 0 }: { action: Action } & Partial<Seen>,
  { by, eligible, stopped }: Circumstances,
): Refusal | null {
  const { role, barrier, isVote } = ACTIONS[action];
  const wrongPerson = role === 'officer' ? checkOfficer(c, by, eligible) : role === 'asker' ? checkAsker(c, by) : null;
  const refusal = wrongPerson ?? barrier(c);
  if (refusal) return refusal;
  if (action === 'report' && c.reviews.some(({ openedBy, closed }) => openedBy?.id === by.id && !closed)) {
    return refuse('repeated', 'You have already reported this answer, and compliance has your report.');
  }
  if (stopped && action === 'resubmit') return refuse('paused', `${stopped} Resubmit when it has resumed.`);
  if (!isVote) return null;
  if (stopped) return refuse('paused', `${stopped} Nothing can be decided until it resumes.`);
  const stale = (what: string): Refusal =>
    refuse('outdated', `${what} since you saw it. Read the card again, then decide.`);
  if (textHash !== draftOf(c).hash) return stale('The draft has been edited');
  return facts === holdOf(c).facts ? null : stale('The asker’s reply has changed');
}

export function checkOfficer(
  c: Case,
  { id }: Person,
  eligible: readonly string[],
  askers: readonly string[] = [c.asker.id],
): Refusal | null {
  if (askers.includes(id))
    return refuse('own_request', 'You asked this question, so another approver must deal with it.');
  if (eligible.includes(id)) return null;
  return refuse('not_approver', `You are not an approver for ${c.hold ? `the tier “${c.hold.tier}”` : 'this case'}.`);
}

function checkAsker(c: Case, { id }: Person): Refusal | null {
  return id === c.asker.id ? null : refuse('not_asker', 'Only the person who asked the question can do that.');
}

/** The events that a command comes to, or why it is refused. It reads and writes nothing. */
export function decide(c: Case, command: Command, circumstances: Circumstances): Decision {
  const refusal = checkAction(c, command, circumstances);
  if (refusal) return refusal;
  switch (command.action) {
    case 'approve':
      return approve(pollOf(c), draftOf(c), circumstances);
    case 'use standing answer': {
      const { use } = command;
      const taken = { text: use.text, hash: use.textHash, edited: null, standing: use };
      return replaceAndApprove(c, { type: 'standing.used', data: use }, taken, circumstances);
    }
    case 'assign':
      return [{ type: 'hold.assigned', data: { to: command.to } }];
    case 'edit':
      return given(command.text, 'the text of the answer', (text) => edit(c, { ...command, text }, circumstances));
    case 'reject':
      return given(command.message, 'a reason for the asker', (message) => {
        const { textHash, noteHidden } = command;
        const vote = { textHash, eligible: circumstances.eligible, message, note: command.note.trim() || null };
        return [
          { type: 'vote.cast', data: { decision: 'reject', ...vote, ...(noteHidden && { noteHidden }) } },
          { type: 'case.rejected', data: { message } },
        ];
      });
    case 'ask back':
      return given(command.question, 'a question', (question) => [{ type: 'hold.queried', data: { question } }]);
    case 'mark':
      return [{ type: 'hold.marked', data: { mark: 'need_not_have_been_held' } }];
    case 'unmark':
      return [{ type: 'hold.unmarked', data: {} }];
    case 'retract':
      return given(command.reason, 'a reason', (reason) => retract(c, reason));
    case 'review':
      return closeReview(c, command);
    case 'withdraw':
      return [{ type: 'case.withdrawn', data: { cause: 'asker' } }];
    case 'resubmit':
      // It opens a new case, and leaves this one as it is.
      return [];
    case 'reply':
      return given(command.reply, 'a reply', (reply) => [
        { type: 'hold.replied', data: { change: 'sent', reply, ts: null, files: [] } },
      ]);
    case 'feedback':
      return c.helpful.includes(circumstances.by.id) ? [] : [{ type: 'feedback.given', data: { helpful: true } }];
    case 'report':
      return given(command.problem, 'a description of the problem', (detail) => [
        { type: 'review.opened', data: { review: command.review, cause: 'report', detail, channel: command.channel } },
      ]);
  }
}

type Approved = Pick<Draft, 'text' | 'hash' | 'edited' | 'standing'>;

function approve(poll: Poll, draft: Approved, { by, eligible }: Circumstances): Decision {
  const { text, hash: textHash } = draft;
  if (checkVote(poll, { voter: by.id, decision: 'approve', eligible })) {
    return refuse('repeated', 'You have already approved this text. It is waiting for another approver.');
  }
  const data: CaseEvents['vote.cast'] = { decision: 'approve', textHash, eligible, message: null, note: null };
  const vote: Decided = { type: 'vote.cast', data };
  const votes = addVote(poll.votes, { decision: 'approve', by, at: '', lapsed: false }, eligible);
  if (countVotes({ ...poll, votes }) === 'approved') {
    return [vote, { type: 'case.released', data: { text, textHash, release: releaseOnApproval(draft) } }];
  }
  if (eligible.length >= poll.quorum) return [vote];
  return [vote, { type: 'case.failed', data: noQuorum(poll.quorum, eligible.length), byBot: true }];
}

/** Replaces the draft and approves the new text. An edit that changes nothing is a plain approval. */
function edit(c: Case, command: Extract<Command, { action: 'edit' }>, circumstances: Circumstances): Decision {
  const { text, textHash, evidence } = command;
  if (text === draftOf(c).text.trim()) return approve(pollOf(c), draftOf(c), circumstances);
  const edited = { text, hash: sha256(text), edited: { by: circumstances.by, at: '' } };
  return replaceAndApprove(
    c,
    { type: 'draft.edited', data: { text, replaces: textHash, evidence } },
    edited,
    circumstances,
  );
}

function replaceAndApprove(c: Case, replacement: Decided, draft: Approved, circumstances: Circumstances): Decision {
  const approval = approve({ ...pollOf(c), votes: lapseApprovals(c.votes) }, draft, circumstances);
  return Array.isArray(approval) ? [replacement, ...approval] : approval;
}

/** A retraction also settles each open review of the answer. */
function retract(c: Case, reason: string): Decided[] {
  const closings = c.reviews
    .filter(({ closed }) => !closed)
    .map(({ id }): Decided => ({ type: 'review.closed', data: { review: id, verdict: 'retracted' } }));
  return [{ type: 'case.retracted', data: { reason } }, ...closings];
}

function closeReview(c: Case, { review, verdict }: Extract<Command, { action: 'review' }>): Decision {
  const found = c.reviews.find(({ id }) => id === review);
  if (!found) return refuse('not_found', 'There is no such review.');
  if (found.closed) return refuse('repeated', `${found.closed.by.name} has already closed this review.`);
  const closing: Decided = { type: 'review.closed', data: { review, verdict } };
  return verdict === 'flagged' ? [{ type: 'case.flagged', data: { notice: found.detail } }, closing] : [closing];
}

function requireState(c: Case, state: 'held' | 'released'): Refusal | null {
  if (c.erased) return refuse('wrong_state', 'This case has been erased. Nothing was changed.');
  if (c.state === state) return null;
  const by = (c.retraction ?? c.ending)?.by;
  const already = c.ending ? `is already ${c.state}${by ? `, by ${by.name}` : ''}` : `is not ${state}`;
  return refuse('wrong_state', `This case ${already}. Nothing was changed.`);
}

/** Goes on with what a person typed, trimmed, and refuses a blank. */
function given(typed: string, what: string, next: (text: string) => Decision): Decision {
  return typed.trim() ? next(typed.trim()) : refuse('blank', `Please give ${what}.`);
}
