import type { DocumentInfo } from '../../domain/documents.js';
import { isFigure, type Term, termOf, termsOf, wordsOf } from '../text/terms.js';
import { type Holding, passagesIn, passagesWith, rarity } from './holding.js';
import { type Period, periodFit, periodIn, periodOf } from './period.js';
import { T } from './tune.js';

/** Which documents a question names, by issuer and period. */
export interface Narrowing {
  /** Each from 0 to 1. */
  fit: Map<Holding, { name: number; period: number }>;
  /** The documents that fit best; none when the question names nothing. */
  named: Holding[];
  /** The terms that did the naming. They say which document, and little about which page. */
  names: Set<Term>;
}

/** What a document is known by. */
interface Label {
  terms: Set<Term>;
  /** The words of its file name, in lower case. */
  words: string[];
  period: Period;
}

/** Some words of the question that point at some documents. */
interface Mention {
  terms: Term[];
  holdings: Holding[];
  /** How sure it is that these words are a name, from 0 to 1. */
  certainty: number;
}

const labels = new WeakMap<DocumentInfo, Label>();

export function labelOf({ entry: { info } }: Holding): Label {
  let label = labels.get(info);
  if (!label) {
    const name = info.doc.replace(/\.[^.]+$/, '');
    const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L}{3})(?=\d)/gu, ' ');
    const terms = new Set(termsOf(`${name} ${spaced} ${info.title}`));
    label = { terms, words: wordsOf(name.toLowerCase()), period: periodOf(info) };
    labels.set(info, label);
  }
  return label;
}

export function narrow(question: string, holdings: readonly Holding[]): Narrowing {
  const mentions = mentionsIn(wordsOf(question), holdings);
  const scores = new Map<Holding, number>();
  for (const mention of mentions) {
    const worth = (mention.certainty * rarity(mention.holdings.length, holdings.length)) / rarity(1, holdings.length);
    for (const holding of mention.holdings) scores.set(holding, (scores.get(holding) ?? 0) + worth);
  }
  const best = Math.max(T('nameFull', 0.5), ...scores.values());
  const byName = (holding: Holding): number => (scores.get(holding) ?? 0) / best;
  const issuers = holdings.filter((holding) => byName(holding) >= T('issuer', 0.7));
  const offered = (issuers.length > 0 ? issuers : holdings).map((holding) => labelOf(holding).period);
  const byPeriod = periodFit(periodIn(question), offered);
  const fit = new Map(
    holdings.map((holding) => {
      const name = byName(holding);
      const period = byPeriod(labelOf(holding).period) * (issuers.length > 0 ? name : T('lonePeriod', 0.4));
      return [holding, { name, period }];
    }),
  );
  const timely = Math.max(0, ...issuers.map((holding) => fit.get(holding)?.period ?? 0));
  const named = issuers.filter((holding) => (fit.get(holding)?.period ?? 0) >= timely / 2);
  const naming = mentions.filter((mention) => named.length > 0 && named.every((one) => mention.holdings.includes(one)));
  return { fit, named, names: new Set(naming.flatMap((mention) => mention.terms)) };
}

function mentionsIn(words: readonly string[], holdings: readonly Holding[]): Mention[] {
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

/** "Northern Trust", for a file called NORTHERNTRUST_2024. */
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
  const capitalised = /\p{Lu}/u.test(first ? word.slice(1) : word);
  const certainty = Math.max(exclusiveness(term, holdings, all), capitalised ? T('capital', 0.6) : 0);
  return certainty >= T('minCertainty', 0.5) ? { terms: [term], holdings, certainty } : null;
}

/** A ticker or a short form: its letters come in order in a file's name, and that issuer's documents use it. */
function abbreviated(word: string, all: readonly Holding[]): Mention | null {
  const term = termOf(word);
  if (term === null || !/^[A-Z][A-Za-z]{2,5}$/.test(word)) return null;
  const pattern = new RegExp(`^${[...word.toLowerCase()].join('[a-z]*?')}`);
  const holdings = all.filter((holding) => pattern.test(labelOf(holding).words.join('').slice(0, 40)));
  if (holdings.length === 0 || passagesWith(term, holdings) === 0) return null;
  const certainty = exclusiveness(term, holdings, all);
  return certainty >= T('minAbbr', 0.3) ? { terms: [term], holdings, certainty: Math.max(certainty, 0.6) } : null;
}

/** 1 when only these documents use the term, and 0 when they use it no more than their size would suggest. */
function exclusiveness(term: Term, holdings: readonly Holding[], all: readonly Holding[]): number {
  const everywhere = passagesWith(term, all);
  const share = everywhere === 0 ? 1 : passagesWith(term, holdings) / everywhere;
  const expected = passagesIn(holdings) / passagesIn(all);
  return expected < 1 ? (share - expected) / (1 - expected) : 0;
}
