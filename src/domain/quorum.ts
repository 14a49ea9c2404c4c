import type { Person } from './events.js';

/** Who did something, and when. */
export interface ActorStamp {
  by: Person;
  at: string;
}

export interface Vote extends ActorStamp {
  decision: 'approve' | 'reject';
  /** An approval stops counting when its subject changes, or its giver is no longer an approver. */
  lapsed: boolean;
}

/** Anything that officers vote on. It takes `quorum` different approvers, and one rejection ends it. */
export interface Poll<V extends Vote = Vote> {
  quorum: number;
  /** The ids of those whose own request it is. They may not vote. */
  interested: readonly string[];
  votes: readonly V[];
}

export type VoteProblem = 'own_request' | 'not_approver' | 'already_decided' | 'already_approved';

/** Why this vote may not be cast, if it may not. `eligible` is everyone who may vote at this moment. */
export function checkVote(
  poll: Poll,
  { voter, decision, eligible }: { voter: string; decision: Vote['decision']; eligible: readonly string[] },
): VoteProblem | null {
  if (poll.interested.includes(voter)) return 'own_request';
  if (!eligible.includes(voter)) return 'not_approver';
  if (countVotes(poll) !== 'open') return 'already_decided';
  const repeated = decision === 'approve' && approvals(poll).some(({ by }) => by.id === voter);
  return repeated ? 'already_approved' : null;
}

export function addVote<V extends Vote>(votes: readonly V[], vote: V, eligible: readonly string[]): V[] {
  return [...lapseApprovals(votes, ({ by }) => !eligible.includes(by.id)), vote];
}

export function lapseApprovals<V extends Vote>(votes: readonly V[], which: (vote: V) => boolean = () => true): V[] {
  return votes.map((vote) => (vote.decision === 'approve' && which(vote) ? { ...vote, lapsed: true } : vote));
}

/** The approvals that still count. */
export function approvals<V extends Vote>({ votes }: { votes: readonly V[] }): V[] {
  return votes.filter((vote) => vote.decision === 'approve' && !vote.lapsed);
}

export function countVotes(poll: Poll): 'approved' | 'rejected' | 'open' {
  if (poll.votes.some(({ decision }) => decision === 'reject')) return 'rejected';
  return approvals(poll).length >= Math.max(1, poll.quorum) ? 'approved' : 'open';
}
