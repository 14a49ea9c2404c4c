import { isFigure, type Term } from '../text/terms.js';

/** A version's terms, sorted. The postings of `terms[i]` run from `starts[i]` to `starts[i + 1]`. */
export interface Vocabulary {
  terms: Uint32Array;
  starts: Uint32Array;
}

/** A posting holds a passage's ordinal above its weight, which takes this many bits. */
export const WEIGHT_BITS = 8;
export const WEIGHT_MASK = 2 ** WEIGHT_BITS - 1;

const K1 = 1.2;
const B = 0.6;
/** Fixed, so that adding a document changes no other's weights. */
const USUAL_LENGTH = 80;

/** BM25's weight for each term of a passage, from 1 to WEIGHT_MASK. The query supplies the rarity. */
export function weigh(terms: Iterable<Term>): Map<Term, number> {
  const weights = new Map<Term, number>();
  for (const term of terms) weights.set(term, (weights.get(term) ?? 0) + 1);
  const damping = K1 * (1 - B + (B * wordCount(terms)) / USUAL_LENGTH);
  for (const [term, count] of weights) weights.set(term, Math.ceil((WEIGHT_MASK * count) / (count + damping)));
  return weights;
}

export function wordCount(terms: Iterable<Term>): number {
  let count = 0;
  for (const term of terms) if (!isFigure(term)) count++;
  return count;
}

export function invert(passages: readonly (readonly Term[])[]): Vocabulary & { postings: Uint32Array } {
  const lists = new Map<Term, number[]>();
  for (const [ordinal, passage] of passages.entries()) {
    for (const [term, weight] of weigh(passage)) {
      if (!lists.has(term)) lists.set(term, []);
      lists.get(term)?.push(ordinal * 2 ** WEIGHT_BITS + weight);
    }
  }
  const terms = Uint32Array.from(lists.keys()).sort();
  const starts = [0];
  const postings: number[] = [];
  for (const term of terms) {
    for (const posting of lists.get(term) ?? []) postings.push(posting);
    starts.push(postings.length);
  }
  return { terms, starts: Uint32Array.from(starts), postings: Uint32Array.from(postings) };
}

/** Where a term's postings start and end. Their number is that of the passages that hold it. */
export function span({ terms, starts }: Vocabulary, term: Term): [number, number] {
  let low = 0;
  let high = terms.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((terms[middle] ?? 0) < term) low = middle + 1;
    else high = middle;
  }
  return terms[low] === term ? [starts[low] ?? 0, starts[low + 1] ?? 0] : [0, 0];
}

export function frequency(vocabulary: Vocabulary, term: Term): number {
  const [start, end] = span(vocabulary, term);
  return end - start;
}
