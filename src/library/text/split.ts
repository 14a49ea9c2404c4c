import type { ReadPage } from '../read/reading.js';
import { FOOTNOTE_MARK } from './terms.js';

/** A contiguous piece of one page's text. */
export interface Piece {
  page: number;
  /** The heading that it falls under, which may be on an earlier page. */
  heading: string | null;
  /** The headings inside it. */
  headings: string[];
  text: string;
}

/** About as much as the embedding model reads. */
export const MAX_PASSAGE = 1200;
/** A shorter piece says too little to be found by its meaning. */
const MIN_PASSAGE = 400;

/** Places to cut, best first. A heading outranks them all. */
const BREAKS = [/\n\s*\n/g, /[.;:?!।。]\s*\n/g, /[.?!।]\s|。/g, /\n/g, /\s/g];

export function split(pages: readonly ReadPage[]): Piece[] {
  const pieces: Piece[] = [];
  let heading: string | null = null;
  for (const [index, page] of pages.entries()) {
    const marks = headingsOn(page);
    for (let start = 0; start < page.text.length; ) {
      const end = cutAfter(page.text, start, marks);
      const slice = page.text.slice(start, end);
      const inside = marks.filter(({ at }) => at >= start && at < end);
      // A heading after a line or two, such as a running header, still heads the piece.
      const opening = inside.findLast(({ at }) => at - start < Math.min(MIN_PASSAGE, slice.length) / 2);
      const headings = inside.map(({ text }) => text);
      if (slice.trim())
        pieces.push({ page: index + 1, heading: opening?.text ?? heading, headings, text: slice.trim() });
      heading = headings.at(-1) ?? heading;
      start = end;
    }
  }
  return pieces;
}

interface Mark {
  at: number;
  text: string;
}

function headingsOn({ text, headings }: ReadPage): Mark[] {
  const wanted = new Set(headings.map((heading) => heading.trim()));
  if (wanted.size === 0) return [];
  return [...text.matchAll(/^.+$/gm)]
    .map((line) => ({ at: line.index, text: line[0].trim() }))
    .filter((mark) => wanted.has(mark.text));
}

function cutAfter(text: string, start: number, marks: readonly Mark[]): number {
  if (text.length - start <= MAX_PASSAGE) return text.length;
  const from = start + MIN_PASSAGE;
  const to = Math.min(start + MAX_PASSAGE, text.length - MIN_PASSAGE);
  const heading = marks.find(({ at }) => at >= from && at <= to);
  if (heading) return heading.at;
  const window = text.slice(from, to);
  for (const pattern of BREAKS) {
    const last = [...window.matchAll(pattern)].at(-1);
    if (last) return from + last.index + last[0].length;
  }
  return window.slice(-1).isWellFormed() ? to : to - 1 - Number(/[\udc00-\udfff]$/.test(window));
}

/** What is embedded: the heading and the words. A table's figures cost many tokens and carry no meaning. */
export function gistOf({ heading, text }: Pick<Piece, 'heading' | 'text'>): string {
  const words = text
    .split('\n')
    .map((line) => (line.includes(' | ') ? wordyCells(line) : line))
    .join(' ');
  const whole = heading && !text.includes(heading) ? `${heading}: ${words}` : words;
  return whole
    .replace(FOOTNOTE_MARK, '')
    .replace(/([._-])(?: ?\1){2,}/g, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}

function wordyCells(row: string): string {
  return row
    .split(' | ')
    .filter((cell) => /\p{L}/u.test(cell))
    .join(', ');
}
