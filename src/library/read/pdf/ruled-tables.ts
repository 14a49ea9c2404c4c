import { type Fragment, isFigure, rowsOf, startsMidSentence } from './fragment.js';
import { type Box, heightOf, widthOf } from './geometry.js';
import { blockOf, type KnownCell } from './known-cells.js';
import type { Block } from './layout.js';

/** In points: lines this close are one line, or meet. */
const NEAR = 3;
/** More lines than this in one direction are a drawing. */
const MAX_LINES = 600;
/** A chart's grid has text in fewer of its squares. */
const LEAST_FILLED = 0.25;

/** A level or upright line: where it stands, and where it begins and ends. */
interface Rule {
  at: number;
  from: number;
  to: number;
}

interface Grid {
  level: Rule[];
  upright: Rule[];
}

/** A cell between two upright lines, in one row. */
interface Slot extends KnownCell {
  end: number;
  /** No line parts it from this one. */
  above?: Slot;
}

/** The tables that lines are drawn around and through. */
export function ruledTables(fragments: Fragment[], rules: Box[]): Block[] {
  const upright = joinRules(
    rules
      .filter((box) => heightOf(box) > widthOf(box))
      .map(({ left, right, top, bottom }) => ({ at: (left + right) / 2, from: top, to: bottom })),
  );
  if (upright.length === 0 || upright.length > MAX_LINES) return [];
  const level = joinRules(
    rules
      .filter((box) => heightOf(box) <= widthOf(box))
      .map(({ left, right, top, bottom }) => ({ at: (top + bottom) / 2, from: left, to: right })),
  );
  if (level.length > MAX_LINES) return [];
  const free = new Set(fragments);
  // The smallest first, so that a table keeps its text from a frame around the page.
  return gridsOf(level, upright)
    .map((grid) => ({ grid, xs: edges(grid.upright, grid.level), ys: edges(grid.level, grid.upright) }))
    .filter(({ xs, ys }) => xs.length > 2 && ys.length > 2)
    .sort((a, b) => spanOf(a.ys) - spanOf(b.ys))
    .flatMap(({ grid, xs, ys }) => {
      const block = tableIn(grid, xs, ys, [...free]);
      for (const fragment of block?.fragments ?? []) free.delete(fragment);
      return block ?? [];
    });
}

function spanOf(edges: number[]): number {
  return (edges.at(-1) ?? 0) - (edges[0] ?? 0);
}

/** A border is often drawn a cell at a time, or twice. */
function joinRules(pieces: Rule[]): Rule[] {
  let at = Number.NEGATIVE_INFINITY;
  for (const piece of pieces.sort((a, b) => a.at - b.at)) {
    if (piece.at - at > NEAR) at = piece.at;
    piece.at = at;
  }
  const rules: Rule[] = [];
  for (const piece of pieces.sort((a, b) => a.at - b.at || a.from - b.from)) {
    const last = rules.at(-1);
    if (last?.at === piece.at && piece.from <= last.to + NEAR) last.to = Math.max(last.to, piece.to);
    else rules.push(piece);
  }
  return rules.filter(({ from, to }) => to - from > 2 * NEAR);
}

function reaches({ from, to }: Rule, place: number, slack = 0): boolean {
  return place >= from - slack && place <= to + slack;
}

/** The sets of lines that touch one another. */
function gridsOf(level: Rule[], upright: Rule[]): Grid[] {
  let grids: Grid[] = upright.map((rule) => ({ level: [], upright: [rule] }));
  for (const rule of level) {
    const meets = (other: Rule): boolean => reaches(rule, other.at, NEAR) && reaches(other, rule.at, NEAR);
    const met = grids.filter((grid) => grid.upright.some(meets));
    if (met.length === 0) continue;
    const joined = {
      level: [rule, ...met.flatMap((grid) => grid.level)],
      upright: met.flatMap((grid) => grid.upright),
    };
    grids = [...grids.filter((grid) => !met.includes(grid)), joined];
  }
  return grids.filter((grid) => grid.level.length > 0);
}

/** Where the lines stand. A table that is open at a side ends where the lines across it do. */
function edges(rules: Rule[], across: Rule[]): number[] {
  const places = [...new Set(rules.map(({ at }) => at))].sort((a, b) => a - b);
  const [first, last] = [Math.min(...across.map(({ from }) => from)), Math.max(...across.map(({ to }) => to))];
  if (first < (places[0] ?? first) - 2 * NEAR) places.unshift(first);
  if (last > (places.at(-1) ?? last) + 2 * NEAR) places.push(last);
  return places;
}

function tableIn(grid: Grid, xs: number[], ys: number[], fragments: Fragment[]): Block | null {
  const rows = slotsOf(grid, xs, ys);
  for (const fragment of fragments) {
    const [x, y] = [(fragment.left + fragment.right) / 2, fragment.y - 0.3 * fragment.size];
    const column = xs.findIndex((edge) => edge > x) - 1;
    const row = rows[ys.findIndex((edge) => edge > y) - 1];
    if (!row) continue;
    // Labels that stand outside the lines belong to these rows too.
    if (column < 0) return null;
    const slot = row.find((each) => each.column <= column && column < each.end);
    const overhang = slot ? Math.max((xs[slot.column] ?? 0) - fragment.left, fragment.right - (xs[slot.end] ?? 0)) : 0;
    if (overhang > fragment.size) return null;
    slot?.fragments.push(fragment);
  }
  const slots = rows.flat();
  if (slots.filter((slot) => slot.fragments.length > 0).length < LEAST_FILLED * slots.length) return null;
  for (const stack of stacksOf(slots)) if (isOneCell(stack)) merge(stack);
  return blockOf(rows);
}

function slotsOf({ level, upright }: Grid, xs: number[], ys: number[]): Slot[][] {
  const rows: Slot[][] = [];
  for (const [index, top] of ys.slice(0, -1).entries()) {
    const middle = (top + (ys[index + 1] ?? top)) / 2;
    const walls = new Set(upright.filter((rule) => reaches(rule, middle)).map(({ at }) => at));
    const ceilings = level.filter(({ at }) => at === top);
    const starts = [...xs.keys()].filter(
      (column) => column === 0 || column === xs.length - 1 || walls.has(xs[column] ?? 0),
    );
    const row = starts.slice(0, -1).map((column, at): Slot => {
      const end = starts[at + 1] ?? column;
      const isOpen = !ceilings.some((rule) => reaches(rule, ((xs[column] ?? 0) + (xs[end] ?? 0)) / 2));
      const above = isOpen ? rows.at(-1)?.find((slot) => slot.column === column && slot.end === end) : undefined;
      return { column, end, above, fragments: [] };
    });
    rows.push(row);
  }
  return rows;
}

/** Slots, one under another, with no line between them. */
function stacksOf(slots: Slot[]): Slot[][] {
  const stackOf = new Map<Slot | undefined, Slot[]>();
  for (const slot of slots) {
    const stack = stackOf.get(slot.above) ?? [];
    stack.push(slot);
    stackOf.set(slot, stack);
  }
  return [...new Set(stackOf.values())].filter((stack) => stack.length > 1);
}

/** A column may simply have no lines, so the text must also run on from each slot to the next. */
function isOneCell(stack: Slot[]): boolean {
  const texts = stack.map(({ fragments }) => rowsOf(fragments)).filter((lines) => lines.length > 0);
  const steps = texts.slice(1).map((lines, index) => ({ last: texts[index]?.at(-1)?.[0], next: lines[0]?.[0] }));
  if (steps.some(({ last, next }) => !last || !next || isFigure(next.text) || next.y - last.y > 1.6 * next.size))
    return false;
  return texts.length < Math.max(stack.length, 3) || steps.some(({ next }) => startsMidSentence(next?.text ?? ''));
}

function merge(stack: Slot[]): void {
  const fragments = stack.flatMap((slot) => slot.fragments);
  for (const [index, slot] of stack.entries()) Object.assign(slot, { fragments, repeated: index > 0 });
}
