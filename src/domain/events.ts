import { z } from 'zod';
import { CASE_EVENTS, decision, person } from './case-events.js';
import { documentInfo, relation } from './documents.js';
import { label, quotes, quoting, sharedText, structure } from './fields.js';

// These schemas are the ledger's format, and fields.ts gives the words for writing one. Events already recorded must
// still parse, so a field that is added later is optional, has a default, or is supplied by a step in UPCASTS.

export type { Delivery, Person, Release, ReviewCause, Timers, Verdict } from './case-events.js';

export const pauseMode = z.enum(['off', 'hold_all', 'answer_nothing']);
export type PauseMode = z.infer<typeof pauseMode>;

const text = z.string();
const document = structure(documentInfo);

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
  /** A legal hold: nothing that it covers can be erased. The days of a period are inclusive. */
  'keep.placed': structure(
    z.object({
      keep: text,
      scope: z.union([
        z.object({ case: text }),
        z.object({ person }),
        z.object({ from: text, to: text, timeZone: text }),
      ]),
      reason: text,
      channel: text,
    }),
  ),
  /** A vote on lifting a legal hold. The first is the request. */
  'keep.voted': z.object({ keep: label, decision, eligible: z.array(label) }),
  'keep.lifted': z.object({ keep: label, officers: z.array(person) }),
  'retention.noticed': z.object({ closedBefore: label, eraseAt: label, cases: z.number() }),
  /** `kept` were spared by legal holds. */
  'retention.applied': z.object({ closedBefore: label, cases: z.number(), kept: z.number() }),
  /** An officer who is away is not reminded, and cannot be handed a case. */
  'officer.marked': z.object({ officer: person, away: z.boolean() }),
  'backup.made': z.object({ seq: z.number(), hash: label }),
  /** Anything that happened between `backupAt` and this event is missing from the record. */
  'ledger.restored': z.object({ backupAt: label, seq: z.number(), hash: label }),
  /** After a restore: a question that was asked in the gap, and so has no case. Null is what its source does not say. */
  'question.lost': structure(
    z.object({ reference: text.nullable(), asker: text, channel: text, ts: text, state: text.nullable() }),
  ),
  /** After a restore: the record has been compared with this source. `others` counts its other lost events, by type. */
  'ledger.reconciled': z.object({ source: z.enum(['replaced_ledger', 'slack']), others: z.record(label, z.number()) }),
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
export type NewEvent<T extends EventType = EventType> = Fact<T> & {
  case: string | null;
  actor: z.infer<typeof person> | null;
};

/** `at` is UTC, in ISO 8601 with milliseconds. */
export type RecordedEvent<T extends EventType = EventType> = NewEvent<T> & { seq: number; at: string };

export const LIBRARY_CHANGES = ['document.added', 'document.updated', 'document.removed', 'link.decided'] as const;
