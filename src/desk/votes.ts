import { approvals, type Case } from '../cases/case.js';
import { noQuorum } from '../cases/holding.js';
import { evidenceFor } from '../cases/research.js';
import { draftOf, holdOf } from '../cases/transition.js';
import { asOfficer, type Desk, Refusal, type Request, required, requireState, type Standing } from './desk.js';

/** A request that names the hash of the text that the officer was shown. */
export interface Ballot extends Request {
  textHash: string;
}

/** Checks a click that only opens a form. The submit is checked again. */
export function beginDecision(desk: Desk, ballot: Ballot, action: 'edit' | 'reject'): Promise<Case> {
  return asOfficer(desk, ballot, action, ({ c }) => {
    requireDecidable(desk, c, ballot);
    return c;
  });
}

export function approve(desk: Desk, ballot: Ballot): Promise<Case> {
  return asOfficer(desk, ballot, 'approve', (standing) => {
    requireDecidable(desk, standing.c, ballot);
    return castApproval(desk, standing);
  });
}

/** Replaces the draft and approves the new text. `rewrite` is given the text that the edit began on. */
export function editAndApprove(desk: Desk, ballot: Ballot, rewrite: (draft: string) => string): Promise<Case> {
  return asOfficer(desk, ballot, 'edit', (standing) => {
    const { c, officer } = standing;
    requireDecidable(desk, c, ballot);
    const text = required(rewrite(draftOf(c).text), 'the text of the answer');
    if (text === draftOf(c).text.trim()) return castApproval(desk, standing);
    const data = { text, replaces: ballot.textHash, evidence: evidenceFor(desk, c, text, desk.cases.stepsOf(c.id)) };
    return castApproval(desk, { ...standing, c: desk.cases.record(c.id, { type: 'draft.edited', data }, officer) });
  });
}

/** One rejection ends the case, whatever the quorum. */
export function reject(desk: Desk, ballot: Ballot, words: { message: string; note: string }): Promise<Case> {
  return asOfficer(desk, ballot, 'reject', ({ c, officer, eligible }) => {
    requireDecidable(desk, c, ballot);
    const message = required(words.message, 'a reason for the asker');
    const vote = { textHash: ballot.textHash, eligible, message, note: words.note.trim() || null };
    desk.cases.record(c.id, { type: 'vote.cast', data: { decision: 'reject', ...vote } }, officer);
    return desk.cases.record(c.id, { type: 'case.rejected', data: { message } }, officer);
  });
}

function requireDecidable({ brake }: Desk, c: Case, { textHash }: Ballot): void {
  requireState(c, 'held');
  const stopped = brake.stopped();
  if (stopped) throw new Refusal(`${stopped} Nothing can be decided until it resumes.`);
  if (textHash !== draftOf(c).hash) {
    throw new Refusal('The draft has been edited since you saw it. Read the card again, then decide.');
  }
}

function castApproval({ cases }: Desk, { c, officer, eligible }: Standing): Case {
  if (approvals(c).some(({ by }) => by.id === officer.id)) {
    throw new Refusal('You have already approved this text. It is waiting for another approver.');
  }
  const { text, hash: textHash, edited } = draftOf(c);
  const vote = { decision: 'approve', textHash, eligible, message: null, note: null } as const;
  const voted = cases.record(c.id, { type: 'vote.cast', data: vote }, officer);

  const { quorum } = holdOf(c);
  if (approvals(voted).length >= quorum) {
    const release = edited ? 'edited' : 'approved';
    return cases.record(c.id, { type: 'case.released', data: { text, textHash, release } }, officer);
  }
  if (eligible.length >= quorum) return voted;
  return cases.record(c.id, { type: 'case.failed', data: noQuorum(quorum, eligible.length) });
}
