// Which of a page's letters a person sees, and which have a line through them.
import { Bands, type Box, contains, heightOf, intersect, isEmpty, turned, widthOf } from './geometry.js';
import { type Area, WHITE } from './painting.js';
import type { Glyph, Run } from './pen.js';

/** In points. */
const SMALLEST_SEEN = 1.5;
/** Out of 255, in the channel that differs most. */
const LEAST_CONTRAST = 14;
/** In multiples of the font size: the middle of a small letter, and how far from it a line may strike. */
const MIDDLE = 0.32;
const STRIKE_REACH = 0.18;
const OVERPRINT = 0.15;
/** The side, in points, of the squares in which letters are filed to find those drawn twice. */
const SQUARE = 16;

/** `areas` is null where they are not known, as under slanted text. Each letter is given once, however often drawn. */
export function sortBySight(
  glyphs: Glyph[],
  areas: Area[] | null,
  keepsInvisible: boolean,
): { seen: Glyph[]; hidden: Glyph[] } {
  const bands = areas && new Bands(areas);
  const inView = runsInView(glyphs);
  const isSeen = (glyph: Glyph): boolean => {
    if (!inView.has(glyph.run)) return false;
    if (glyph.run.ink.colours.length === 0) return keepsInvisible;
    return glyph.run.size >= SMALLEST_SEEN && (!bands || standsOut(glyph, bands));
  };
  const [seen, hidden]: [Glyph[], Glyph[]] = [[], []];
  for (const glyph of glyphs) (isSeen(glyph) ? seen : hidden).push(glyph);
  const isFirst = firstDrawings();
  return { seen: seen.filter(isFirst), hidden: hidden.filter(isFirst) };
}

/** A run that is only partly cut off is kept whole, since half a figure would mislead. */
function runsInView(glyphs: Glyph[]): Set<Run> {
  const runs = new Set<Run>();
  let last: Run | undefined;
  for (const { run, left, right, y } of glyphs) {
    if (run === last || !run.ink.clip) continue;
    const box = { left, right, top: y - 0.7 * run.size, bottom: y };
    if (isEmpty(run.ink.clip) || isEmpty(intersect(box, turned(run.ink.clip, run.degrees)))) continue;
    runs.add(run);
    last = run;
  }
  return runs;
}

/** Neither painted over, nor of the colour of what it lies on. */
function standsOut({ left, right, y, run }: Glyph, areas: Bands<Area>): boolean {
  const [x, middle] = [(left + right) / 2, y - MIDDLE * run.size];
  let backdrop: string | null = WHITE;
  for (const area of areas.near(middle)) {
    if (!contains(area, x, middle)) continue;
    if (area.order < run.ink.order) backdrop = area.colour;
    else if (area.colour && area.top <= y - 0.55 * run.size && area.bottom >= y - 0.05 * run.size) return false;
    // A scan may be laid over its own text.
    else if (!area.colour) backdrop = null;
  }
  for (const colour of run.ink.colours) if (!colour || !backdrop || differ(colour, backdrop)) return true;
  return false;
}

function differ(a: string, b: string): boolean {
  if (a === '#000000' && b === WHITE) return true;
  const channel = (colour: string, at: number): number => Number.parseInt(colour.slice(at, at + 2), 16);
  return [1, 3, 5].some((at) => Math.abs(channel(a, at) - channel(b, at)) >= LEAST_CONTRAST);
}

/** Bold and shadows are faked by drawing a letter again, a hair's breadth away. */
function firstDrawings(): (glyph: Glyph) => boolean {
  const squares = new Map<number, Glyph[]>();
  const keyOf = (column: number, row: number): number => column * 4096 + row;
  const squareOf = (place: number): number => Math.floor(place / SQUARE);
  return (glyph) => {
    const { text, left, y, run } = glyph;
    const reach = Math.min(OVERPRINT * run.size, 0.5 * widthOf(glyph), SQUARE);
    for (let column = squareOf(left - reach); column <= squareOf(left + reach); column++) {
      for (let row = squareOf(y - reach); row <= squareOf(y + reach); row++) {
        for (const other of squares.get(keyOf(column, row)) ?? []) {
          if (Math.abs(other.left - left) < reach && Math.abs(other.y - y) < reach && other.text === text) return false;
        }
      }
    }
    const key = keyOf(squareOf(left), squareOf(y));
    if (!squares.get(key)?.push(glyph)) squares.set(key, [glyph]);
    return true;
  };
}

/** Sets `isStruck`. A line that runs far beyond the letters that it crosses belongs to a chart or a table. */
export function markStruck(glyphs: Glyph[], rules: Box[]): void {
  const level = rules.filter((rule) => widthOf(rule) > 2 * heightOf(rule) && widthOf(rule) > 2);
  if (level.length === 0) return;
  const bands = new Bands(level, 6);
  const crossed = new Map<Box, Glyph[]>();
  for (const glyph of glyphs) {
    const { size } = glyph.run;
    const [x, middle] = [(glyph.left + glyph.right) / 2, glyph.y - MIDDLE * size];
    for (const rule of bands.near(middle)) {
      if (x < rule.left || x > rule.right || heightOf(rule) > 0.25 * size) continue;
      if (Math.abs((rule.top + rule.bottom) / 2 - middle) > STRIKE_REACH * size) continue;
      if (!crossed.get(rule)?.push(glyph)) crossed.set(rule, [glyph]);
    }
  }
  for (const [rule, letters] of crossed) {
    const left = letters.reduce((least, glyph) => Math.min(least, glyph.left), rule.right);
    const right = letters.reduce((most, glyph) => Math.max(most, glyph.right), rule.left);
    // A watermark's letters are tall enough to lie across any line on the page.
    const isWatermark = letters.some(({ run }) => run.size > 30);
    if (right - left >= 0.55 * widthOf(rule) && !isWatermark) for (const glyph of letters) glyph.isStruck = true;
  }
}
