import type { Delivery, Timers } from '../domain/events.js';

/** The firm's compliance policy: one immutable value. */
export interface Policy {
  /** A hash of `text`. */
  readonly version: string;
  /** All that went into it: the file, the built-in parts that it keeps, and the settings that filled its gaps. */
  readonly text: string;
  /** The firm's file says something. With no file, or an empty one, the built-in policy is all there is. */
  readonly isFirmsOwn: boolean;
  readonly firm: Firm;
  /** Whom to ask when the documents have no answer. */
  readonly askInstead: string;
  /** From the lowest stakes to the highest. A hold that no tier claims goes to the first. */
  readonly tiers: readonly [Tier, ...Tier[]];
  /** The firm's own. */
  readonly routineExamples: readonly string[];
  readonly shippedRoutineExamples: readonly string[];
  /** Whether the two models may lift the classifier's doubt, and the share of those answers that officers then see. */
  readonly screen: { readonly modelMayClear: boolean; readonly clearedSpotCheckRate: number };
  /** User or user-group ids. */
  readonly auditors: readonly string[];
  /** The share of unreviewed answers that officers see afterwards, from 0 to 1. */
  readonly spotCheckRate: number;
  readonly limits: Limits;
  /** Both are counted from the day that a case closes. Null is no limit. */
  readonly retention: { readonly keepAtLeast: CalendarSpan | null; readonly eraseAfter: CalendarSpan | null };
  /** The firm's own web hosts. A link to one of them, or to a host under it, is left clickable. */
  readonly ownHosts: readonly string[];
  /** True admits them. */
  readonly access: { readonly guests: boolean; readonly outsideUsers: boolean; readonly sharedChannels: boolean };
  /** The channel ids that may use each limited collection. A collection that is not named here is open. */
  readonly collections: ReadonlyMap<string, readonly string[]>;
}

export type CalendarSpan = Readonly<Partial<Record<'years' | 'months' | 'days', number>>>;

export interface Firm {
  /** One line on what kind of firm this is. */
  readonly profile: string;
  /** Who is accountable for the bot. */
  readonly owner: string | null;
  readonly timeZone: string;
  readonly workingHours: WorkingHours;
}

export interface WorkingHours {
  /** 1 is Monday and 7 is Sunday. */
  readonly days: readonly number[];
  /** Minutes after midnight; `end` may be 1440. */
  readonly start: number;
  readonly end: number;
  /** YYYY-MM-DD. */
  readonly holidays: readonly string[];
}

export interface Limits {
  readonly questionsPerHour: number;
  readonly questionLength: number;
  readonly dailySpendUsd: number;
}

export interface Tier {
  readonly name: string;
  /** The shipped kinds of request that this tier reviews. */
  readonly kinds: readonly Kind[];
  /** The firm's own, then those of its kinds. */
  readonly rules: readonly Rule[];
  /** The firm's own. */
  readonly examples: readonly string[];
  /** Null until the policy or COMPLIANCE_CHANNEL names one. */
  readonly channel: string | null;
  /** User or user-group ids. */
  readonly approvers: readonly string[];
  readonly quorum: number;
  readonly timers: Timers;
  /** Who is called on escalation; the approvers when empty. */
  readonly escalateTo: readonly string[];
  readonly delivery: Delivery;
}

/** A kind of high-stakes request that ships with the policy. */
export interface Kind {
  readonly name: string;
  /** Completes "It reads like …". */
  readonly description: string;
  readonly examples: readonly string[];
}

/** Holds a text that has one of `phrases` or matches `pattern`. See phrase.ts for what a phrase may hold. */
export interface Rule {
  readonly reason: string;
  readonly phrases: readonly string[];
  /** A regular expression. */
  readonly pattern: string | null;
  /** If there are any, the text must have one of these too. */
  readonly with: readonly string[];
  /** A sentence that has one of these is passed over. */
  readonly unless: readonly string[];
  readonly looksAt: 'question' | 'draft' | 'both';
}
