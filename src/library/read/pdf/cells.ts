import { commonest, type Fragment, isFigure, isListMarker, overlap, type Row } from './fragment.js';

/** Gaps, in multiples of the font size. */
const WORD_GAP = 0.12;
const FIGURE_GAP = 0.35;
const CELL_GAP = 0.75;
const WIDEST_STRETCH = 3;

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g;
const LEADER = /\s*(?:[.…_] ?){5,}/g;

/** Joins a row's fragments into phrases. What stays apart is a table's cells, or the lines of separate columns. */
export function phrasesOf(row: Row): Fragment[] {
  const fragments = row.filter((fragment, index) => !isOverprint(fragment, row[index - 1]));
  const phrases: Row[] = [];
  for (const [index, fragment] of fragments.entries()) {
    const phrase = phrases.at(-1);
    if (phrase && continuesPhrase(fragments, index)) phrase.push(fragment);
    else phrases.push([fragment]);
  }
  return phrases.map(join);
}

/** Bold is sometimes faked by drawing the text twice. */
function isOverprint(fragment: Fragment, previous: Fragment | undefined): boolean {
  return previous?.text === fragment.text && fragment.left - previous.left < 0.1 * fragment.size;
}

function gapBetween(a: Fragment | undefined, b: Fragment | undefined): number {
  return a && b ? (b.left - a.right) / Math.max(a.size, b.size) : Number.NaN;
}

function continuesPhrase(row: Fragment[], index: number): boolean {
  const [before, previous, next, after] = [row[index - 2], row[index - 1], row[index], row[index + 1]];
  if (!previous || !next) return false;
  const gap = gapBetween(previous, next);
  if (gap < FIGURE_GAP) return true;
  if (isFigure(previous.text) && isFigure(next.text)) return false;
  if (gap < CELL_GAP) return true;
  // Justified text stretches every space of a line alike.
  const stretched = [gapBetween(before, previous), gapBetween(next, after)].some(
    (other) => Math.abs(other - gap) < 0.03,
  );
  return stretched && gap < WIDEST_STRETCH && isWord(previous.text) && isWord(next.text) && hasProse(row);
}

function isWord(text: string): boolean {
  return !text.includes(' ');
}

function hasProse(row: Fragment[]): boolean {
  return row.some((fragment) => /^\p{Ll}{2}/u.test(fragment.text));
}

function join(fragments: Row): Fragment {
  const [first] = fragments;
  if (fragments.length === 1) return first;
  const parts = fragments.flatMap((fragment, index) => {
    const gap = gapBetween(fragments[index - 1], fragment);
    return gap > WORD_GAP || gap < -1 ? [' ', fragment.text] : [fragment.text];
  });
  return {
    ...first,
    text: inReadingOrder(parts)
      .join('')
      .replace(/\]\[\^/g, ''),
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

/** pdf.js orders the letters inside a fragment; in Arabic or Hebrew the fragments themselves run backwards too. */
export function inReadingOrder(leftToRight: string[]): string[] {
  const text = leftToRight.join('');
  const backwards = text.match(RIGHT_TO_LEFT)?.length ?? 0;
  return backwards > 0 && backwards > (text.match(/[a-z]/gi)?.length ?? 0) ? leftToRight.toReversed() : leftToRight;
}

/** Gives a list marker to its item, and a currency sign, bracket or % to its figure, however far apart they stand. */
export function cellsOf(phrases: Fragment[]): Fragment[] {
  const cells: Fragment[] = [];
  for (const phrase of phrases.flatMap(splitAtLeader).flatMap(splitBeforeCurrency)) {
    const last = cells.at(-1);
    const glue = last ? glueBetween(last.text, phrase.text, cells.length === 1) : null;
    if (!last || glue === null) cells.push(phrase);
    else {
      const text = last.text + glue + phrase.text;
      cells[cells.length - 1] = {
        ...last,
        text,
        right: phrase.right,
        size: phrase.size,
        font: soleFont([last, phrase]),
      };
    }
  }
  return cells;
}

function glueBetween(left: string, right: string, opensRow: boolean): string | null {
  if (/^\(?[$€£₹¥]$/.test(left) && /^[-–—−(.\d]/.test(right)) return '';
  if (/^(\)%?|%\)?)$/.test(right) && /[\d)]$/.test(left)) return '';
  if (opensRow && (isListMarker(left) || /^\[\^\w+\]$/.test(left)) && /^[^\d$€£₹¥]*\p{L}{2}/u.test(right)) return ' ';
  return null;
}

/** A row of dots leads the eye from one cell to the next. */
function splitAtLeader(phrase: Fragment): Fragment[] {
  const parts = phrase.text.split(LEADER);
  if (parts.length === 1) return [phrase];
  const width = (phrase.right - phrase.left) / parts.length;
  return parts
    .map((text, index) => {
      const left = phrase.left + index * width;
      return { ...phrase, text: text.trim(), left, right: left + width };
    })
    .filter(({ text }) => text !== '');
}

/** In a tight table, the next column's currency sign stands closer to this figure than to its own. */
function splitBeforeCurrency(phrase: Fragment): Fragment[] {
  const [, figure, sign] = /^(.*[\d)%—]) ?([$€£₹¥])$/.exec(phrase.text) ?? [];
  if (!figure || !sign) return [phrase];
  const edge = phrase.right - 0.6 * phrase.size;
  return [
    { ...phrase, text: figure, right: edge },
    { ...phrase, text: sign, left: edge },
  ];
}

/** The texts of `cells` under the columns of `template`, so that a figure after a blank cell keeps its column. */
export function underColumns(cells: Fragment[], template: Fragment[]): string[] | null {
  const texts = template.map(() => '');
  for (const cell of cells) {
    const column = template.findIndex((other) => overlap(cell, other));
    if (texts[column] !== '' || column !== template.findLastIndex((other) => overlap(cell, other))) return null;
    texts[column] = cell.text;
  }
  return texts.slice(0, texts.findLastIndex(Boolean) + 1);
}
