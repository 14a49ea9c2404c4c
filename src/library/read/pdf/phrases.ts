import { commonest, type Fragment, isFigure, isListMarker, type Row } from './fragment.js';
import { inReadingOrder } from './right-to-left.js';

/** Gaps, in multiples of the font size. */
const WORD_GAP = 0.12;
const FIGURE_GAP = 0.35;
const CELL_GAP = 0.75;
const WIDEST_STRETCH = 4;

/** The seam in a superscript that was drawn in pieces, as in [^1][^2] for 12. */
const SPLIT_MARK = /(?<=\[\^[^\]]{1,10})\]\[\^/g;
const SPLIT_STRIKE = /(?<=\[struck out: [^\]]*)\]( ?)\[struck out: /g;

/** Joins each row's fragments into phrases. What stays apart is a table's cells, or the lines of separate columns. */
export function phrasesOf(rows: Row[]): Fragment[] {
  return rows.flatMap((fragments, at) => {
    const neighbours = fragments.length > 1 ? neighboursOf(rows, at) : [];
    const phrases: Row[] = [];
    for (const [index, fragment] of fragments.entries()) {
      const phrase = phrases.at(-1);
      if (phrase && continuesPhrase(fragments, index, neighbours)) phrase.push(fragment);
      else phrases.push([fragment]);
    }
    return phrases.map(join);
  });
}

/** The text just above a row, and the text just below it. */
function neighboursOf(rows: Row[], at: number): Fragment[][] {
  const [{ y, size }] = rows[at] as Row;
  const sides = [rows.slice(Math.max(0, at - 2), at), rows.slice(at + 1, at + 3)];
  return sides.map((side) => side.filter((row) => Math.abs(row[0].y - y) < 2.1 * size).flat());
}

function gapBetween(a: Fragment | undefined, b: Fragment | undefined): number {
  return a && b ? (b.left - a.right) / Math.max(a.size, b.size) : Number.NaN;
}

function continuesPhrase(row: Fragment[], index: number, neighbours: Fragment[][]): boolean {
  const [previous, next] = [row[index - 1], row[index]];
  if (!previous || !next) return false;
  const gap = gapBetween(previous, next);
  if (next.border !== undefined && next.border >= previous.right - 1) return false;
  if (gap < WORD_GAP) return true;
  if (isFigure(previous.text) && /^[-−($€£₹¥]*\d/.test(next.text)) {
    return gap < FIGURE_GAP && Math.abs(previous.size - next.size) < 0.5;
  }
  if (gap < CELL_GAP) return !isTightBorder(previous, next, neighbours);
  // Justified text stretches its spaces, and draws them in order.
  if (gap > WIDEST_STRETCH || Math.abs(next.order - previous.order) > 1) return false;
  return isEvenlyStretched(row, index) || (!isFigure(next.text) && isInsideParagraph(previous, next, neighbours));
}

/** Cells may stand no further apart than words, but each is drawn whole, and its lines begin at one margin. */
function isTightBorder(previous: Fragment, next: Fragment, [above = [], below = []]: Fragment[][]): boolean {
  if (covers(below, previous, next)) return false;
  if (Math.abs(next.order - previous.order) > 1) return !covers(above, previous, next) || parts(below, previous, next);
  const opensLine = (at: number) =>
    below[at - 1]?.order !== (below[at]?.order ?? 0) - 1 || below[at - 1]?.y !== below[at]?.y;
  return below.some(({ left }, at) => Math.abs(left - next.left) < 0.3 && opensLine(at));
}

function isEvenlyStretched(row: Fragment[], index: number): boolean {
  const gapBefore = (at: number) => gapBetween(row[at - 1], row[at]);
  return (
    [index - 1, index + 1].some((at) => Math.abs(gapBefore(at) - gapBefore(index)) < 0.03) &&
    row.slice(index - 1, index + 1).every(({ text }) => !text.includes(' ')) &&
    row.some(({ text }) => /^\p{Ll}{2}/u.test(text))
  );
}

/** A gap between cells runs on through the next line up or down. A wide space has only words above and below it. */
function isInsideParagraph(previous: Fragment, next: Fragment, sides: Fragment[][]): boolean {
  return sides.some((side) => covers(side, previous, next)) && !sides.some((side) => parts(side, previous, next));
}

function covers(side: Fragment[], previous: Fragment, next: Fragment): boolean {
  const middle = (previous.right + next.left) / 2;
  return side.some(({ left, right }) => left < middle && right > middle);
}

function parts(side: Fragment[], previous: Fragment, next: Fragment): boolean {
  return !covers(side, previous, next) && side.some(({ left }) => left > previous.right);
}

function join(fragments: Row): Fragment {
  const [first] = fragments;
  if (fragments.length === 1) return first;
  const parts = fragments.flatMap((fragment, index) => {
    const gap = gapBetween(fragments[index - 1], fragment);
    // Kerning and accents overlap a little; text that overlaps further is something else drawn in the same place.
    return gap > WORD_GAP || gap < (/^\d/.test(fragment.text) ? -0.3 : -1) ? [' ', fragment.text] : [fragment.text];
  });
  return {
    ...first,
    text: inReadingOrder(parts).join('').replace(SPLIT_MARK, '').replace(SPLIT_STRIKE, '$1'),
    right: Math.max(...fragments.map((fragment) => fragment.right)),
    size: commonest(fragments, (fragment) => fragment.size) ?? first.size,
    font: soleFont(fragments),
  };
}

/** Empty where the words are in several fonts, as when a bold phrase opens a sentence. */
export function soleFont(fragments: Fragment[]): string {
  const words = fragments.filter(({ text }) => /\p{L}/u.test(text) && !isListMarker(text));
  return words.every(({ font }) => font === words[0]?.font) ? (words[0]?.font ?? '') : '';
}
