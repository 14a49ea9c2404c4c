import type { ReadPage } from '../read/reading.js';
import { type Piece, split } from './split.js';
import { type Term, termsOf } from './terms.js';

export interface Analysed extends Piece {
  /** In the order of the text. */
  terms: Term[];
  headingTerms: Term[];
}

/** A document's passages, with the terms that each is found by. */
export function analyse(pages: readonly ReadPage[]): Analysed[] {
  return split(pages).map((piece) => ({
    ...piece,
    terms: termsOf(piece.text),
    headingTerms: termsOf([...new Set([piece.heading ?? '', ...piece.headings])].join('\n')),
  }));
}
