import { PlainError } from '../../domain/errors.js';
import { readDay } from './dates.js';
import { isNumber } from './numeric.js';
import { type Grid, isMissing, type Row } from './sheet.js';

/** How far down a header is looked for. */
const OPENING_ROWS = 50;
const MOST_HEADER_ROWS = 3;
const MOST_TITLE_ROWS = 4;
const PAGE_TITLE = /\bpage \d|\bcont(?:inued|'?d)\b/i;

/** Where one table lies in a grid: titles from `start`, the header from `first` to `last`, and the rest before `end`. */
export interface Block {
  start: Row;
  first: Row;
  last: Row;
  end: Row;
  names: string[];
}

/** The tables of a grid, which may be stacked one under another. */
export function blocksOf(grid: Grid): Block[] {
  const blocks: Block[] = [];
  for (let start = 0; start < grid.length; start = blocks.at(-1)?.end ?? grid.length) {
    let first = headerRow(grid, start);
    let last = first;
    const hasRoom = (): boolean => last - first + 1 < MOST_HEADER_ROWS;
    while (hasRoom() && headsRowBelow(grid, last)) last++;
    while (hasRoom() && first > start && headsRowBelow(grid, first - 1)) first--;
    const block = { start, first, last, names: namesOf(grid, first, last) };
    blocks.push({ ...block, end: endOf(grid, block) });
  }
  return blocks;
}

export function rowsBetween(from: Row, to: Row): Row[] {
  return Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
}

export function isYear(cell: string): boolean {
  return /^(?:19|20)\d\d$/.test(cell);
}

function isFigure(cell: string): boolean {
  return isNumber(cell) && !isYear(cell);
}

/** The first row that is about as full as the table, unless it introduces a better one. */
function headerRow(grid: Grid, start: Row): Row {
  const rows = openingRows(grid, start);
  const filled = (row: Row): number => grid.filled(row);
  const fullest = Math.max(...rows.map(filled));
  const isWords = (row: Row): boolean => !grid.cells(row).some(isNumber);
  const found = rows.find((row, index) => {
    const [next, afterNext] = [rows[index + 1], rows[index + 2]];
    if (filled(row) <= fullest / 2 || /^# |:$/.test(grid.cell(row, 0))) return false;
    if (next === undefined || afterNext === undefined || !isWords(next) || filled(next) === 1) return true;
    const standsApart = grid.followsGap(next) && !grid.followsGap(afterNext);
    const narrower = filled(next) > filled(row);
    if (isWords(afterNext)) return !(standsApart && narrower);
    const sparse = rows.slice(index + 2).every((other) => filled(other) > filled(next));
    return sparse || !(narrower || standsApart);
  });
  return found ?? start;
}

/** They stop after a whole table, so that a narrow one is not taken for the titles of a wider one beneath it. */
function openingRows(grid: Grid, start: Row): Row[] {
  const rows = rowsBetween(start, Math.min(start + OPENING_ROWS, grid.length));
  const isEntry = (row: Row): boolean => grid.cells(row).some(isNumber) && !grid.labelOf(row).endsWith(':');
  const header = rows.find((row) => labelsFigures(grid, row) && !grid.labelOf(row).endsWith(':'));
  if (header === undefined) return rows;
  const end = rows.find((row) => row > header && (grid.followsGap(row) || !isEntry(row)));
  return end !== undefined && end - header > 2 && grid.followsGap(end) ? rowsBetween(start, end) : rows;
}

/** Whether a row reads as the names of the figures beneath it. */
function labelsFigures(grid: Grid, row: Row): boolean {
  const cells = grid.cells(row);
  if (grid.filled(row, 2) < 2 || cells.some(isFigure)) return false;
  const below = [row + 1, row + 2, row + 3].find((each) => grid.filled(each, 2) > 1);
  if (below === undefined) return false;
  const above = cells.filter((_, column) => isFigure(grid.cell(below, column)));
  return above.some((cell) => !isMissing(cell)) && !above.some((cell) => cell && isMissing(cell));
}

/** Whether a row is the upper part of a header, as "Deposits" is over "2025" and "2026". */
function headsRowBelow(grid: Grid, row: Row): boolean {
  const next = row + 1;
  if (next + 1 >= grid.length || (grid.followsGap(next) && !grid.followsGap(next + 1))) return false;
  const [upper, lower] = [grid.cells(row), grid.cells(next)];
  if (upper.some(isFigure) || grid.filled(next, 2) < 2 || grid.labelOf(row).endsWith(':')) return false;
  const edge = [...upper, ...lower].findIndex((_, column) => upper[column] || lower[column]);
  const isTitle = grid.filled(row, 2) === 1 && upper[edge] !== '';
  if (isTitle || upper.every((cell, column) => cell === lower[column])) return false;
  const spans = grid.spans.get(grid.lineOf(row));
  const isMerged = [...(spans?.keys() ?? [])].some((column) => lower[column] && lower[column + 1]);
  if (
    isMerged &&
    !grid.spans.has(grid.lineOf(next)) &&
    (!lower.some(isFigure) || !lower[edge] || lower[edge] === upper[edge])
  )
    return true;
  if (!labelsFigures(grid, next) && !(isMerged || headsRowBelow(grid, next))) return false;
  const groups = upper.filter((cell, at) => cell && lower[at] && lower[at + 1] && (upper[at + 1] || cell) === cell);
  const names = lower.filter(Boolean);
  if (groups.length === 0) return !lower[edge] && names.every((cell) => isYear(cell) || readDay(cell));
  return isMerged || !lower[edge] || new Set(names).size < names.length || (!upper[edge] && groups.length > 1);
}

/** An upper name runs on over the blanks to its right: as far as it is merged, or else to the next name. */
function namesOf(grid: Grid, first: Row, last: Row): string[] {
  const rows = rowsBetween(first, last + 1);
  const width = Math.max(...rows.map((row) => grid.widthOf(row)));
  const parts: string[][] = Array.from({ length: width }, () => []);
  for (const row of rows) {
    const spans = grid.spans.get(grid.lineOf(row));
    let [name, until] = ['', 0];
    for (const [column, names] of parts.entries()) {
      const own = grid.cell(row, column);
      const reach = row === last ? 1 : spans ? (spans.get(column) ?? 1) : width;
      if (own) [name, until] = [own, column + reach];
      const isHeaded = own || rows.some((lower) => lower > row && grid.cell(lower, column));
      if (column < until && isHeaded && names.at(-1) !== name) names.push(name);
    }
  }
  return parts.map((names) => names.join(' '));
}

/** Where the next table's titles begin. A header that only comes round again, as on a printed page, starts none. */
function endOf(grid: Grid, { start, first, last }: Omit<Block, 'end'>): Row {
  const header = grid.cells(first);
  const ownTitles = new Set(rowsBetween(start, first).map((row) => grid.labelOf(row)));
  const isLone = (row: Row): boolean => grid.filled(row, 2) === 1 && !isNumber(grid.labelOf(row));
  if (grid.filled(last, 2) < 2) return grid.length;
  for (let row = last + 2; row < grid.length - 1; row++) {
    if (!(grid.followsGap(row) || isLone(row - 1)) || grid.filled(row, 2) < 2) continue;
    const isRepeat = repeatsRow(grid, row, header);
    if (!isRepeat && !startsTable(grid, row, last)) continue;
    let top = row;
    while (top > last + 2 && row - top < MOST_TITLE_ROWS && isLone(top - 1) && (top === row || !grid.followsGap(top)))
      top--;
    const isNew = (each: Row): boolean => !ownTitles.has(grid.labelOf(each)) && !PAGE_TITLE.test(grid.labelOf(each));
    const isContinued = rowsBetween(top, row).some((each) => PAGE_TITLE.test(grid.labelOf(each)));
    if (!isRepeat || (!isContinued && rowsBetween(top, row).some(isNew))) return top;
  }
  return grid.length;
}

export function repeatsRow(grid: Grid, row: Row, cells: string[]): boolean {
  return cells.every((name, column) => name === grid.cell(row, column));
}

/** Words over figures, where the table above has figures or has fewer or more columns. */
function startsTable(grid: Grid, row: Row, header: Row): boolean {
  if (grid.followsGap(row + 1) || !labelsFigures(grid, row)) return false;
  const before = [row - 1, row - 2, row - 3, row - 4].find((each) => each > header && grid.filled(each, 2) > 1);
  if (before === undefined || repeatsRow(grid, row, grid.cells(header))) return false;
  const replacesFigure = grid.cells(row).some((cell, column) => cell && isFigure(grid.cell(before, column)));
  return replacesFigure || grid.filled(row) !== grid.filled(header);
}

/** Years and whole numbers can head columns, so a header is doubted only when it looks just like the data. */
export function checkIsHeader(grid: Grid, { first, last, end }: Block): void {
  const cells = grid.cells(first);
  const numbers = cells.filter(isFigure);
  if (numbers.length === 0) return;
  const body = rowsBetween(last + 1, end).filter((row) => !repeatsRow(grid, row, cells));
  const recurs = cells.some((cell, at) => cell && !isNumber(cell) && body.some((row) => grid.cell(row, at) === cell));
  if (recurs || numbers.length === cells.filter(Boolean).length || numbers.some((cell) => /\d[.,]\d+$/.test(cell))) {
    throw new PlainError(
      `The table has no header: line ${grid.lineOf(first)} holds data ("${numbers[0]}"). Add a row of column names.`,
    );
  }
}
