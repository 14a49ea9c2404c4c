import { type Term, wordsOf } from '../text/terms.js';
import { type Holding, rarity } from './holding.js';
import { labelOf } from './label.js';
import { mentionsIn } from './mentions.js';
import { periodFit, periodIn } from './period.js';

/** Which documents a question names, by issuer and period. */
export interface Narrowing {
  /** Each from 0 to 1. */
  fit: Map<Holding, { name: number; period: number }>;
  /** The documents that fit best; none when the question names nothing. */
  named: Holding[];
  /** The terms that did the naming. They say which document, and little about which page. */
  names: Set<Term>;
}

/** Mentions worth this much name a document fully. A sure name that only one document bears is worth 1. */
const FULL_NAME = 0.5;
/** A document that fits the name this well, beside the best, is taken to be the issuer's. */
const ISSUER = 0.7;
/** What a period counts for when no issuer is named. */
const PERIOD_ALONE = 0.4;

export function narrow(question: string, holdings: readonly Holding[]): Narrowing {
  const mentions = mentionsIn(wordsOf(question), holdings);
  const scores = new Map<Holding, number>();
  for (const mention of mentions) {
    const worth = (mention.certainty * rarity(mention.holdings.length, holdings.length)) / rarity(1, holdings.length);
    for (const holding of mention.holdings) scores.set(holding, (scores.get(holding) ?? 0) + worth);
  }
  const best = Math.max(FULL_NAME, ...scores.values());
  const byName = (holding: Holding): number => (scores.get(holding) ?? 0) / best;
  const issuers = holdings.filter((holding) => byName(holding) >= ISSUER);

  const asked = periodIn(question);
  const dated = asked.years.length > 0;
  const suits = periodFit(
    asked,
    (issuers.length > 0 ? issuers : holdings).map((holding) => labelOf(holding).period),
  );
  const alone = dated ? PERIOD_ALONE : 0;
  const byPeriod = (one: Holding): number => suits(labelOf(one).period) * (issuers.length > 0 ? byName(one) : alone);

  const timeliest = Math.max(0, ...issuers.map(byPeriod));
  const named = issuers.filter((holding) => !dated || byPeriod(holding) >= timeliest / 2);
  const naming = mentions.filter((mention) => named.length > 0 && named.every((one) => mention.holdings.includes(one)));
  return {
    fit: new Map(holdings.map((holding) => [holding, { name: byName(holding), period: byPeriod(holding) }])),
    named,
    names: new Set(naming.flatMap((mention) => mention.terms)),
  };
}
