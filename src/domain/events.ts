import type { DocumentInfo } from './documents.js';
import type { Checks, Evidence, Reason } from './findings.js';
import type { ModelCall, Step } from './research.js';

export interface Person {
  id: string;
  name: string;
}

export type Delivery = 'thread' | 'private';
export type PauseMode = 'off' | 'hold_all' | 'answer_nothing';
export type Release = 'unreviewed' | 'approved' | 'edited' | 'terminal';
export type ReviewCause = 'spot_check' | 'report' | 'recall';
export type Verdict = 'fine' | 'should_have_been_held' | 'flagged' | 'retracted';

/** Working minutes from the delivery of the card. */
export interface Timers {
  remindAfter: number;
  escalateAfter: number;
  expireAfter: number;
}

/** Everything that can happen to a case, by event type. These shapes are part of the ledger's format. */
export interface CaseEvents {
  /** The actor is the asker. A terminal case has the channel "terminal". */
  'case.asked': {
    origin: 'slack' | 'terminal';
    channel: string;
    ts: string;
    thread: string;
    direct: boolean;
    question: string;
    attachments: string[];
    resubmits: string | null;
  };
  /** Names need calls to Slack, which cannot wait before the acknowledgement. */
  'case.identified': { askerName: string; channelName: string };
  'case.declined': { cause: string; message: string };
  'case.started': { policy: string };
  'case.requeued': { cause: 'crash' | 'shutdown' };
  'model.called': ModelCall;
  'tool.called': Step;
  /** `model` wrote the draft, as provider/name. `notices` are written by code and shown with the answer. */
  'draft.checked': { draft: string; model: string; notices: string[] } & Checks;
  /** The tier's terms are copied, so the case keeps them when the policy changes. */
  'case.held': { tier: string; reasons: Reason[]; channel: string; quorum: number; timers: Timers; delivery: Delivery };
  /** The card is delivered whole, and the review's clock starts. */
  'hold.shown': { remindAt: string; escalateAt: string; expireAt: string };
  'hold.reminded': Record<string, never>;
  'hold.escalated': { to: string[] };
  'hold.queried': { question: string };
  /** `ts` is the asker's message, when the reply was typed in the thread. */
  'hold.answered': { reply: string; ts: string | null };
  /** A document that the waiting draft cites has changed. */
  'hold.warned': { warning: string };
  'hold.marked': { mark: 'need_not_have_been_held' };
  'draft.edited': { text: string; replaces: string; evidence: Evidence };
  /** `message` goes to the asker; `note` stays with compliance. */
  'vote.cast': {
    decision: 'approve' | 'reject';
    textHash: string;
    eligible: string[];
    message: string | null;
    note: string | null;
  };
  'case.released': { text: string; textHash: string; release: Release };
  'case.rejected': { message: string };
  'case.expired': Record<string, never>;
  'case.withdrawn': { cause: 'asker' | 'edited' | 'deleted' };
  'case.failed': { cause: string; message: string };
  'case.retracted': { reason: string };
  /** The question's message changed after the case closed. */
  'case.amended': { cause: 'edited' | 'deleted' };
  'case.flagged': { notice: string };
  'feedback.given': { helpful: true };
  'review.opened': { review: string; cause: ReviewCause; detail: string };
  'review.closed': { review: string; verdict: Verdict };
  'source.viewed': { doc: string; sha256: string; page: number | null };
}

/** Events that change no case. Deliveries and refusals name the case that they concern, if any. */
export interface OtherEvents {
  'action.refused': { action: string; reason: string };
  /** `text` is what the message shows, as plain text. */
  'message.delivered': { kind: string; channel: string; ts: string; part: number; text: string };
  'message.undeliverable': { kind: string; channel: string; cause: string };
  'bot.started': { version: string; models: string[]; embeddings: string; policy: string; skipped: string[] };
  'policy.loaded': { version: string; text: string };
  'pause.changed': { mode: PauseMode; reason: string };
  /** `replaces` is the hash of the version that this one succeeds. */
  'document.added': { document: DocumentInfo; replaces: string | null };
  'document.updated': { document: DocumentInfo; previous: DocumentInfo };
  'document.removed': { document: DocumentInfo };
  'checkpoint.signed': { seq: number; hash: string; token: string };
  'ledger.broken': { problems: string[] };
  'export.made': { filter: Record<string, string>; cases: number; manifestHash: string };
  /** An officer took the marked questions, as examples for the policy. */
  'examples.taken': { questions: number };
  'backup.made': { seq: number; hash: string };
  /** Anything that happened between `backupAt` and this event is missing from the record. */
  'ledger.restored': { backupAt: string; seq: number; hash: string };
}

export type EventData = CaseEvents & OtherEvents;
export type EventType = keyof EventData;

/** What happened, as a union that narrows on `type`. */
export type Fact<T extends EventType = EventType> = { [K in T]: { type: K; data: EventData[K] } }[T];
export type CaseFact = Fact<keyof CaseEvents>;

/** The actor is null when the bot acts by itself. */
export type NewEvent<T extends EventType = EventType> = Fact<T> & { case: string | null; actor: Person | null };

/** `at` is UTC, in ISO 8601 with milliseconds. */
export type RecordedEvent<T extends EventType = EventType> = NewEvent<T> & { seq: number; at: string };
