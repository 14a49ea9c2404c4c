import type { Entry } from '../catalogue/entry.js';
import { frequency } from '../store/postings.js';
import type { Version } from '../store/version.js';
import type { Term } from '../text/terms.js';

/** A document that can be searched. */
export interface Holding {
  entry: Entry;
  version: Version;
}

export function passagesIn(holdings: readonly Holding[]): number {
  return holdings.reduce((sum, { version }) => sum + version.passages, 0);
}

export function passagesWith(term: Term, holdings: readonly Holding[]): number {
  return holdings.reduce((sum, { version }) => sum + frequency(version.vocabulary, term), 0);
}

/** BM25's inverse document frequency. */
export function rarity(count: number, total: number): number {
  return Math.log(1 + (total - count + 0.5) / (count + 0.5));
}
