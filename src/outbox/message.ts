/** A day's figures for one compliance channel. It holds no text: a subject is the ids of the cases that asked it. */
export interface Digest {
  since: string;
  waiting: number;
  overdue: string[];
  decided: { approved: number; rejected: number; expired: number; standing: number };
  unanswered: { example: string; askers: number }[];
}

/** What a message is about. Its words are rendered from stored state each time it is delivered. */
export type Content =
  | { kind: 'progress' }
  | { kind: 'receipt' }
  | { kind: 'outcome' }
  /** A row from format 1 names no card: it is the case's own. */
  | { kind: 'card'; card?: string }
  | { kind: 'retraction' }
  | { kind: 'retracted'; others: number }
  | { kind: 'replied'; facts: number; to: readonly string[] }
  | { kind: 'standing'; notice: number }
  | { kind: 'erasure'; index: number }
  | { kind: 'keep'; keep: string; lifting: number | null }
  | { kind: 'retention'; closedBefore: string; cases: number; eraseAt?: string; kept?: number }
  | { kind: 'digest'; digest: Digest }
  | { kind: 'query'; index: number }
  | { kind: 'flag'; index: number }
  | { kind: 'nudge'; stage: 'reminder' | 'escalation'; to: readonly string[] }
  | { kind: 'review'; review: string }
  | { kind: 'recall'; review: string; change: string }
  | { kind: 'published'; text: string }
  | { kind: 'link'; id: string }
  | { kind: 'removal'; id: string }
  | { kind: 'help' }
  | { kind: 'alert'; text: string }
  | { kind: 'controls'; weaker: readonly string[]; other: readonly string[] }
  | { kind: 'checkpoint'; seq: number; token: string };

export type Kind = Content['kind'];
export type ContentOf<K extends Kind> = Extract<Content, { kind: K }>;

/**
 * Who may read each kind. `compliance` shows a draft, other people's questions or the firm's controls, so it enters
 * only a channel that is private at that moment. `asker` never enters a channel that has become shared.
 */
const AUDIENCE: Record<Kind, 'asker' | 'compliance' | 'anyone'> = {
  progress: 'asker',
  receipt: 'asker',
  outcome: 'asker',
  retraction: 'asker',
  query: 'asker',
  flag: 'asker',
  card: 'compliance',
  nudge: 'compliance',
  retracted: 'compliance',
  replied: 'compliance',
  standing: 'compliance',
  erasure: 'compliance',
  keep: 'compliance',
  retention: 'compliance',
  digest: 'compliance',
  review: 'compliance',
  recall: 'compliance',
  controls: 'compliance',
  published: 'compliance',
  link: 'compliance',
  removal: 'compliance',
  help: 'anyone',
  alert: 'anyone',
  checkpoint: 'anyone',
};

export function isForCompliance({ content }: Pick<OutboxMessage, 'content'>): boolean {
  return AUDIENCE[content.kind] === 'compliance';
}

export function isForAsker({ content }: Pick<OutboxMessage, 'content'>): boolean {
  return AUDIENCE[content.kind] === 'asker';
}

/** A user's id as the channel means a direct message. */
export interface Address {
  channel: string;
  thread: string | null;
}

export const PRIORITY = { decision: 0, notice: 1, progress: 2 } as const;

/** A message that Slack should show. Enqueuing the same key again brings the message up to date. */
export interface NewMessage extends Address {
  key: string;
  content: Content;
  priority: number;
  caseId?: string;
  asker?: string;
}

/** One Slack post. A long message needs several. */
export interface Part {
  /** Null until Slack is known to have it. */
  ts: string | null;
  /** Of what Slack shows; null when that is in doubt. */
  hash: string | null;
  /** Set before each call, and cleared once its outcome is known. */
  sending: { at: string; hash: string; text: string; caseId?: string | null } | null;
}

/** What changes as a message is delivered. */
export interface DeliveryState extends Address {
  /** The version that Slack shows; 0 before the first. */
  delivered: number;
  parts: Part[];
  /** Slack refused its blocks, so it goes as plain text. */
  plain: boolean;
  attempts: number;
  retryAt: string | null;
  /** Why it was given up. */
  abandoned: string | null;
}

/** A row of the outbox. */
export interface OutboxMessage extends DeliveryState {
  id: string;
  caseId: string | null;
  asker: string | null;
  content: Content;
  priority: number;
  createdAt: string;
  /** The version that Slack should show. */
  wanted: number;
}

/** The key of a case's one message of this kind. */
export function messageKey(kind: 'progress' | 'receipt' | 'outcome', caseId: string): string {
  return `${kind}:${caseId}`;
}
