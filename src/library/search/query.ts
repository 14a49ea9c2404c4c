import { type Term, termsOf } from '../text/terms.js';
import type { Gloss, Glossary, Phrase } from './glossary.js';
import { type Holding, passagesIn, passagesWith, rarity } from './holding.js';
import type { Narrowing } from './narrow.js';
import { T } from './tune.js';

/** A question, as what to look for and how much each find is worth. */
export interface Query {
  /** Typed terms and the glossary's, weighted by importance and rarity. */
  terms: Map<Term, number>;
  /** Runs of terms, which are worth this much more when a page has them together. */
  phrases: { phrase: Phrase; weight: number }[];
  /** What the question is about: each typed term, with the phrases that may stand in for it. */
  subject: { term: Term; weight: number; alternatives: Phrase[] }[];
}

/** How people put a request. These words are rare in documents, and would otherwise pass for its subject. */
const ASKING = new Set(
  termsOf(`please kindly tell explain elaborate clarify clarification describe specifically regarding answer question
  help want need know like let get got give roughly much many hi hello thanks anyone someone something anything really
  still already again ok okay don doesn didn isn ll ve d m say`),
);

const IMPORTANCE = { asking: 0.3, name: 0.2, synonym: 0.6, pointer: 0.5 };

export function queryOf(question: string, glossary: Glossary, narrowing: Narrowing, all: readonly Holding[]): Query {
  const typed = termsOf(question);
  const glosses = T('glossary', 1) ? glossary.glossesOf(typed) : [];
  const importanceOf = (term: Term): number => {
    if (narrowing.names.has(term)) return T('name', IMPORTANCE.name);
    return ASKING.has(term) ? T('ask', IMPORTANCE.asking) : 1;
  };
  const wanted = [
    ...typed.map((term) => ({ phrase: [term], importance: importanceOf(term) })),
    ...glosses.flatMap((gloss) => related(gloss, Math.max(...gloss.typed.map(importanceOf)))),
  ];
  const pairs = typed.slice(1).map((_, index) => typed.slice(index, index + 2));
  const rarityOf = rarities(narrowing.named, all);

  const terms = new Map<Term, number>();
  for (const { phrase, importance } of wanted) {
    const share = importance / phrase.length ** T('spread', 0.5);
    for (const term of phrase) terms.set(term, Math.max(terms.get(term) ?? 0, share * rarityOf(term)));
  }
  const phrases = new Map<string, Query['phrases'][number]>();
  for (const { phrase, importance } of [
    ...pairs.map((phrase) => ({ phrase, importance: T('phrase', 0.4) * Math.min(...phrase.map(importanceOf)) })),
    ...wanted
      .filter(({ phrase }) => phrase.length > 1)
      .map((one) => ({ ...one, importance: one.importance * T('glossPhrase', 0.6) })),
  ]) {
    const weight = (importance * phrase.reduce((sum, term) => sum + rarityOf(term), 0)) / phrase.length;
    if (weight > (phrases.get(phrase.join())?.weight ?? 0)) phrases.set(phrase.join(), { phrase, weight });
  }
  const subject = [...new Set(typed)].map((term) => ({
    term,
    weight: importanceOf(term) * rarityOf(term),
    alternatives: glosses
      .filter((gloss) => gloss.typed.includes(term))
      .flatMap((gloss) => [...gloss.synonyms, ...gloss.pointers]),
  }));
  return { terms, phrases: [...phrases.values()], subject };
}

function related({ typed, synonyms, pointers }: Gloss, importance: number): { phrase: Phrase; importance: number }[] {
  return [
    ...[typed, ...synonyms].map((phrase) => ({ phrase, importance: importance * T('syn', IMPORTANCE.synonym) })),
    ...pointers.map((phrase) => ({ phrase, importance: importance * T('point', IMPORTANCE.pointer) })),
  ];
}

/** A word that fills the named documents says little about which of their pages is wanted, however rare elsewhere. */
function rarities(named: readonly Holding[], all: readonly Holding[]): (term: Term) => number {
  const scopes = (named.length > 0 && T('localIdf', 1) ? [all, named] : [all]).map((holdings) => ({
    holdings,
    total: passagesIn(holdings),
  }));
  const known = new Map<Term, number>();
  return (term) => {
    const value =
      known.get(term) ?? Math.min(...scopes.map(({ holdings, total }) => rarity(passagesWith(term, holdings), total)));
    known.set(term, value);
    return value;
  };
}
