import { z } from 'zod';
import { attachment, caseContext } from './attachments.js';
import { label, quotes, quoting, structure, textHash } from './fields.js';
import { checks, evidence, reason } from './findings.js';
import { modelCall, step } from './research.js';

export const person = structure(z.object({ id: z.string(), name: z.string() }));
export type Person = z.infer<typeof person>;

const delivery = z.enum(['thread', 'private']);
export type Delivery = z.infer<typeof delivery>;
const release = z.enum(['unreviewed', 'approved', 'edited', 'terminal', 'standing']);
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
export const decision = z.enum(['approve', 'reject']);
const deadlines = z.object({ remindAt: label, escalateAt: label, expireAt: label });

/** `model` wrote the draft, as provider/name. `notices` are written by code and shown with the answer. */
const checkedDraft = checks.extend({
  draft: text,
  model: label,
  notices: z.array(quoting(text)),
  /** Written by code too, but they tell of the draft, so the asker sees them only with it. */
  cautions: z.array(quoting(text)).optional(),
});

/** A standing answer's text. `edited` says that an officer wrote some of it. */
const standingText = z.object({ text, textHash, evidence, model: label, edited: z.boolean() });

/** Everything that can happen to a case, by event type. */
export const CASE_EVENTS = {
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
    /** It is resubmitted after an exchange with compliance, which bears on it. */
    queried: z.literal(true).optional(),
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
  'case.identified': z.object({
    askerName: label,
    channelName: label,
    /** The people and channels that the question names by id, such as @U02BOB0001. */
    mentions: z.array(z.object({ id: text, name: text })).optional(),
  }),
  'case.declined': z.object({ cause: label, message: text }),
  'case.started': z.object({ policy: label }),
  /** The question's own screening. It says early whether the steps may be shown in the thread, or with null, not yet. */
  'case.screened': z.object({ delivery: delivery.nullable(), tier: label.optional() }),
  'case.requeued': z.object({ cause: z.enum(['crash', 'shutdown', 'late_file']) }),
  'model.called': modelCall,
  'tool.called': step,
  'draft.checked': checkedDraft,
  /** The tier's terms are copied, so the case keeps them when the policy changes. */
  'case.held': z.object({
    tier: label,
    reasons: z.array(reason),
    channel: label,
    quorum: z.number(),
    timers,
    delivery,
    /** The card that it shares with the same question. Otherwise it has its own, named by the case's id. */
    card: label.optional(),
  }),
  /** The case takes a copy of its card's draft, which the case `from` researched, in place of its own. */
  'hold.joined': checkedDraft.extend({ from: label, reasons: z.array(reason) }),
  /** The case leaves a shared card for one of its own. */
  'hold.separated': z.object({ card: label }),
  /** An officer takes the case, hands it on, or with null gives it up. Any approver may still decide it. */
  'hold.assigned': z.object({ to: person.nullable() }),
  /** The card is delivered whole, and the review's clock starts. */
  'hold.shown': deadlines,
  /** A pause has ended, and the time that it took is given back. */
  'hold.extended': deadlines,
  /** The policy became stricter while the case waited. */
  'hold.tightened': z.object({ quorum: z.number(), delivery }),
  'hold.reminded': z.object({ to: z.array(label).optional() }),
  'hold.escalated': z.object({ to: z.array(label) }),
  'hold.queried': z.object({ question: text }),
  /** The asker's one reply, as format 1 took it. */
  'hold.answered': z.object({ reply: text, ts: label.nullable() }),
  /** The asker sent, edited or deleted a reply, so earlier approvals lapse. `ts` is null for one sent in the form. */
  'hold.replied': z.object({
    change: z.enum(['sent', 'edited', 'deleted']),
    reply: text,
    ts: label.nullable(),
    thread: label.optional(),
    files: z.array(attachment),
  }),
  /** A document that the waiting draft cites has changed. */
  'hold.warned': z.object({ warning: text }),
  'hold.marked': z.object({ mark: z.enum(['need_not_have_been_held']) }),
  'hold.unmarked': nothing,
  'draft.edited': z.object({ text, replaces: textHash, evidence }),
  /** `message` goes to the asker; `note` stays with compliance. */
  'vote.cast': z.object({
    decision,
    textHash,
    eligible: z.array(label),
    message: text.nullable(),
    note: text.nullable(),
    /** The asker can read the compliance channel, so the note stays off the card. */
    noteHidden: z.boolean().optional(),
    /** The officer voted once, on a shared card, and that vote is also on this other case. */
    sharedWith: label.optional(),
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

  /** The case takes the text of the standing answer that was made from the case `answer`. */
  'standing.used': standingText.extend({
    answer: label,
    version: z.number(),
    tier: label,
    approvals: z.array(z.object({ by: person, at: label })),
  }),
  /** Terms for giving this case's answer to whoever asks the same again. Each renewal or edit is a new version. */
  'standing.proposed': standingText.extend({
    version: z.number(),
    wordings: z.array(text),
    /** The one channel where it may be given, or "direct"; null for wherever its sources may be read. */
    place: label.nullable(),
    /** YYYY-MM-DD. */
    reviewOn: label,
    tier: label,
    channel: label,
    quorum: z.number(),
    /** Those who asked the question, and so may not vote. */
    interested: z.array(label),
  }),
  /** The vote that makes the quorum puts the terms in force. */
  'standing.voted': z.object({ decision, version: z.number(), textHash, eligible: z.array(label) }),
  'standing.suspended': z.object({
    cause: z.enum(['document', 'review_date', 'policy', 'retracted', 'erased', 'restore']),
    detail: label,
  }),
  'standing.retired': nothing,

  /** The request is its officer's approval. `keepUntil` ends the policy's minimum period, if that is still running. */
  'erasure.requested': z.object({ reason: label, keepUntil: label.nullable() }),
  'erasure.voted': z.object({ decision, eligible: z.array(label) }),
  /**
   * The case's text is gone. A `resubmission` goes with the case that it repeats. `restore` repeats an erasure that the
   * restored backup was too old to know of.
   */
  'case.erased': z.object({
    cause: z.enum(['officers', 'resubmission', 'retention', 'restore']),
    /** Who asked for it, and then who approved it. */
    officers: z.array(person),
    /** The events outside the case that quoted it, and lost that text too. */
    quotedIn: z.array(z.number()),
    /** By event number, the hash of each body that now stands in for one of format 1. */
    redacted: z.record(label, label),
  }),
  /** Files and Slack are cleared too, but for what is listed. */
  'erasure.finished': z.object({ unreached: z.array(label) }),

  /** After a restore: how the case ended in the time that the backup lacks, by the word of `source`. */
  'case.recovered': z.object({
    state: z.enum(['released', 'rejected', 'expired', 'withdrawn', 'declined', 'failed', 'retracted']),
    source: z.enum(['replaced_ledger', 'slack']),
    /** Slack gives the state alone. */
    by: z.array(person),
    at: label.nullable(),
    /** The answer, or the reason for a rejection or retraction. */
    text: text.nullable(),
  }),
};
