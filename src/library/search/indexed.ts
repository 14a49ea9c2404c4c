import type { DocumentInfo } from '../../domain/documents.js';
import type { Entry } from '../catalogue/entry.js';
import { frequency } from '../store/postings.js';
import type { Version } from '../store/version.js';
import { type Term, termsOf, wordsOf } from '../text/terms.js';
import { type Period, periodOf } from './period.js';

/** A document that can be searched. */
export interface IndexedDocument {
  entry: Entry;
  version: Version;
}

export function passagesIn(documents: readonly IndexedDocument[]): number {
  return documents.reduce((sum, { version }) => sum + version.passages, 0);
}

export function passagesWith(term: Term, documents: readonly IndexedDocument[]): number {
  return documents.reduce((sum, { version }) => sum + frequency(version.vocabulary, term), 0);
}

/** BM25's inverse document frequency. */
export function rarity(count: number, total: number): number {
  return Math.log(1 + (total - count + 0.5) / (count + 0.5));
}

/** What a document is known by. */
interface Label {
  terms: Set<Term>;
  /** The words of its file name, in lower case. */
  words: string[];
  period: Period;
}

const labels = new WeakMap<DocumentInfo, Label>();

export function labelOf({ entry: { info } }: IndexedDocument): Label {
  let label = labels.get(info);
  if (!label) {
    const name = info.doc.replace(/\.[^.]+$/, '');
    const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L}{3})(?=\d)/gu, ' ');
    const period = periodOf(info);
    const dates = [...period.years, ...period.quarters.map((quarter) => `Q${quarter}`)];
    const terms = new Set(termsOf([name, spaced, info.title, ...dates].join(' ')));
    label = { terms, words: wordsOf(name.toLowerCase()), period };
    labels.set(info, label);
  }
  return label;
}
