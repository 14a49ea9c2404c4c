import { type Term, wordsOf } from '../text/terms.js';
import { type IndexedDocument, labelOf, rarity } from './indexed.js';
import { mentionsIn } from './mentions.js';
import { periodFit, periodIn } from './period.js';

/** Which documents a question names, by issuer and period. */
export interface Narrowing {
  /** Each from 0 to 1. */
  fit: Map<IndexedDocument, { name: number; period: number }>;
  /** The documents that fit best; none when the question names nothing. */
  named: IndexedDocument[];
  /** The terms that did the naming. They say which document, and little about which page. */
  names: Set<Term>;
}

/** Mentions worth this much name a document fully. A sure name that only one document bears is worth 1. */
const FULL_NAME = 0.5;
/** A document that fits the name this well, beside the best, is taken to be the issuer's. */
const ISSUER = 0.7;
/** What a period counts for when no issuer is named. */
const PERIOD_ALONE = 0.4;

export function narrow(question: string, documents: readonly IndexedDocument[]): Narrowing {
  const mentions = mentionsIn(wordsOf(question), documents);
  const scores = new Map<IndexedDocument, number>();
  for (const mention of mentions) {
    const worth =
      (mention.certainty * rarity(mention.documents.length, documents.length)) / rarity(1, documents.length);
    for (const document of mention.documents) scores.set(document, (scores.get(document) ?? 0) + worth);
  }
  const best = Math.max(FULL_NAME, ...scores.values());
  const byName = (document: IndexedDocument): number => (scores.get(document) ?? 0) / best;
  const issuers = documents.filter((document) => byName(document) >= ISSUER);

  const asked = periodIn(question);
  const dated = asked.years.length > 0;
  const suits = periodFit(
    asked,
    (issuers.length > 0 ? issuers : documents).map((document) => labelOf(document).period),
  );
  const alone = dated ? PERIOD_ALONE : 0;
  const byPeriod = (one: IndexedDocument): number =>
    suits(labelOf(one).period) * (issuers.length > 0 ? byName(one) : alone);

  const timeliest = Math.max(0, ...issuers.map(byPeriod));
  const named = issuers.filter((document) => !dated || byPeriod(document) >= timeliest / 2);
  const naming = mentions.filter(
    (mention) => named.length > 0 && named.every((one) => mention.documents.includes(one)),
  );
  return {
    fit: new Map(documents.map((document) => [document, { name: byName(document), period: byPeriod(document) }])),
    named,
    names: new Set(naming.flatMap((mention) => mention.terms)),
  };
}
