import { rowsBetween } from './header.js';
import { isNumber } from './numeric.js';
import { Grid, isMissing } from './sheet.js';

/** A report set out side by side is short. A longer sheet with a blank column is one table. */
const MOST_ROWS = 5000;

/** Parts a grid at a blank column that has a table on each side. A blank column that only spaces one table is left. */
export function splitSideBySide(grid: Grid): Grid[] {
  if (grid.length > MOST_ROWS) return [grid];
  const rows = rowsBetween(0, grid.length).map((row) => grid.cells(row));
  const width = Math.max(0, ...rows.map((cells) => cells.length));
  const starts = [0];
  for (let blank = 2; blank < width - 2; blank++) {
    if (rows.some((cells) => cells[blank])) continue;
    const [left, right] = [
      rows.map((cells) => cells.slice(starts.at(-1), blank)),
      rows.map((cells) => cells.slice(blank + 1)),
    ];
    if (areTwoTables(left, right)) starts.push(blank + 1);
  }
  return starts.length === 1
    ? [grid]
    : starts.map((from, index) => partOf(grid, from, starts[index + 1] ?? width, index));
}

/** The right has labels and figures of its own, and either repeats a heading or has its total on another line. */
function areTwoTables(left: string[][], right: string[][]): boolean {
  const isEntry = ([label = '', ...rest]: string[]): boolean =>
    !isMissing(label) && !isNumber(label) && rest.some(isNumber);
  const [first, other] = [right.findIndex(isEntry), left.findIndex((cells) => cells.some(isNumber))];
  const withFigures = right.filter((cells) => cells.some(isNumber));
  if (first < 1 || other < 1 || 2 * withFigures.filter(isEntry).length <= withFigures.length) return false;
  const totalLine = (side: string[][]): number =>
    side.findIndex((cells) => isEntry(cells) && /^total\b/i.test(cells[0] ?? ''));
  const hasOwnTotal = totalLine(right) !== -1 && totalLine(right) !== totalLine(left);
  return hasOwnTotal || (right[first - 1] ?? []).some((name) => name !== '' && left[other - 1]?.includes(name));
}

/** A formula's total is noted by its line, which the other side shares, so totals are found by their figures alone. */
function partOf(grid: Grid, from: number, to: number, index: number): Grid {
  const own = rowsBetween(0, grid.length).map((row) => ({
    line: grid.lineOf(row),
    cells: grid.cells(row).slice(from, to),
  }));
  const opening = own.map(({ cells }) => cells.filter(Boolean)).find((cells) => cells.length > 0) ?? [];
  const part = new Grid(`${grid.name}: ${opening.length === 1 ? opening[0] : `table ${index + 1}`}`);
  Object.assign(part, { file: grid.file, decimalMark: grid.decimalMark });
  part.margins.push(...grid.margins);
  part.prose.push(...grid.prose);
  const isInside = (column: number): boolean => column >= from && column < to;
  for (const { line, cells } of own) part.add(line, cells);
  for (const [line, spans] of grid.spans)
    for (const [column, width] of spans) if (isInside(column)) part.merge(line, column - from, width, false);
  for (const [column, lines] of grid.repeats) if (isInside(column)) part.repeats.set(column - from, lines);
  for (const [column, note] of grid.formatNotes) if (isInside(column)) part.formatNotes.set(column - from, note);
  return part;
}
