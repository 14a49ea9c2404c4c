import { type Term, termsOf } from '../text/terms.js';
import type { Gloss, Glossary, Phrase } from './glossary.js';
import { type IndexedDocument, passagesIn, passagesWith, rarity } from './indexed.js';

interface Weighted {
  phrase: Phrase;
  weight: number;
}

/** A question, as what to look for and how much each find is worth. */
export interface Query {
  /** Typed terms and the glossary's, weighted by importance and rarity. */
  terms: Map<Term, number>;
  /** Runs of terms, which are worth this much more when a page has them together. */
  phrases: Weighted[];
  /** What the question is about: each typed term, with the phrases that may stand in for it. */
  subject: { term: Term; weight: number; alternatives: Phrase[] }[];
  /** The phrases that the glossary says to look for. */
  pointers: Phrase[];
}

/** How people put a request. These words are rare in documents, and would otherwise pass for its subject. */
const ASKING = new Set(
  termsOf(`please kindly tell explain elaborate clarify describe specifically regarding answer question response help
  want need know like let get got give show shown say calculate compute roughly much many useful relevant hi hello
  thanks anyone someone something anything really still already again ok okay don doesn didn isn ll ve d m fy`),
);

/** Beside 1 for a word that was typed. */
const IMPORTANCE = { asking: 0.3, name: 0.6, synonym: 0.7, pointer: 0.7 };
/** What it adds for words to stand together, as a share of their mean rarity. */
const TOGETHER = { typed: 0.5, glossary: 0.6 };

/** `names` have already chosen the document, and say less about the page. */
export function queryOf(
  question: string,
  glossary: Glossary,
  names: ReadonlySet<Term>,
  shelf: readonly IndexedDocument[],
): Query {
  const typed = termsOf(question);
  const glosses = glossary.glossesOf(typed);
  const rarityOf = raritiesIn(shelf);
  const importanceOf = (term: Term): number => {
    if (names.has(term)) return IMPORTANCE.name;
    return ASKING.has(term) ? IMPORTANCE.asking : 1;
  };
  const words = [...new Set(typed)].map((term) => ({ phrase: [term], weight: importanceOf(term) }));
  const added = glosses.flatMap((gloss) => related(gloss, Math.max(...gloss.typed.map(importanceOf))));
  const pairs = typed.slice(1).map((_, index) => typed.slice(index, index + 2));
  const together = [
    ...pairs.map((phrase) => ({ phrase, weight: TOGETHER.typed * Math.min(...phrase.map(importanceOf)) })),
    ...added.map(({ phrase, weight }) => ({ phrase, weight: TOGETHER.glossary * weight })),
  ];
  return {
    terms: weighTerms([...words, ...added], rarityOf),
    phrases: weighPhrases(together, rarityOf),
    subject: [...new Set(typed)].map((term) => ({
      term,
      weight: importanceOf(term) * rarityOf(term),
      alternatives: glosses
        .filter((gloss) => gloss.typed.includes(term))
        .flatMap((one) => [...one.synonyms, ...one.pointers]),
    })),
    pointers: glosses.flatMap((gloss) => gloss.pointers),
  };
}

function related({ typed, synonyms, pointers }: Gloss, importance: number): Weighted[] {
  return [
    ...[typed, ...synonyms].map((phrase) => ({ phrase, weight: importance * IMPORTANCE.synonym })),
    ...pointers.map((phrase) => ({ phrase, weight: importance * IMPORTANCE.pointer })),
  ];
}

/** A phrase's weight is spread over its terms, so that a long synonym does not outweigh the word that was typed. */
function weighTerms(wanted: readonly Weighted[], rarityOf: (term: Term) => number): Map<Term, number> {
  const terms = new Map<Term, number>();
  for (const { phrase, weight } of wanted) {
    const share = weight / Math.sqrt(phrase.length);
    for (const term of phrase) terms.set(term, Math.max(terms.get(term) ?? 0, share * rarityOf(term)));
  }
  return terms;
}

function weighPhrases(wanted: readonly Weighted[], rarityOf: (term: Term) => number): Weighted[] {
  const phrases = new Map<string, Weighted>();
  for (const { phrase, weight: share } of wanted.filter((one) => one.phrase.length > 1)) {
    const weight = (share * phrase.reduce((sum, term) => sum + rarityOf(term), 0)) / phrase.length;
    if (weight > (phrases.get(phrase.join())?.weight ?? 0)) phrases.set(phrase.join(), { phrase, weight });
  }
  return [...phrases.values()];
}

function raritiesIn(shelf: readonly IndexedDocument[]): (term: Term) => number {
  const total = passagesIn(shelf);
  const known = new Map<Term, number>();
  return (term) => {
    const value = known.get(term) ?? rarity(passagesWith(term, shelf), total);
    known.set(term, value);
    return value;
  };
}
