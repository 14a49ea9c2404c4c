import type { Passage } from '../domain/documents.js';
import type { CaseEvents, Person, Release, ReviewCause, Verdict } from '../domain/events.js';
import type { Evidence, Screening } from '../domain/findings.js';
import type { Usage } from '../domain/research.js';

export const OPEN_STATES = ['queued', 'running', 'held'] as const;
export const CLOSED_STATES = [
  'released',
  'rejected',
  'expired',
  'withdrawn',
  'declined',
  'failed',
  'retracted',
] as const;
export type CaseState = (typeof OPEN_STATES)[number] | (typeof CLOSED_STATES)[number];

/** Who did something, and when. */
export interface Signed {
  by: Person;
  at: string;
}

/** A step without its bulk; the whole of it is in the ledger. */
export interface StepOutline {
  tool: string;
  isError: boolean;
  pages: Pick<Passage, 'doc' | 'page'>[];
  /** The query, sum or table result. It comes from the model, so the asker sees it only after release. */
  working: string | null;
}

export interface Draft {
  /** As the model wrote it. */
  original: string;
  /** What would be released: the original, or an officer's edit of it. */
  text: string;
  hash: string;
  edited: Signed | null;
  model: string;
  notices: string[];
  screening: Screening;
  evidence: Evidence;
}

export type Vote = CaseEvents['vote.cast'] & Signed & { lapsed: boolean };

export interface Query extends Signed {
  question: string;
  reply: CaseEvents['hold.answered'] | null;
}

export type Hold = CaseEvents['case.held'] & {
  at: string;
  /** Null until the card is delivered. */
  shown: (CaseEvents['hold.shown'] & { at: string }) | null;
  reminded: boolean;
  escalated: boolean;
  queries: Query[];
  warnings: string[];
  /** An officer's mark that it need not have been held. */
  needless: Signed | null;
};

/** A second look at a released case. */
export interface Review {
  id: string;
  cause: ReviewCause;
  detail: string;
  openedBy: Person | null;
  openedAt: string;
  closed: (Signed & { verdict: Verdict }) | null;
}

/** How a case first closed. A retraction comes later and is kept apart. */
export interface Ending {
  at: string;
  by: Person | null;
  cause: string | null;
  message: string | null;
}

/** A question and all that became of it. It is a fold of the case's events: see transition.ts. */
export type Case = CaseEvents['case.asked'] & {
  id: string;
  state: CaseState;
  askedAt: string;
  asker: Person;
  channelName: string;
  /** The version of the policy that it ran under. */
  policy: string | null;
  /** Runs begun, less those that a clean shutdown gave back. */
  attempts: number;
  steps: StepOutline[];
  usage: Usage;
  toolCalls: number;
  draft: Draft | null;
  hold: Hold | null;
  votes: Vote[];
  release: Release | null;
  ending: Ending | null;
  retraction: (Signed & { reason: string }) | null;
  /** The question's message changed after the case closed. */
  amended: boolean;
  flags: (Signed & { notice: string })[];
  helpful: string[];
  reviews: Review[];
};

export function isOpen({ state }: Pick<Case, 'state'>): boolean {
  return OPEN_STATES.some((open) => open === state);
}

/** Approvals of the text as it now stands. */
export function approvals({ votes }: Case): Vote[] {
  return votes.filter((vote) => vote.decision === 'approve' && !vote.lapsed);
}

/** What every answer says about who wrote it. `model` is provider/name. */
export function authorship(model: string): string {
  return model.startsWith('offline/')
    ? 'Automated answer from an AI tool. No language model wrote it: it is made of quotations and tool results.'
    : 'AI-written.';
}

/** The reference that people quote. */
export function shortId({ id }: Pick<Case, 'id'>): string {
  return id.slice(0, 8);
}

/** A resubmitted question has no message of its own. Its key is made from the old one, so it can be opened only once. */
export function resubmittedTs(ts: string): string {
  return `${ts}+`;
}

/** The Slack message that asked the question. */
export function messageTs({ ts }: Case): string {
  return ts.replace(/\++$/, '');
}

/** When the next timer of a hold falls due. */
export function dueAt({ state, hold }: Case): string | null {
  if (state !== 'held' || !hold?.shown) return null;
  if (!hold.reminded) return hold.shown.remindAt;
  return hold.escalated ? hold.shown.expireAt : hold.shown.escalateAt;
}
