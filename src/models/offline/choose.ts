import type { ShownPassage } from '../markup.js';
import { type Excerpt, excerptsOf } from './excerpts.js';
import { terms } from './words.js';

export interface Chosen extends Excerpt {
  source: ShownPassage;
}

const MAX_EXCERPTS = 3;
/** A second excerpt is shown only if it is nearly as good as the first, or covers words that the first misses. */
const RUNNER_UP = 0.85;
const ADDS_ENOUGH = 0.2;
/** Below this share of the question's words, a passage is about something else. */
const RELEVANT = 0.3;
const CONTEXT_WEIGHT = 0.5;
const RANK_PENALTY = 0.07;

/** What the answer to each kind of question looks like. */
const EXPECTED: readonly [RegExp, RegExp][] = [
  [
    /\bhow (?:long|soon|often|quickly|many (?:days|months|years))|\b(?:when|deadline)\b/i,
    /\b(?:hours?|days?|weeks?|months?|quarters?|years?|monthly|quarterly|annually|(?:19|20)\d\d)\b/i,
  ],
  [
    /\bhow (?:much|many)|\b(?:percent\w*|rate|ratio|limit|cap|minimum|maximum|threshold|amount|allowance)\b/i,
    /\d ?(?:%|per ?cent|crore|lakh|million|billion)|[₹$£€] ?\d|\bRs\.? ?\d/i,
  ],
];

/** The few excerpts of a search's passages that best answer the question, best first. */
export function chooseExcerpts(question: string, passages: readonly ShownPassage[]): Chosen[] {
  const candidates = passages.flatMap((source, rank) =>
    excerptsOf(source.text).map((excerpt) => ({
      chosen: { ...excerpt, source },
      rank,
      own: new Set(terms(`${excerpt.columns?.join(' ') ?? ''} ${excerpt.text}`)),
      context: new Set(terms(`${source.title} ${excerpt.heading}`)),
    })),
  );
  const wanted = [...new Set(terms(question))];
  // A word that few excerpts have says more about which one is meant.
  const weights = new Map(
    wanted.map((term) => {
      const having = candidates.filter(({ own }) => own.has(term)).length;
      return [term, Math.log(1 + candidates.length / Math.max(having, candidates.length / 8, 1))];
    }),
  );
  const total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  const share = (test: (term: string) => boolean): number =>
    wanted.reduce((sum, term) => sum + (test(term) ? (weights.get(term) ?? 0) : 0), 0) / total;
  const expected = EXPECTED.find(([asks]) => asks.test(question))?.[1];

  const ranked = candidates
    .map((candidate) => {
      const { own, context, chosen, rank } = candidate;
      const cover =
        share((term) => own.has(term)) + CONTEXT_WEIGHT * share((term) => !own.has(term) && context.has(term));
      const score = cover * (expected?.test(chosen.text) ? 1.25 : 1) * (1 - RANK_PENALTY * rank);
      return { ...candidate, cover, score };
    })
    .sort((a, b) => b.score - a.score);
  const [top] = ranked;
  if (top === undefined || !(top.cover >= RELEVANT)) return [];
  const picked = [top];
  for (const candidate of ranked.slice(1)) {
    if (picked.length === MAX_EXCERPTS) break;
    if (picked.some(({ chosen }) => chosen.text === candidate.chosen.text)) continue;
    const adds = share(
      (term) => candidate.own.has(term) && !picked.some(({ own, context }) => own.has(term) || context.has(term)),
    );
    if (candidate.score >= top.score * RUNNER_UP || adds >= ADDS_ENOUGH) picked.push(candidate);
  }
  return picked.map(({ chosen }) => chosen);
}
