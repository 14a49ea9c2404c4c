import { numeral } from '../numerals.js';
import { type Fragment, isFigure, quantile, type Row, rowsOf, startsListItem, startsMidSentence } from './fragment.js';

const FEWEST_LINES = 4;
const DEEPEST_NESTING = 8;

/** Cuts a page into regions that are each read from top to bottom: columns of prose, and what lies above and below. */
export function regionsOf(phrases: Fragment[], depth = 0): Row[][] {
  const rows = rowsOf(phrases);
  if (rows.length === 0) return [];
  const parts = depth < DEEPEST_NESTING ? (splitAtGutter(rows) ?? splitList(rows)) : null;
  return parts ? parts.flatMap((part) => regionsOf(part, depth + 1)) : [rows];
}

function splitAtGutter(rows: Row[]): Fragment[][] | null {
  const stretches = margins(rows).flatMap((x) =>
    clearStretches(rows, x, FEWEST_LINES).map((stretch) => ({ x, ...stretch })),
  );
  for (const { x, from, to } of stretches.sort((a, b) => b.to - b.from - (a.to - a.from))) {
    const inside = rows.slice(from, to).flat();
    const left = inside.filter((phrase) => phrase.left < x);
    const right = inside.filter((phrase) => phrase.left >= x);
    if (areColumns(left, right, x)) return [rows.slice(0, from).flat(), left, right, rows.slice(to).flat()];
  }
  return null;
}

/** A list that is set in columns. Its items are too short to pass for prose, but their markers show the way down. */
function splitList(rows: Row[]): Fragment[][] | null {
  const items = rows.flatMap((row) => row.slice(1)).filter(isItem);
  const gutters = new Set(items.map(({ left }) => Math.round(left) - 2));
  for (const x of [...gutters].sort((a, b) => a - b)) {
    for (const stretch of clearStretches(rows, x, 2)) {
      const opens = (row: Row): boolean =>
        row[0].left < x && isItem(row[0]) && row.some((each) => each.left >= x && isItem(each));
      const start = rows.findIndex((row, at) => at >= stretch.from && at < stretch.to && opens(row));
      const margin = rows[start]?.[0];
      if (!margin) continue;
      // The list goes on while each line opens an item or continues one.
      const ends = ([first]: Row): boolean =>
        !isItem(first) && first.left < margin.left + 2 && !startsMidSentence(first.text);
      const after = rows.findIndex((row, at) => at > start && (at === stretch.to || ends(row)));
      const end = after === -1 ? rows.length : after;
      const side = (from: number, isLeft: boolean): Fragment[] =>
        rows
          .slice(from, end)
          .flat()
          .filter(({ left }) => left < x === isLeft);
      if (!runsDownwards(side(start, true), side(start, false))) continue;
      const from = start > stretch.from && rows[start - 1]?.length === 2 ? start - 1 : start;
      return [rows.slice(0, from).flat(), side(from, true), side(from, false), rows.slice(end).flat()];
    }
  }
  return null;
}

function isItem({ text }: Fragment): boolean {
  return startsListItem(text) && !/^[–*-]$/.test(text);
}

/** The right column's numbers take up where the left one's end, or both have bullets. */
function runsDownwards(left: Fragment[], right: Fragment[]): boolean {
  const [before = [], after = []] = [left, right].map((side) =>
    rowsOf(side).flatMap(([first]) =>
      isItem(first) ? [first.text.split(' ', 1)[0]?.replace(/^\(|[.)]$/g, '') ?? ''] : [],
    ),
  );
  const [last = '', next = ''] = [before.at(-1), after[0]];
  const isWordy = (side: Fragment[]): boolean => share(side, ({ text }) => /\p{L}{2}/u.test(text)) >= 0.4;
  if (before.length < 2 || !isWordy(left) || !isWordy(right)) return false;
  if (!/\w/.test(last)) return after.length > 1 && [...before, ...after].every((marker) => marker === last);
  const [, stem = '', count] = /^(.*?)(\d+)$/.exec(last) ?? [];
  if (count) return next === stem + (Number(count) + 1);
  const follows = (format: string): boolean => next.toLowerCase() === numeral(before.length + 1, format);
  return follows('a') || follows('i') || (next.length === 1 && next.charCodeAt(0) === last.charCodeAt(0) + 1);
}

function isProse({ text }: Fragment): boolean {
  return text.length >= 20 && text.split(' ', 3).length === 3;
}

/** Positions just left of where several lines of prose begin. */
function margins(rows: Row[]): number[] {
  const starts = new Map<number, number>();
  for (const phrase of rows.flat().filter(isProse)) {
    const x = Math.round(phrase.left) - 2;
    starts.set(x, (starts.get(x) ?? 0) + 1);
  }
  return [...starts].filter(([, count]) => count >= FEWEST_LINES - 1).map(([x]) => x);
}

/** Runs of rows in which no text crosses `x`, less a running header or footer that stands well apart. */
function clearStretches(rows: Row[], x: number, fewest: number): { from: number; to: number }[] {
  const apart = (above?: Row, below?: Row) => above && below && below[0].y - above[0].y > 2.5 * above[0].size;
  const stretches = [];
  let from = apart(rows[0], rows[1]) ? 1 : 0;
  const end = apart(rows.at(-2), rows.at(-1)) ? rows.length - 1 : rows.length;
  for (let to = from; to <= end; to++) {
    if (to < end && !rows[to]?.some((phrase) => phrase.left < x && phrase.right > x)) continue;
    if (to - from >= fewest) stretches.push({ from, to });
    from = to + 1;
  }
  return stretches;
}

/** Tells columns of prose from the columns of a table. */
function areColumns(left: Fragment[], right: Fragment[], gutter: number): boolean {
  const crossings = countCrossings([...left, ...right], gutter);
  const runOn = [left, right].map((side) => side.filter(runsOn).length);
  const bothProse = readsOn(left) && readsOn(right);
  // Drawn one after the other, they are columns, even if one of them holds a table.
  if (crossings <= 3)
    return bothProse || (Math.max(...runOn) >= 2 * FEWEST_LINES && left.some(isProse) && right.some(isProse));
  // Drawn a cell at a time, it is a table. Drawn a line at a time, it may be either, and columns are equally wide.
  const ratio = widthOf(left) / widthOf(right);
  const lineByLine = crossings >= 1.5 * Math.min(left.length, right.length);
  return (
    bothProse && lineByLine && ratio > 0.85 && ratio < 1.18 && [left, right].every((side) => share(side, isProse) > 0.7)
  );
}

function runsOn(phrase: Fragment): boolean {
  return isProse(phrase) && (startsMidSentence(phrase.text) || !/[a-z\d]/i.test(phrase.text));
}

function readsOn(side: Fragment[]): boolean {
  const prose = side.filter(isProse);
  return (
    prose.length >= FEWEST_LINES - 1 && share(prose, runsOn) >= 0.25 && share(side, ({ text }) => isFigure(text)) < 0.25
  );
}

/** How often the order of drawing passes from one side of the gutter to the other. */
function countCrossings(phrases: Fragment[], gutter: number): number {
  const sides = phrases
    .filter((phrase) => isProse(phrase) || isFigure(phrase.text))
    .sort((a, b) => a.order - b.order)
    .map((phrase) => phrase.left < gutter);
  return sides.filter((side, index) => index > 0 && side !== sides[index - 1]).length;
}

function widthOf(side: Fragment[]): number {
  const widths = side.map((phrase) => phrase.right - phrase.left);
  return quantile(widths, 0.75) ?? 0;
}

function share(phrases: Fragment[], test: (phrase: Fragment) => boolean): number {
  return phrases.filter(test).length / phrases.length;
}
