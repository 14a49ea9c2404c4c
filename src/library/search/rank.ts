import type { Phrase } from './glossary.js';
import type { Holding } from './holding.js';
import { labelOf } from './label.js';
import type { PageMatch } from './match.js';
import type { Narrowing } from './narrow.js';
import type { Query } from './query.js';

export interface MatchedPage {
  holding: Holding;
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

export function rank(pages: readonly MatchedPage[], query: Query, narrowing: Narrowing): RankedPage[] {
  const bestPassage = Math.max(Number.EPSILON, ...pages.map(({ match }) => match.passage));
  const bestPage = Math.max(Number.EPSILON, ...pages.map(({ match }) => match.page));
  // A page that is not embedded yet neither gains nor loses by it.
  const closenesses = pages.flatMap(({ match }) => match.closeness ?? []);
  const usualCloseness = closenesses.reduce((sum, value) => sum + value, 0) / (closenesses.length || 1);
  const distinctions = distinctionsOf(pages.map(({ match }) => match));
  const ranked = pages.map((matched, index) => {
    const { holding, match, neighbours } = matched;
    const { name = 0, period = 0 } = narrowing.fit.get(holding) ?? {};
    const label = labelOf(holding).terms;
    const signs: Signs = {
      passage: match.passage / bestPassage,
      page: match.page / bestPage,
      heading: match.heading / bestPassage,
      distinction: distinctions[index] ?? 0,
      signpost: Number(query.pointers.some((phrase) => phrase.length > 1 && match.headed.has(phrase.join()))),
      pointed: Math.min(
        1,
        new Set(query.pointers.map(String).filter((key) => match.present.has(key))).size / ENOUGH_POINTERS,
      ),
      closeness: match.closeness ?? usualCloseness,
      coverage: shareOf(query, (phrase) => match.present.has(phrase.join()) || phrase.every((term) => label.has(term))),
      title: shareOf(query, (phrase) => phrase.every((term) => label.has(term))),
      name,
      period,
      neighbours,
      length: Math.log(1 + match.words) / 5,
      notInForce: holding.entry.info.status === 'in_force' ? 0 : 1,
    };
    const score = Object.entries(WEIGHTS).reduce((sum, [sign, weight]) => sum + weight * signs[sign as keyof Signs], 0);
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

/** How much of the question's subject passes a test, in its own words or the glossary's. */
function shareOf({ subject }: Query, has: (phrase: Phrase) => boolean): number {
  let found = 0;
  let total = 0;
  for (const { term, weight, alternatives } of subject) {
    total += weight;
    if (has([term]) || alternatives.some(has)) found += weight;
  }
  return found / (total || 1);
}
