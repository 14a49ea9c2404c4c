import { rarity } from './indexed.js';
import type { RankedPage } from './rank.js';

/** Only the best few pages speak for the library. */
const WITNESSES = 5;
/** The more passages there are, the better the best chance match, so the bars rise with size up to this one. */
const LARGE = 2_000;
const BARS = {
  evidence: { small: 0.22, large: 0.54 },
  /** Enough by itself, though no word is shared. */
  close: { small: 0.25, large: 0.6 },
  /** Closeness that neither helps nor harms the case. A page with no vector is taken to have it. */
  neutral: { small: 0.1, large: 0.45 },
  /** Below this the shared words are a coincidence, unless they are the whole question. */
  far: { small: 0, large: 0.2 },
};
/** A page that shares no word with the question needs this much to be listed. */
const MIN_CLOSENESS = 0.3;

/** The pages worth showing: none when even the best look like chance. */
export function relevant(ranked: readonly RankedPage[], passages: number): RankedPage[] {
  if (!isAnswerable(ranked.slice(0, WITNESSES), passages)) return [];
  return ranked.filter(({ match }) => match.present.size > 0 || (match.closeness ?? 0) >= MIN_CLOSENESS);
}

function isAnswerable(witnesses: readonly RankedPage[], passages: number): boolean {
  const size = Math.min(1, Math.log(passages) / Math.log(LARGE));
  const bar = (name: keyof typeof BARS): number => BARS[name].small + size * (BARS[name].large - BARS[name].small);
  const best = (value: (page: RankedPage) => number): number => Math.max(...witnesses.map(value));
  const closeness = best(({ match }) => match.closeness ?? bar('neutral'));
  const coverage = best(({ signs }) => signs.coverage);
  if (closeness >= bar('close') || coverage >= 0.99) return true;
  if (closeness < bar('far')) return false;
  // A long question is seldom covered, but its page has much to match: about this many one-off words' worth.
  const strength = best(({ match }) => match.page) / rarity(1, Math.max(passages, 10));
  const named = best(({ signs }) => signs.name);
  return coverage + 0.15 * strength + 0.15 * named + 0.6 * (closeness - bar('neutral')) >= bar('evidence');
}
