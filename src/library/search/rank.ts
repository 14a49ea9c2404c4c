import type { Holding } from './holding.js';
import type { PageMatch } from './match.js';
import { labelOf, type Narrowing } from './narrow.js';
import type { Query } from './query.js';
import { T } from './tune.js';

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
  passage: 0.45,
  page: 0.4,
  heading: 0.18,
  closeness: 0.8,
  coverage: 0.3,
  title: 0.2,
  name: 0.28,
  period: 0.25,
  neighbours: 0.12,
  length: -0.2,
  notInForce: -0.15,
};

type Signs = Record<keyof typeof WEIGHTS, number>;

export function rank(pages: readonly MatchedPage[], query: Query, narrowing: Narrowing): RankedPage[] {
  const bestPassage = Math.max(Number.EPSILON, ...pages.map(({ match }) => match.passage));
  const bestPage = Math.max(Number.EPSILON, ...pages.map(({ match }) => match.page));
  // A page that is not embedded yet neither gains nor loses by it.
  const closenesses = pages.flatMap(({ match }) => match.closeness ?? []);
  const usualCloseness = closenesses.reduce((sum, value) => sum + value, 0) / (closenesses.length || 1);
  const ranked = pages.map((matched) => {
    const { holding, match, neighbours } = matched;
    const { name = 0, period = 0 } = narrowing.fit.get(holding) ?? {};
    const label = labelOf(holding).terms;
    const signs: Signs = {
      passage: match.passage / bestPassage,
      page: match.page / bestPage,
      heading: match.heading / bestPassage,
      closeness: match.closeness ?? usualCloseness,
      coverage: shareOf(query, (phrase) => match.present.has(phrase.join()) || phrase.every((term) => label.has(term))),
      title: shareOf(query, (phrase) => phrase.every((term) => label.has(term))),
      name,
      period,
      neighbours,
      length: Math.log(1 + match.words) / 5,
      notInForce: holding.entry.info.status === 'in_force' ? 0 : 1,
    };
    const score = Object.entries(WEIGHTS).reduce(
      (sum, [sign, weight]) => sum + T(`w_${sign}`, weight) * signs[sign as keyof Signs],
      0,
    );
    return { ...matched, score, signs };
  });
  return ranked.sort((a, b) => b.score - a.score);
}

/** How much of the question's subject passes a test, in its own words or the glossary's. */
function shareOf({ subject }: Query, has: (phrase: readonly number[]) => boolean): number {
  let found = 0;
  let total = 0;
  for (const { term, weight, alternatives } of subject) {
    total += weight;
    if (has([term]) || alternatives.some(has)) found += weight;
  }
  return found / (total || 1);
}
