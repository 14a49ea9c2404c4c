import type { Attachment, CaseContext } from '../domain/attachments.js';
import { PlainError } from '../domain/errors.js';
import type { CaseEvents, Delivery, Person, Release, ReviewCause, Verdict } from '../domain/events.js';
import type { Checks } from '../domain/findings.js';
import type { ActorStamp, Poll, Vote } from '../domain/quorum.js';
import { countVotes } from '../domain/quorum.js';
import type { Usage } from '../domain/research.js';
import type { StandingAnswer } from './standing.js';
import { inForce } from './standing.js';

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

/** Where terminal cases are filed. The bot neither runs nor posts them. */
export const TERMINAL = 'terminal';

export interface Draft extends Checks {
  /** As the model wrote it. */
  original: string;
  /** What would be released: the original, or an officer's edit of it. */
  text: string;
  hash: string;
  edited: ActorStamp | null;
  model: string;
  notices: string[];
  cautions?: string[];
  /** On a shared card, the case whose research this is a copy of. */
  from?: string;
  /** Set when the text is a standing answer's. */
  standing?: Omit<CaseEvents['standing.used'], 'text' | 'textHash' | 'evidence' | 'model'>;
}

export type CaseVote = CaseEvents['vote.cast'] & Vote;

/** An officer's question to the asker. */
export interface AskBack extends ActorStamp {
  question: string;
  replies: Reply[];
}

/** One of the asker's messages to compliance, as it now stands. */
export type Reply = CaseEvents['hold.replied'] & { at: string };

export type Hold = CaseEvents['case.held'] & {
  at: string;
  card: string;
  /** Null until the card is delivered. */
  shown: (CaseEvents['hold.shown'] & { at: string }) | null;
  reminded: boolean;
  escalated: boolean;
  askBacks: AskBack[];
  /** How often the replies have changed. A click names this, so that nobody votes on facts that they have not seen. */
  facts: number;
  assignee: Person | null;
  warnings: string[];
  /** An officer's mark that it need not have been held. */
  needless: ActorStamp | null;
};

/** A second look at a released case. */
export interface Review {
  id: string;
  cause: ReviewCause;
  detail: string;
  openedBy: Person | null;
  openedAt: string;
  closed: (ActorStamp & { verdict: Verdict }) | null;
}

/** How a case first closed. A retraction comes later and is kept apart. */
export interface Ending {
  at: string;
  by: Person | null;
  cause: string | null;
  message: string | null;
}

/** An officer's request to erase the case. The first vote is their own. */
export type ErasureRequest = CaseEvents['erasure.requested'] & { votes: Vote[] };

export interface Erased extends Pick<CaseEvents['case.erased'], 'cause' | 'officers'> {
  seq: number;
  at: string;
  /** What could not be cleared outside the ledger. Null until that work is finished. */
  unreached: string[] | null;
}

/** A question and all that became of it. It is a fold of the case's events: see transition.ts. */
export type Case = CaseEvents['case.asked'] & {
  id: string;
  /** The number of its first event. Cases are ordered by this, since a clock can be wrong. */
  seq: number;
  state: CaseState;
  askedAt: string;
  asker: Person;
  channelName: string;
  mentions: NonNullable<CaseEvents['case.identified']['mentions']>;
  /** The version of the policy that it ran under. */
  policy: string | null;
  /** Runs begun, less those that a clean shutdown gave back. */
  attempts: number;
  /** Where its screening or its tier sends the answer. Null until that is known. */
  delivery: Delivery | null;
  /** The tier that its question alone was screened into, which outlasts a run that fails. */
  screenedAs: string | null;
  usage: Usage;
  /** What came with the question's message. */
  files: Attachment[];
  /** The files and messages that its latest run was given. Null if there were none. */
  context: CaseContext | null;
  /** What the spending cap counts. Unlike `usage.costUsd`, a model of unknown price does not blank it. */
  chargedUsd: number;
  toolCalls: number;
  draft: Draft | null;
  hold: Hold | null;
  votes: CaseVote[];
  release: Release | null;
  ending: Ending | null;
  retraction: (ActorStamp & { reason: string }) | null;
  /** The asker changed their message, perhaps to take something back, so its words are not shown to them again. */
  amended: 'edited' | 'deleted' | null;
  flags: (ActorStamp & { notice: string })[];
  helpful: string[];
  reviews: Review[];
  /** The standing answer that was made from it. */
  standing: StandingAnswer | null;
  erasureRequests: ErasureRequest[];
  erased: Erased | null;
  /** Its state is known only at second hand, from after a restored backup. */
  recovered: CaseEvents['case.recovered'] | null;
};

export function isOpen({ state }: Pick<Case, 'state'>): boolean {
  return OPEN_STATES.some((open) => open === state);
}

export function draftOf({ draft }: Case): Draft {
  if (!draft) throw new PlainError('The case has no draft.');
  return draft;
}

export function holdOf({ hold }: Case): Hold {
  if (!hold) throw new PlainError('The case was never held.');
  return hold;
}

export function standingOf({ standing }: Case): StandingAnswer {
  if (!standing) throw new PlainError('The case has no standing answer.');
  return standing;
}

export function releaseOnApproval({ edited, standing }: Pick<Draft, 'edited' | 'standing'>): Release {
  return standing ? 'standing' : edited ? 'edited' : 'approved';
}

export function pollOf(c: Case): Poll<CaseVote> {
  return { quorum: holdOf(c).quorum, interested: [c.asker.id], votes: c.votes };
}

/** Compliance has asked the asker something, and has no reply yet. */
export function awaitsReply(c: Case): boolean {
  return c.state === 'held' && c.hold?.askBacks.at(-1)?.replies.length === 0;
}

export function repliesOf({ hold }: Case): Reply[] {
  return hold?.askBacks.flatMap(({ replies }) => replies) ?? [];
}

/** The tier whose approvers answer for the case. Null for a routine answer. */
export function tierOf({ hold, draft }: Case): string | null {
  return hold?.tier ?? draft?.standing?.tier ?? null;
}

/** The outbox key of the case's card, which it may share. */
export function cardKey({ id, hold }: Case): string {
  return `card:${hold?.card ?? id}`;
}

export const OFFICERS_TO_ERASE = 2;

/** The votes on the latest request to erase the case. */
export function erasurePollOf({ asker, erasureRequests }: Case): Poll {
  return { quorum: OFFICERS_TO_ERASE, interested: [asker.id], votes: erasureRequests.at(-1)?.votes ?? [] };
}

export function openErasureRequest(c: Case): ErasureRequest | null {
  return !c.erased && countVotes(erasurePollOf(c)) === 'open' ? (c.erasureRequests.at(-1) ?? null) : null;
}

/** When periods of keeping begin. Null while the case is open, or lives on as a standing answer. */
export function lastChangedAt({ ending, retraction, standing }: Case): string | null {
  if (!ending || (standing && inForce(standing))) return null;
  return [ending.at, retraction?.at, standing?.suspension?.at, standing?.retired?.at].reduce<string>(
    (latest, at) => (at && at > latest ? at : latest),
    '',
  );
}

/** The answer goes to the asker alone, and the thread is not already theirs alone. */
export function goesPrivately(c: Case): boolean {
  return c.delivery === 'private' && !c.direct;
}

/** Its own, even ones that came late, or its thread's. */
export function hasFiles({ attachments, files, context }: Case): boolean {
  return attachments.length + files.length + (context?.files.length ?? 0) > 0;
}

/** Whether the question may mean more than its words: it has files or replies, or follows on from something. */
export function hasOwnContext(c: Case): boolean {
  return hasFiles(c) || c.thread !== messageTs(c) || c.continues !== undefined || c.queried === true;
}

/** The question as its asker saw it, since Slack sends a mention as a bare id. */
export function withNames({ question, mentions }: Case): string {
  return mentions.reduce((text, { id, name }) => text.replaceAll(id, () => name), question);
}

/** What every answer says about who wrote it. */
export function authorship({ model, edited, standing }: Pick<Draft, 'model' | 'edited' | 'standing'>): string {
  const isOffline = model.startsWith('offline/');
  if (edited || standing?.edited)
    return `Written by compliance, from ${isOffline ? 'an automated' : 'an AI-written'} draft.`;
  return isOffline
    ? 'Automated answer from an AI tool. No language model wrote it: it is made of quotations and tool results.'
    : 'AI-written.';
}

/** Which automatic checks the text passed. The screen and the second reader never see an officer's edit. */
export function describeChecks({ screening, evidence, concerns = [], reading, edited }: Draft): string {
  const wasRead = reading !== undefined && !edited;
  const passed = [
    screening.tier === null && !edited && 'the risk screen',
    evidence.findings.length === 0 && 'citations and figures',
    wasRead && concerns.every(({ source }) => source !== 'reader') && 'a second model’s reading of the sources',
  ].filter(Boolean);
  return `Checks passed: ${passed.join('; ') || 'none'}.${wasRead ? '' : ' No second model checked its meaning.'}`;
}

/** The reference that people quote. */
export function shortId({ id }: Pick<Case, 'id'>): string {
  return id.slice(0, 8);
}

/** A resubmitted question has no message of its own. Deriving its key from the old one lets it be opened only once. */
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
