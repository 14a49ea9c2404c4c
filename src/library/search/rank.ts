import type { Phrase } from './glossary.js';
import { type IndexedDocument, labelOf } from './indexed.js';
import type { PageMatch } from './match.js';
import type { Narrowing } from './narrow.js';
import type { Query } from './query.js';

export interface MatchedPage {
  document: IndexedDocument;
  page: number;
  match: PageMatch;
  /** The best keyword score on the pages around it, less for distance, as a share of the best anywhere. */
  neighbours: number;
}

export interface RankedPage extends MatchedPage {
  score: number;
  signs: Signs;
}

/** A page's score is the sum of these signs, each about 0 to 1, times their weights. */
const WEIGHTS = {
  // BM25 of its best passage, its whole text and its best heading.
  passage: 0.33,
  page: 0.3,
  heading: 0.18,
  // It has what the other candidates lack.
  distinction: 0.3,
  // The glossary's pointers: one in a heading, and several anywhere.
  signpost: 0.2,
  pointed: 0.1,
  closeness: 0.8,
  // How much of the question is on the page or in its document's name and title, and in those alone.
  coverage: 0.42,
  title: 0.18,
  name: 0.25,
  period: 0.3,
  neighbours: 0.17,
  length: -0.22,
  notInForce: -0.2,
};

/** So many of the glossary's pointers on a page count in full. */
const ENOUGH_POINTERS = 5;

type Signs = Record<keyof typeof WEIGHTS, number>;

const SIGNS = Object.keys(WEIGHTS) as (keyof Signs)[];

/** A word of the question's subject, as one document sees it. */
interface SubjectWord {
  weight: number;
  /** The word and the glossary's other ways to say it, as a match names them. */
  keys: string[];
  /** One of them is in the document's name or title. */
  inLabel: boolean;
}

export function rank(pages: readonly MatchedPage[], query: Query, narrowing: Narrowing): RankedPage[] {
  const bestPassage = Math.max(Number.EPSILON, ...pages.map(({ match }) => match.passage));
  const bestPage = Math.max(Number.EPSILON, ...pages.map(({ match }) => match.page));
  // A page that is not embedded yet neither gains nor loses by it.
  const closenesses = pages.flatMap(({ match }) => match.closeness ?? []);
  const usualCloseness = closenesses.reduce((sum, value) => sum + value, 0) / (closenesses.length || 1);
  const distinctions = distinctionsOf(pages.map(({ match }) => match));
  const pointers = [...new Set(query.pointers.map(String))];
  const signposts = query.pointers.filter((phrase) => phrase.length > 1).map(String);
  const subjectIn = subjectsOf(query);
  const ranked = pages.map((matched, index) => {
    const { document, match, neighbours } = matched;
    const { name = 0, period = 0 } = narrowing.fit.get(document) ?? {};
    const subject = subjectIn(document);
    const signs: Signs = {
      passage: match.passage / bestPassage,
      page: match.page / bestPage,
      heading: match.heading / bestPassage,
      distinction: distinctions[index] ?? 0,
      signpost: Number(signposts.some((key) => match.headed.has(key))),
      pointed: Math.min(1, pointers.filter((key) => match.present.has(key)).length / ENOUGH_POINTERS),
      closeness: match.closeness ?? usualCloseness,
      coverage: shareOf(subject, ({ inLabel, keys }) => inLabel || keys.some((key) => match.present.has(key))),
      title: shareOf(subject, ({ inLabel }) => inLabel),
      name,
      period,
      neighbours,
      length: Math.log(1 + match.words) / 5,
      notInForce: document.entry.info.status === 'in_force' ? 0 : 1,
    };
    const score = SIGNS.reduce((sum, sign) => sum + WEIGHTS[sign] * signs[sign], 0);
    return { ...matched, score, signs };
  });
  return ranked.sort((a, b) => b.score - a.score);
}

/** The candidates all share the question's topic, so what tells them apart is what is rare among them. */
function distinctionsOf(matches: readonly PageMatch[]): number[] {
  const counts = new Map<string, number>();
  for (const { present } of matches) for (const key of present) counts.set(key, (counts.get(key) ?? 0) + 1);
  const rarityOf = (key: string): number => Math.log((matches.length + 1) / (1 + (counts.get(key) ?? 0)));
  // A long page holds more of anything by chance.
  const sums = matches.map(
    ({ present, words }) => [...present].reduce((sum, key) => sum + rarityOf(key), 0) / (words + 40) ** 0.4,
  );
  // With few candidates, rarity among them means little.
  const trust = Math.min(1, matches.length / 20);
  const best = Math.max(Number.EPSILON, ...sums);
  return sums.map((sum) => (trust * sum) / best);
}

function subjectsOf({ subject }: Query): (document: IndexedDocument) => SubjectWord[] {
  const words = subject.map(({ term, weight, alternatives }) => {
    const phrases = [[term], ...alternatives];
    return { weight, phrases, keys: phrases.map(String) };
  });
  const known = new Map<IndexedDocument, SubjectWord[]>();
  return (document) => {
    const label = labelOf(document).terms;
    const isInLabel = (phrase: Phrase): boolean => phrase.every((term) => label.has(term));
    const seen =
      known.get(document) ??
      words.map(({ weight, phrases, keys }) => ({ weight, keys, inLabel: phrases.some(isInLabel) }));
    known.set(document, seen);
    return seen;
  };
}

/** How much of the question's subject passes a test. */
function shareOf(subject: readonly SubjectWord[], passes: (word: SubjectWord) => boolean): number {
  let found = 0;
  let total = 0;
  for (const word of subject) {
    total += word.weight;
    if (passes(word)) found += word.weight;
  }
  return found / (total || 1);
}
