import { type Case, type CaseVote, isOpen } from '../cases/case.js';
import { approvals } from '../domain/quorum.js';

/** Every way in which a case can stand, in the order that the report lists them. */
export const OUTCOME_NAMES = {
  unreviewed: 'Released without review',
  approved: 'Approved by compliance',
  edited: 'Edited, then approved by compliance',
  standing: 'Given a standing answer',
  recovered: 'Released in the gap of a restore',
  terminal: 'Released in a terminal, not by compliance',
  rejected: 'Rejected by compliance',
  dismissed: 'Rejected in a terminal, not by compliance',
  retracted: 'Released, then retracted',
  expired: 'Expired undecided',
  withdrawn: 'Withdrawn',
  declined: 'Declined (access, limit or pause)',
  failed: 'Failed (a fault)',
  open: 'Still open',
} as const;
export type Outcome = keyof typeof OUTCOME_NAMES;

export function outcomeOf(c: Case): Outcome {
  if (isOpen(c)) return 'open';
  if (c.state === 'released' && c.recovered) return 'recovered';
  if (c.state === 'released') return c.origin === 'terminal' ? 'terminal' : (c.release ?? 'unreviewed');
  if (c.state === 'rejected' && c.origin === 'terminal') return 'dismissed';
  return c.state as Outcome;
}

/** The officers' votes that settled the case. None if it closed in any other way, a terminal's y or n included. */
export function decidingVotes(c: Case): CaseVote[] {
  if (c.origin === 'terminal') return [];
  if (c.state === 'rejected') return c.votes.filter((vote) => vote.decision === 'reject');
  return c.release && c.hold ? approvals(c) : [];
}

/** Clock time since the card was delivered. */
export function secondsSinceShown({ hold }: Case, at: string): number | null {
  return hold && Math.max(0, Math.round((Date.parse(at) - Date.parse(hold.shown?.at ?? hold.at)) / 1000));
}
