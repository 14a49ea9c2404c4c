import { isFigure, type Term, termOf, termsOf } from '../text/terms.js';
import { type Holding, passagesIn, passagesWith } from './holding.js';
import { labelOf } from './label.js';

/** Some words of the question that point at some documents. */
interface Mention {
  terms: Term[];
  holdings: Holding[];
  /** How sure it is that these words are a name, from 0 to 1. */
  certainty: number;
}

const CERTAINTY = { capitalised: 0.6, leastSpelledOut: 0.5, leastAbbreviated: 0.3 };

export function mentionsIn(words: readonly string[], holdings: readonly Holding[]): Mention[] {
  const mentions = new Map<string, Mention>();
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    const run = runTogether(words.slice(index, index + 4), holdings);
    const mention = run?.mention ?? spelledOut(word, index === 0, holdings) ?? abbreviated(word, holdings);
    if (mention) mentions.set(mention.terms.join(), mention);
    index += (run?.length ?? 1) - 1;
  }
  return [...mentions.values()];
}

/** "North Wind Bank", for a file called NORTHWINDBANK_2024 or nwb_2024. */
function runTogether(words: readonly string[], all: readonly Holding[]): { mention: Mention; length: number } | null {
  for (let length = words.length; length >= 2; length--) {
    const run = words.slice(0, length);
    const initials =
      length >= 3 && run.every((word) => termOf(word) !== null) ? [run.map((word) => word[0]).join('')] : [];
    const forms = [run.join(''), ...initials].map((form) => form.toLowerCase());
    const holdings = all.filter((holding) => forms.some((form) => labelOf(holding).words.includes(form)));
    if (holdings.length > 0) return { mention: { terms: termsOf(run.join(' ')), holdings, certainty: 1 }, length };
  }
  return null;
}

/** A word of a file name or title is a name if other documents seldom use it, or if it was typed as one. */
function spelledOut(word: string, first: boolean, all: readonly Holding[]): Mention | null {
  const term = termOf(word);
  if (term === null || isFigure(term) || /^(q[1-4]|fy|\p{L})$/iu.test(word)) return null;
  const holdings = all.filter((holding) => labelOf(holding).terms.has(term));
  if (holdings.length === 0) return null;
  const inFileName = holdings.some((holding) => labelOf(holding).words.includes(word.toLowerCase()));
  const capitalised = inFileName && /\p{Lu}/u.test(first ? word.slice(1) : word);
  const certainty = Math.max(exclusiveness(term, holdings, all), capitalised ? CERTAINTY.capitalised : 0);
  return certainty >= CERTAINTY.leastSpelledOut ? { terms: [term], holdings, certainty } : null;
}

/** A ticker or a short form: its letters come in order in a file's name, and that issuer's documents use it. */
function abbreviated(word: string, all: readonly Holding[]): Mention | null {
  const term = termOf(word);
  if (term === null || !/^[A-Z][A-Za-z]{2,5}$/.test(word)) return null;
  const pattern = new RegExp(`^${[...word.toLowerCase()].join('[a-z]*?')}`);
  const holdings = all.filter((holding) => pattern.test(labelOf(holding).words.join('').slice(0, 40)));
  if (holdings.length === 0 || passagesWith(term, holdings) === 0) return null;
  const certainty = exclusiveness(term, holdings, all);
  return certainty >= CERTAINTY.leastAbbreviated
    ? { terms: [term], holdings, certainty: Math.max(certainty, CERTAINTY.capitalised) }
    : null;
}

/** 1 when only these documents use the term, and 0 when they use it no more than their size would suggest. */
function exclusiveness(term: Term, holdings: readonly Holding[], all: readonly Holding[]): number {
  const everywhere = passagesWith(term, all);
  const share = everywhere === 0 ? 1 : passagesWith(term, holdings) / everywhere;
  const expected = passagesIn(holdings) / passagesIn(all);
  return expected < 1 ? (share - expected) / (1 - expected) : 0;
}
