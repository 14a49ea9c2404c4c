import { z } from 'zod';
import { attachment, caseContext } from './attachments.js';
import { documentInfo, relation } from './documents.js';
import { label, quotes, quoting, sharedText, structure, textHash } from './fields.js';
import { checks, evidence, reason } from './findings.js';
import { modelCall, step } from './research.js';

// These schemas are the ledger's format, and fields.ts gives the words for writing one. Events already recorded must
// still parse, so a field that is added later is optional, has a default, or is supplied by a step in UPCASTS.

export const person = structure(z.object({ id: z.string(), name: z.string() }));
export type Person = z.infer<typeof person>;

const delivery = z.enum(['thread', 'private']);
export type Delivery = z.infer<typeof delivery>;
const pauseMode = z.enum(['off', 'hold_all', 'answer_nothing']);
export type PauseMode = z.infer<typeof pauseMode>;
const release = z.enum(['unreviewed', 'approved', 'edited', 'terminal']);
export type Release = z.infer<typeof release>;
const reviewCause = z.enum(['spot_check', 'report', 'recall']);
export type ReviewCause = z.infer<typeof reviewCause>;
const verdict = z.enum(['fine', 'should_have_been_held', 'flagged', 'retracted']);
export type Verdict = z.infer<typeof verdict>;

/** Working minutes from the delivery of the card. */
const timers = z.object({ remindAfter: z.number(), escalateAfter: z.number(), expireAfter: z.number() });
export type Timers = z.infer<typeof timers>;

const text = z.string();
const nothing = z.object({});
const document = structure(documentInfo);

/** Everything that can happen to a case, by event type. */
const CASE_EVENTS = {
  /** The actor is the asker. A terminal case has the channel "terminal". */
  'case.asked': z.object({
    origin: z.enum(['slack', 'terminal']),
    channel: label,
    ts: label,
    thread: label,
    direct: z.boolean(),
    question: text,
    attachments: z.array(text),
    resubmits: label.nullable(),
    /** The case that a new direct message follows on from. */
    continues: label.optional(),
    /** The message that the shortcut was used on. The question then has no message or thread of its own. */
    shortcut: z.object({ channel: label, ts: label }).optional(),
    /** A file came with no words, so the question is the bot's wording. */
    implied: z.literal(true).optional(),
  }),
  /** What came with the asker's message, before any of it is fetched. */
  'case.attached': z.object({ files: z.array(attachment) }),
  'case.context_added': caseContext.extend({ quotes }),
  /** Names need calls to Slack, which cannot wait before the acknowledgement. */
  'case.identified': z.object({ askerName: label, channelName: label }),
  'case.declined': z.object({ cause: label, message: text }),
  'case.started': z.object({ policy: label }),
  /** The question's own screening. It says early whether the steps may be shown in the thread. */
  'case.screened': z.object({ delivery }),
  'case.requeued': z.object({ cause: z.enum(['crash', 'shutdown', 'late_file']) }),
  'model.called': modelCall,
  'tool.called': step,
  /** `model` wrote the draft, as provider/name. `notices` are written by code and shown with the answer. */
  'draft.checked': checks.extend({
    draft: text,
    model: label,
    notices: z.array(quoting(text)),
    /** Written by code too, but they tell of the draft, so the asker sees them only with it. */
    cautions: z.array(quoting(text)).optional(),
  }),
  /** The tier's terms are copied, so the case keeps them when the policy changes. */
  'case.held': z.object({
    tier: label,
    reasons: z.array(reason),
    channel: label,
    quorum: z.number(),
    timers,
    delivery,
  }),
  /** The card is delivered whole, and the review's clock starts. */
  'hold.shown': z.object({ remindAt: label, escalateAt: label, expireAt: label }),
  /** The policy became stricter while the case waited. */
  'hold.tightened': z.object({ quorum: z.number(), delivery }),
  'hold.reminded': z.object({ to: z.array(label).optional() }),
  'hold.escalated': z.object({ to: z.array(label) }),
  'hold.queried': z.object({ question: text }),
  /** `ts` is the asker's message, when the reply was typed in the thread. */
  'hold.answered': z.object({ reply: text, ts: label.nullable() }),
  /** A document that the waiting draft cites has changed. */
  'hold.warned': z.object({ warning: text }),
  'hold.marked': z.object({ mark: z.enum(['need_not_have_been_held']) }),
  'hold.unmarked': nothing,
  'draft.edited': z.object({ text, replaces: textHash, evidence }),
  /** `message` goes to the asker; `note` stays with compliance. */
  'vote.cast': z.object({
    decision: z.enum(['approve', 'reject']),
    textHash,
    eligible: z.array(label),
    message: text.nullable(),
    note: text.nullable(),
    /** The asker can read the compliance channel, so the note stays off the card. */
    noteHidden: z.boolean().optional(),
  }),
  'case.released': z.object({ text, textHash, release }),
  'case.rejected': z.object({ message: text }),
  'case.expired': nothing,
  'case.withdrawn': z.object({ cause: z.enum(['asker', 'edited', 'deleted']) }),
  'case.failed': z.object({ cause: label, message: text }),
  'case.retracted': z.object({ reason: text }),
  /** The question's message changed after the case closed. */
  'case.amended': z.object({ cause: z.enum(['edited', 'deleted']) }),
  'case.flagged': z.object({ notice: text }),
  'feedback.given': z.object({ helpful: z.literal(true) }),
  'review.opened': z.object({ review: label, cause: reviewCause, detail: text, channel: label.optional() }),
  'review.closed': z.object({ review: label, verdict }),
  'source.viewed': z.object({ doc: quoting(text), sha256: label, page: z.number().nullable() }),
};

/** Events that change no case. Deliveries and refusals name the case that they concern, if any. */
const OTHER_EVENTS = {
  'action.refused': z.object({ action: label, code: label.optional(), reason: text }),
  /** `text` is what the message shows, as plain text. */
  'message.delivered': z.object({
    kind: label,
    channel: label,
    ts: label,
    part: z.number(),
    text: quoting(text),
    quotes,
  }),
  'message.undeliverable': z.object({ kind: label, channel: label, cause: label }),
  'bot.started': structure(
    z.object({
      version: text,
      models: z.array(text),
      embeddings: text,
      policy: text,
      skipped: z.array(text),
      publicKey: text.optional(),
      /** The settings that protect something, to compare with the next start's. */
      safeguards: z.record(text, z.boolean()).optional(),
    }),
  ),
  /** What compliance was told had changed since the start before. */
  'controls.changed': structure(z.object({ weaker: z.array(text), other: z.array(text) })),
  /** An operator said that this is meant to be gone. `versions` are the hashes of lost originals. */
  'loss.accepted': z.object({ what: z.enum(['policy', 'ledger', 'key', 'originals']), versions: z.array(label) }),
  'policy.loaded': z.object({ version: label, text: sharedText }),
  'pause.changed': z.object({ mode: pauseMode, reason: text }),
  /** `replaces` is the hash of the version that this one succeeds. */
  'document.added': z.object({ document, replaces: label.nullable() }),
  /** `reread` marks what a newer reader found in the same file. */
  'document.updated': z.object({ document, previous: document, reread: z.literal(true).optional() }),
  'document.removed': z.object({ document }),
  /** One document's words, on `page` of the one that `statedIn` names, say that the newer does this to the older. */
  'link.proposed': structure(
    z.object({
      link: z.string(),
      relation,
      newer: documentInfo.pick({ doc: true, sha256: true }),
      older: documentInfo.pick({ doc: true, sha256: true }),
      statedIn: z.enum(['newer', 'older']),
      page: z.number(),
      quote: z.string(),
    }),
  ),
  'link.decided': z.object({ link: label, decision: z.enum(['confirmed', 'dismissed']) }),
  /** So many of the library's `total` left the documents folder at once that the scan did not remove them. */
  'removal.held': structure(
    z.object({
      removal: z.string(),
      documents: z.array(documentInfo.pick({ doc: true, sha256: true })),
      total: z.number(),
    }),
  ),
  'removal.decided': z.object({ removal: label, decision: z.enum(['remove', 'keep']) }),
  /** `widened`: more have gone, and a new removal is held in its place. */
  'removal.ended': z.object({ removal: label, cause: z.enum(['removed', 'returned', 'widened']) }),
  'checkpoint.signed': z.object({ seq: z.number(), hash: label, token: label }),
  'ledger.broken': z.object({ problems: z.array(label) }),
  /** `about` is what was searched for, such as a customer's name. It is erased with any of the cases that it found. */
  'export.made': z.object({
    filter: z.record(label, label),
    cases: z.number(),
    manifestHash: label,
    publicKey: label.optional(),
    about: text.optional(),
    quotes,
  }),
  /** Who each tier's users and user groups are in Slack, from now until the next of these. */
  'approvers.resolved': z.object({
    policy: label,
    tiers: z.array(
      z.object({
        name: label,
        quorum: z.number(),
        reviews: z.array(label),
        approvers: z.array(z.object({ id: label, people: z.array(person) })),
      }),
    ),
  }),
  /** An officer took the marked questions, as examples for the policy. */
  'examples.taken': z.object({ questions: z.number() }),
  /** The chain goes on in a newer format from this event. */
  'format.changed': z.object({ from: z.number(), to: z.number() }),
  /** The case's text is gone. `restore` repeats an erasure that the restored backup was too old to know of. */
  'case.erased': z.object({
    cause: z.enum(['officers', 'retention', 'restore']),
    /** Who asked for it, and then who approved it. */
    officers: z.array(person),
    /** The events outside the case that quoted it, and lost that text too. */
    quotedIn: z.array(z.number()),
    /** By event number, the hash of each body that now stands in for one of format 1. */
    redacted: z.record(label, label),
  }),
  'backup.made': z.object({ seq: z.number(), hash: label }),
  /** Anything that happened between `backupAt` and this event is missing from the record. */
  'ledger.restored': z.object({ backupAt: label, seq: z.number(), hash: label }),
};

export const EVENT_SCHEMAS = { ...CASE_EVENTS, ...OTHER_EVENTS };

/**
 * For a type whose shape has changed by more than an optional field, the steps that take recorded data from version 1
 * to 2, from 2 to 3, and so on. Each event records its version, and is brought up to date whenever it is read.
 */
export const UPCASTS: { [T in EventType]?: readonly ((data: Record<string, unknown>) => Record<string, unknown>)[] } =
  {};

type DataOf<Schemas> = { [T in keyof Schemas]: z.output<Schemas[T]> };
export type CaseEvents = DataOf<typeof CASE_EVENTS>;
export type OtherEvents = DataOf<typeof OTHER_EVENTS>;
export type EventData = CaseEvents & OtherEvents;
export type EventType = keyof EventData;

/** What happened, as a union that narrows on `type`. */
export type Fact<T extends EventType = EventType> = { [K in T]: { type: K; data: EventData[K] } }[T];
export type CaseFact = Fact<keyof CaseEvents>;

/** The actor is null when the bot acts by itself. */
export type NewEvent<T extends EventType = EventType> = Fact<T> & { case: string | null; actor: Person | null };

/** `at` is UTC, in ISO 8601 with milliseconds. */
export type RecordedEvent<T extends EventType = EventType> = NewEvent<T> & { seq: number; at: string };
