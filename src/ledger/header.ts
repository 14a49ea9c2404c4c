import { sha256 } from '../domain/hash.js';

/** A place in the chain: an event's number and the hash of its header. */
export interface Head {
  seq: number;
  hash: string;
}

export const EMPTY_HEAD: Head = { seq: 0, hash: '0'.repeat(64) };

/** A stretch of the chain: the events after one place, up to and including an event number. */
export interface Stretch {
  after: Head;
  until: number;
}

export const WHOLE_CHAIN: Stretch = { after: EMPTY_HEAD, until: Number.MAX_SAFE_INTEGER };

/** What the chain runs over. It holds no text, so every export can carry every header. */
export interface Header {
  seq: number;
  at: string;
  type: string;
  caseTag: string | null;
  bodyHash: string;
  prev: string;
}

/** Ties a header to its case without naming the case, so that a withheld body of a disclosed case shows. */
export function caseTagOf(caseId: string | null): string | null {
  return caseId === null ? null : sha256(caseId).slice(0, 32);
}

/** Canonical JSON: with the keys in this order, JSON.stringify gives what RFC 8785 asks for. */
export function headerText({ at, bodyHash, caseTag, prev, seq, type }: Header): string {
  return JSON.stringify({ at, bodyHash, caseTag, prev, seq, type });
}
