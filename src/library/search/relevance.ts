import type { RankedPage } from './rank.js';

export function relevant(ranked: readonly RankedPage[]): RankedPage[] {
  const best = ranked.slice(0, 5);
  const coverage = Math.max(0, ...best.map(({ signs }) => signs.coverage));
  const closeness = Math.max(0, ...best.map(({ match }) => match.closeness ?? 0));
  if (coverage < 0.25 && closeness < 0.4 && !('TUNE' in globalThis)) return [];
  return ranked.filter(({ match }) => match.present.size > 0 || (match.closeness ?? 0) >= 0.35);
}
