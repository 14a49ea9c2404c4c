import { wordCount } from '../store/postings.js';
import type { PassageTerms } from '../store/store.js';
import type { Term } from '../text/terms.js';
import type { Phrase } from './glossary.js';
import type { Meaning } from './meaning.js';
import type { Query } from './query.js';

/** How a page matches a question. */
export interface PageMatch {
  /** The passage to show. */
  ordinal: number;
  /** BM25 over terms and phrases: of the best passage, the whole page, and the best heading. */
  passage: number;
  page: number;
  heading: number;
  /** That of the closest passage; null without vectors. */
  closeness: number | null;
  /** The query's terms and phrases that are on the page, each as its terms joined. */
  present: Set<string>;
  /** The same, for its headings. */
  headed: Set<string>;
  words: number;
}

/** A term, or a phrase. */
interface Feature {
  key: string;
  phrase: Phrase;
  weight: number;
}

type Counts = Map<Feature, number>;

const K1 = 0.6;
const B = 0.6;
const USUAL_HEADING = 8;
const SIEVE_MASK = 0xfff;

/** Scores pages against one question. */
export class Matcher {
  private readonly byFirstTerm = new Map<Term, Feature[]>();
  /** Marks the low bits of each first term. Most of a page's terms stop here, which is cheaper than the map. */
  private readonly sieve = new Uint8Array(SIEVE_MASK + 1);

  constructor(
    query: Query,
    private readonly meaning: Meaning | null,
    /** The words in a passage, on average. */
    private readonly usualLength: number,
  ) {
    const terms = [...query.terms].map(([term, weight]) => ({ phrase: [term], weight }));
    for (const { phrase, weight } of [...terms, ...query.phrases]) {
      const first = phrase[0] ?? 0;
      this.sieve[first & SIEVE_MASK] = 1;
      this.byFirstTerm.set(first, [...(this.byFirstTerm.get(first) ?? []), { key: phrase.join(), phrase, weight }]);
    }
  }

  match(passages: readonly PassageTerms[]): PageMatch {
    const whole: Counts = new Map();
    const headed = new Set<string>();
    const scored = passages.map(({ ordinal, terms, headingTerms, vector }) => {
      const counts = this.count(terms);
      for (const [feature, count] of counts) whole.set(feature, (whole.get(feature) ?? 0) + count);
      const inHeadings = this.count(headingTerms);
      for (const { key } of inHeadings.keys()) headed.add(key);
      const words = wordCount(terms);
      return {
        ordinal,
        words,
        score: bm25(counts, words / this.usualLength),
        heading: bm25(inHeadings, headingTerms.length / USUAL_HEADING),
        closeness: this.meaning && vector ? this.meaning.closeness(vector) : null,
      };
    });
    const words = scored.reduce((sum, one) => sum + one.words, 0);
    const passage = Math.max(...scored.map((one) => one.score));
    const closenesses = scored.flatMap((one) => one.closeness ?? []);
    const worth = (one: (typeof scored)[number]): number => one.score / (passage || 1) + (one.closeness ?? 0);
    return {
      ordinal: scored.reduce((best, one) => (worth(one) > worth(best) ? one : best)).ordinal,
      passage,
      page: bm25(whole, words / this.usualLength),
      heading: Math.max(...scored.map((one) => one.heading)),
      closeness: closenesses.length > 0 ? Math.max(...closenesses) : null,
      present: new Set([...whole.keys()].map((feature) => feature.key)),
      headed,
      words,
    };
  }

  private count(terms: Uint32Array): Counts {
    const counts: Counts = new Map();
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at] ?? 0;
      if (this.sieve[term & SIEVE_MASK] === 0) continue;
      for (const feature of this.byFirstTerm.get(term) ?? []) {
        if (standsAt(feature.phrase, terms, at)) counts.set(feature, (counts.get(feature) ?? 0) + 1);
      }
    }
    return counts;
  }
}

function standsAt(phrase: Phrase, terms: Uint32Array, at: number): boolean {
  for (let offset = 1; offset < phrase.length; offset++) if (terms[at + offset] !== phrase[offset]) return false;
  return true;
}

/** `length` is 1 for a text of the usual length. */
function bm25(counts: Counts, length: number): number {
  const damping = K1 * (1 - B + B * length);
  let score = 0;
  for (const [{ weight }, count] of counts) score += (weight * count) / (count + damping);
  return score;
}
