import type { ReadPage } from '../read/reading.js';
import { T } from '../search/tune.js';
import { contentsPages, isContentsEntry, runningLines, shapeOf } from './furniture.js';
import { type Piece, split } from './split.js';
import { type Term, termsOf } from './terms.js';

export interface Analysed extends Piece {
  /** In the order of the text. */
  terms: Term[];
  headingTerms: Term[];
}

/** A document's passages, with the terms that each is found by. */
export function analyse(pages: readonly ReadPage[]): Analysed[] {
  const contents = T('contents', 1) ? contentsPages(pages) : new Set();
  const running = T('running', 0) ? runningLines(pages) : new Set();
  return split(pages).map((piece) => {
    const listing = contents.has(piece.page);
    const lines = piece.text
      .split('\n')
      .filter((line) => !(listing && isContentsEntry(line)) && !(piece.page > 1 && running.has(shapeOf(line))));
    const headings = listing ? [] : [...new Set([piece.heading ?? '', ...piece.headings])];
    if (T('context', 0) && piece.heading && !piece.headings.includes(piece.heading)) lines.unshift(piece.heading);
    return { ...piece, terms: termsOf(lines.join('\n')), headingTerms: termsOf(headings.join('\n')) };
  });
}
