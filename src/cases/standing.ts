import type { CaseEvents } from '../domain/events.js';
import { type ActorStamp, addVote, countVotes, type Poll } from '../domain/quorum.js';

/** One set of terms, with the votes on it. */
export type Terms = CaseEvents['standing.proposed'] & Poll & { proposed: ActorStamp };

/**
 * A text that compliance has approved for whoever asks the same again. It is part of the case that it was made from,
 * so its words are erased with that case.
 */
export interface StandingAnswer {
  /** The terms last proposed, whatever became of them. */
  latest: Terms;
  /** The terms last approved. They stay in force while a change waits for its quorum. */
  approved: Terms | null;
  /** Whether `latest` waits for votes. */
  voting: boolean;
  suspension: (CaseEvents['standing.suspended'] & { at: string }) | null;
  retired: ActorStamp | null;
  /** How often compliance has been asked to act on it. Each proposal and each suspension is a new message. */
  notices: number;
}

export type StandingStatus = 'proposed' | 'in_force' | 'suspended' | 'retired' | 'not_approved';

export function statusOf(answer: StandingAnswer): StandingStatus {
  if (inForce(answer)) return 'in_force';
  if (answer.voting) return 'proposed';
  if (answer.retired) return 'retired';
  return answer.suspension ? 'suspended' : 'not_approved';
}

/** The terms on which it may be given now, if it may. */
export function inForce(answer: StandingAnswer | null): Terms | null {
  return !answer || answer.suspension || answer.retired ? null : answer.approved;
}

export function withProposal(
  answer: StandingAnswer | null,
  terms: CaseEvents['standing.proposed'],
  proposed: ActorStamp,
): StandingAnswer {
  const before = answer ?? { approved: null, suspension: null, retired: null, notices: 0 };
  return { ...before, latest: { ...terms, votes: [], proposed }, voting: true, notices: before.notices + 1 };
}

export function withVote(
  answer: StandingAnswer,
  { decision, eligible }: CaseEvents['standing.voted'],
  stamp: ActorStamp,
): StandingAnswer {
  const latest = {
    ...answer.latest,
    votes: addVote(answer.latest.votes, { ...stamp, decision, lapsed: false }, eligible),
  };
  const count = countVotes(latest);
  const inPlace = count === 'approved' ? { approved: latest, suspension: null, retired: null } : {};
  return { ...answer, latest, voting: count === 'open', ...inPlace };
}

/** Votes that were cast before the cause arose do not count. One that is retired, or was never approved, stays so. */
export function withSuspension(
  answer: StandingAnswer | null,
  suspension: NonNullable<StandingAnswer['suspension']>,
): StandingAnswer | null {
  if (!answer || ['retired', 'not_approved'].includes(statusOf(answer))) return answer;
  return { ...answer, voting: false, suspension, notices: answer.notices + 1 };
}
