// Joins a page's letters into fragments of text.
import { struckOut } from '../page-text.js';
import { type Fragment, quantile } from './fragment.js';
import { Bands, type Box, heightOf, widthOf } from './geometry.js';
import { pdfjs } from './pdfjs.js';
import type { Glyph } from './pen.js';
import { inLogicalOrder } from './right-to-left.js';

/** Gaps, in multiples of the font size. */
const BACKWARD_STEP = -0.2;
const NARROWEST_DRAWN_SPACE = 0.03;
const NARROWEST_SPACE = 0.102;
const USUAL_SPACE = 0.22;
const CLOSE_COLUMN = 0.3;
const WIDEST_SPACE = 0.6;

/** "1 8 , 4 5 0": no list of numbers has a space before its commas. */
const SPACED_FIGURE = /(?<![\d.,])\d(?: \d)*(?: [.,](?: \d)+)+(?!\d|[.,]\d)/g;

/** Rupee fonts draw ₹ in the place of a backtick, and Wingdings gives private codes for its boxes and ticks. */
const SYMBOLS = new Map(
  Object.entries({
    '`': '₹',
    '\uf0a8': '☐',
    '\uf078': '☒',
    '\uf0fd': '☒',
    '\uf0fe': '☑',
    '\uf0fc': '✓',
    '\uf0fb': '✗',
  }),
);

type Letters = [Glyph, ...Glyph[]];

/** In the order of drawing. A fragment ends at a wide gap, at a change of font, and at a table's upright line. */
export function fragmentsOf(glyphs: Glyph[], rules: Box[]): Fragment[] {
  const borders = new Bands(rules.filter((rule) => heightOf(rule) > 5 && heightOf(rule) > widthOf(rule)));
  const drawsSpaces = glyphs.some(({ followsSpace }) => followsSpace);
  const groups: Letters[] = [];
  for (const glyph of glyphs) {
    const group = groups.at(-1);
    if (group && continues(group.at(-1) ?? glyph, glyph, borders)) group.push(glyph);
    else groups.push([glyph]);
  }
  const fragments: Fragment[] = [];
  for (const group of groups) {
    const [{ left, y, run, isStruck }] = group;
    const text = clean(spell(group, drawsSpaces));
    if (!text) continue;
    fragments.push({
      text: isStruck && /[\p{L}\p{N}]/u.test(text) ? struckOut(text) : text,
      left,
      right: Math.max(left, group.at(-1)?.right ?? left),
      y,
      size: run.size || 1,
      font: run.font,
      order: fragments.length,
      tag: run.ink.tag,
      border: borderBefore(group[0], left - run.size, borders),
    });
  }
  return fragments;
}

function gapBetween(before: Glyph, glyph: Glyph): number {
  return (glyph.left - before.right) / (glyph.run.size || 1);
}

function continues(before: Glyph, glyph: Glyph, borders: Bands<Box>): boolean {
  const { run } = glyph;
  const gap = gapBetween(before, glyph);
  const spacing = glyph.followsSpace ? Math.max(0, Math.min((2 * run.letterSpacing) / run.size, WIDEST_SPACE)) : 0;
  if (gap < BACKWARD_STEP || gap - spacing > WIDEST_SPACE || before.isStruck !== glyph.isStruck) return false;
  if (run !== before.run) {
    const { font, size, ink } = before.run;
    if (font !== run.font || ink.tag !== run.ink.tag || Math.abs(size - run.size) > 0.02 * size) return false;
    if (Math.abs(glyph.y - before.y) > 0.1 * size) return false;
    const partsFigures = gap > CLOSE_COLUMN && !glyph.followsSpace && /[\d)%]/.test(before.text);
    if (partsFigures && run.ink.order - ink.order > 2 && glyph.run.letterSpacing === 0) return false;
  } else if (gap < NARROWEST_SPACE) return true;
  return borderBefore(glyph, before.right - 0.5, borders) === undefined;
}

/** Where an upright line stands between `from` and the letter. */
function borderBefore({ left, y, run }: Glyph, from: number, borders: Bands<Box>): number | undefined {
  const middle = y - 0.3 * run.size;
  for (const rule of borders.near(middle)) {
    if (rule.right >= from && rule.left <= left + 0.5 && rule.top < middle && rule.bottom > middle) return rule.left;
  }
  return undefined;
}

function spell(letters: Letters, drawsSpaces: boolean): string {
  const parts: string[] = [];
  for (let start = 0, end = 1; start < letters.length; start = end++) {
    while (end < letters.length && !letters[end]?.followsSpace) end++;
    const tracking = trackingOf(letters, start, end, drawsSpaces);
    for (let at = start; at < end; at++) {
      const glyph = letters[at] as Glyph;
      const gap = at === 0 ? 0 : gapBetween(letters[at - 1] as Glyph, glyph);
      if (gap > (at === start ? NARROWEST_DRAWN_SPACE : tracking + NARROWEST_SPACE)) parts.push(' ');
      parts.push(glyph.text);
    }
  }
  return inLogicalOrder(parts);
}

/** The gap that letter-spacing puts between all the letters of a word, and that parts no words. */
function trackingOf(letters: Letters, start: number, end: number, drawsSpaces: boolean): number {
  const gaps: number[] = [];
  for (let at = start + 1; at < end; at++) {
    const gap = gapBetween(letters[at - 1] as Glyph, letters[at] as Glyph);
    if (gap > NARROWEST_SPACE / 2) gaps.push(gap);
  }
  if (gaps.length <= 0.7 * (end - start - 1)) return 0;
  const gap = quantile(gaps, 0.4) ?? 0;
  const { letterSpacing, size } = (letters[start] as Glyph).run;
  // Where no spaces are drawn, "1 2 3" may be three numbers.
  return drawsSpaces || gap < USUAL_SPACE || Math.abs(letterSpacing / size - gap) < 0.02 ? gap : 0;
}

/** A lone private code is an icon. Longer runs are left for `garbledFonts` to find. */
function clean(text: string): string {
  const symbol = SYMBOLS.get(text);
  if (symbol) return symbol;
  const joined = text.replace(SPACED_FIGURE, (figure) => figure.replaceAll(' ', ''));
  if (/^[!-~]+(?: [!-~]+)*$/.test(joined)) return joined;
  return pdfjs
    .normalizeUnicode(joined)
    .replace(/^[\uf06c-\uf076\uf0a7\uf0b7\uf0d8]/, '•')
    .replace(/^\p{Co}$/u, '')
    .replace(/\u00ad(?!$)/g, '')
    .replace(/\s+/g, ' ')
    .replace(/\p{Cc}/gu, '\ufffd')
    .trim();
}
