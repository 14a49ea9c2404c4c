import { isFigure, type Term, termOf, termsOf } from '../text/terms.js';
import { type IndexedDocument, labelOf, passagesIn, passagesWith } from './indexed.js';

/** Some words of the question that point at some documents. */
interface Mention {
  terms: Term[];
  documents: IndexedDocument[];
  /** How sure it is that these words are a name, from 0 to 1. */
  certainty: number;
}

const CERTAINTY = { capitalised: 0.6, leastSpelledOut: 0.5, leastAbbreviated: 0.3 };

export function mentionsIn(words: readonly string[], documents: readonly IndexedDocument[]): Mention[] {
  const mentions = new Map<string, Mention>();
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    const run = runTogether(words.slice(index, index + 4), documents);
    const mention = run?.mention ?? spelledOut(word, index === 0, documents) ?? abbreviated(word, documents);
    if (mention) mentions.set(mention.terms.join(), mention);
    index += (run?.length ?? 1) - 1;
  }
  return [...mentions.values()];
}

/** "North Wind Bank", for a file called NORTHWINDBANK_2024 or nwb_2024. */
function runTogether(
  words: readonly string[],
  all: readonly IndexedDocument[],
): { mention: Mention; length: number } | null {
  for (let length = words.length; length >= 2; length--) {
    const run = words.slice(0, length);
    const initials =
      length >= 3 && run.every((word) => termOf(word) !== null) ? [run.map((word) => word[0]).join('')] : [];
    const forms = [run.join(''), ...initials].map((form) => form.toLowerCase());
    const documents = all.filter((document) => forms.some((form) => labelOf(document).words.includes(form)));
    if (documents.length > 0) return { mention: { terms: termsOf(run.join(' ')), documents, certainty: 1 }, length };
  }
  return null;
}

/** A word of a file name or title is a name if other documents seldom use it, or if it was typed as one. */
function spelledOut(word: string, first: boolean, all: readonly IndexedDocument[]): Mention | null {
  const term = termOf(word);
  if (term === null || isFigure(term) || /^(q[1-4]|fy|\p{L})$/iu.test(word)) return null;
  const documents = all.filter((document) => labelOf(document).terms.has(term));
  if (documents.length === 0) return null;
  const inFileName = documents.some((document) => labelOf(document).words.includes(word.toLowerCase()));
  const capitalised = inFileName && /\p{Lu}/u.test(first ? word.slice(1) : word);
  const certainty = Math.max(exclusiveness(term, documents, all), capitalised ? CERTAINTY.capitalised : 0);
  return certainty >= CERTAINTY.leastSpelledOut ? { terms: [term], documents, certainty } : null;
}

/** A ticker or a short form: its letters come in order in a file's name, and that issuer's documents use it. */
function abbreviated(word: string, all: readonly IndexedDocument[]): Mention | null {
  const term = termOf(word);
  if (term === null || !/^[A-Z][A-Za-z]{2,5}$/.test(word)) return null;
  const pattern = new RegExp(`^${[...word.toLowerCase()].join('[a-z]*?')}`);
  const documents = all.filter((document) => pattern.test(labelOf(document).words.join('').slice(0, 40)));
  if (documents.length === 0 || passagesWith(term, documents) === 0) return null;
  const certainty = exclusiveness(term, documents, all);
  return certainty >= CERTAINTY.leastAbbreviated
    ? { terms: [term], documents, certainty: Math.max(certainty, CERTAINTY.capitalised) }
    : null;
}

/** 1 when only these documents use the term, and 0 when they use it no more than their size would suggest. */
function exclusiveness(term: Term, documents: readonly IndexedDocument[], all: readonly IndexedDocument[]): number {
  const everywhere = passagesWith(term, all);
  const share = everywhere === 0 ? 1 : passagesWith(term, documents) / everywhere;
  const expected = passagesIn(documents) / passagesIn(all);
  return expected < 1 ? (share - expected) / (1 - expected) : 0;
}
