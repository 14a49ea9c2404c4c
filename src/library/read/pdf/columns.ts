import { type Fragment, isFigure, quantile, type Row, rowsOf, startsMidSentence } from './fragment.js';

const FEWEST_LINES = 4;
const DEEPEST_NESTING = 8;

/** Cuts a page into regions that are each read from top to bottom: columns of prose, and what lies above and below. */
export function regionsOf(phrases: Fragment[], depth = 0): Row[][] {
  const rows = rowsOf(phrases);
  if (rows.length === 0) return [];
  const parts = depth < DEEPEST_NESTING ? splitAtGutter(rows) : null;
  return parts ? parts.flatMap((part) => regionsOf(part, depth + 1)) : [rows];
}

function splitAtGutter(rows: Row[]): Fragment[][] | null {
  const stretches = margins(rows).flatMap((x) => clearStretches(rows, x).map((stretch) => ({ x, ...stretch })));
  for (const { x, from, to } of stretches.sort((a, b) => b.to - b.from - (a.to - a.from))) {
    const inside = rows.slice(from, to).flat();
    const left = inside.filter((phrase) => phrase.left < x);
    const right = inside.filter((phrase) => phrase.left >= x);
    if (areColumns(left, right, x)) return [rows.slice(0, from).flat(), left, right, rows.slice(to).flat()];
  }
  return null;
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
function clearStretches(rows: Row[], x: number): { from: number; to: number }[] {
  const apart = (above?: Row, below?: Row) => above && below && below[0].y - above[0].y > 2.5 * above[0].size;
  const stretches = [];
  let from = apart(rows[0], rows[1]) ? 1 : 0;
  const end = apart(rows.at(-2), rows.at(-1)) ? rows.length - 1 : rows.length;
  for (let to = from; to <= end; to++) {
    if (to < end && !rows[to]?.some((phrase) => phrase.left < x && phrase.right > x)) continue;
    if (to - from >= FEWEST_LINES) stretches.push({ from, to });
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
