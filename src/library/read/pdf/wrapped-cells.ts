import { cellsOf } from './cells.js';
import {
  type Fragment,
  isFigure,
  isListMarker,
  overlap,
  type Row,
  rowsOf,
  startsListItem,
  startsMidSentence,
} from './fragment.js';

/** A line of prose, or a row of a table with the lines of each cell put together. */
export interface TableRow {
  cells: Fragment[];
  /** The first and last baselines. */
  top: number;
  bottom: number;
}

/** A cell taller than this keeps its sentences and list items on lines of their own. */
const SHORT_CELL_LINES = 4;

/** Read a line at a time, cells that wrap would be shuffled into each other. */
export function joinWrappedCells(rows: Row[]): TableRow[] {
  return bandsOf(rows).flatMap((band) => {
    const columns = band.length > 1 ? columnsOf(band.flat()) : [];
    if (!isOneTableRow(columns)) return band.map((row) => tableRow(cellsOf(row), [row]));
    return [tableRow(cellsOf(columns.map(joinLines)), band)];
  });
}

function tableRow(cells: Fragment[], band: Row[]): TableRow {
  const baselines = band.map((row) => row[0].y);
  return { cells, top: Math.min(...baselines), bottom: Math.max(...baselines) };
}

/** Groups the lines that may be one row of a table. */
function bandsOf(rows: Row[]): Row[][] {
  const tied = climbedRows(rows);
  const bands: Row[][] = [];
  for (const [index, row] of rows.entries()) {
    const band = bands.at(-1);
    if (band && (tied.has(index) || isStaggered(band, row) || continuesLastCell(band, row))) band.push(row);
    else bands.push([row]);
  }
  return bands;
}

/** After a cell that wraps, the drawing climbs back to start the next: the rows that it passes belong together. */
function climbedRows(rows: Row[]): Set<number> {
  const drawn = rows.flatMap((row, index) => row.map((phrase) => ({ phrase, index })));
  drawn.sort((a, b) => a.phrase.order - b.phrase.order);
  const tied = new Set<number>();
  for (const [at, next] of drawn.entries()) {
    const last = drawn[at - 1];
    if (!last || next.phrase.left < last.phrase.right) continue;
    if (hasVoid(rows.slice(next.index, last.index + 1))) continue;
    for (let index = next.index + 1; index <= last.index; index++) tied.add(index);
  }
  return tied;
}

/** No row of a table has blank lines across all its cells: such a climb is from a footer to a header. */
function hasVoid(rows: Row[]): boolean {
  return rows.some(([first], index) => first.y - (rows[index - 1]?.[0].y ?? first.y) > 3.2 * first.size);
}

/** A cell centred beside two lines sits half a line from each, and figures may sit at the foot of their row. */
function isStaggered(band: Row[], row: Row): boolean {
  const above = band.at(-1) ?? row;
  const underLabel = above.length === 1 && above[0].right < row[0].left && row.every(({ text }) => isFigure(text));
  if (row[0].y - above[0].y > (underLabel && row.length > 1 ? 1.3 : 0.85) * row[0].size) return false;
  return !row.some((phrase) => above.some((other) => overlap(phrase, other)));
}

function continuesLastCell(band: Row[], [first]: Row): boolean {
  const above = band.at(-1)?.at(-1);
  if (!above || first.y - above.y > 2 * first.size || first.order < above.order || isFigure(first.text)) return false;
  if (band.length === 1 && (!startsMidSentence(first.text) || cellsOf(band.flat()).length < 2)) return false;
  const columns = columnsOf(band.flat());
  const previousColumn = columns.at(-2);
  return previousColumn?.every((phrase) => phrase.right < first.left) ?? false;
}

/** Parts phrases at the gaps that run through all of their lines. */
function columnsOf(phrases: Fragment[]): Row[] {
  const columns: Row[] = [];
  let edge = Number.NEGATIVE_INFINITY;
  for (const phrase of phrases.toSorted((a, b) => a.left - b.left)) {
    if (phrase.left > edge) columns.push([phrase]);
    else columns.at(-1)?.push(phrase);
    edge = Math.max(edge, phrase.right);
  }
  return columns;
}

/** A table drawn a column at a time climbs too, but its lines are rows of their own. */
function isOneTableRow(columns: Row[]): boolean {
  if (columns.length < 2) return false;
  if (columns.some(stacksFigures) || stacks(columns[0] ?? [], isListMarker) || areRowsOfTheirOwn(columns)) return false;
  const heights = columns.map((column) => rowsOf(column).length);
  const even = heights.every((height) => height === heights[0]);
  return !even || columns.flat().some(({ text }) => startsMidSentence(text));
}

function stacks(column: Fragment[], test: (text: string) => boolean): boolean {
  return column.filter(({ text }) => test(text)).length > Math.max(1, column.length / 2);
}

export function stacksFigures(column: Row): boolean {
  return stacks(column, isFigure);
}

/** Each line of the first column begins afresh and has a line beside it, and no sentence runs down another column. */
export function areRowsOfTheirOwn([first = [], ...others]: Fragment[][]): boolean {
  const labels = rowsOf(first).map(([label]) => label);
  const isUnfinished = (text: string): boolean => /(?:[,&/-]|\b(?:and|or|of|the|for|to|in|by|with|an?))$/.test(text);
  if (labels.length < 3 || labels.some(({ text }) => isUnfinished(text))) return false;
  const isBeside = (a: Fragment, b: Fragment): boolean => Math.abs(a.y - b.y) < 0.3 * a.size;
  const fillsLines = (column: Fragment[]): boolean =>
    labels.every((label) => column.some((cell) => isBeside(label, cell)));
  if (!others.some(fillsLines) || others.flat().some(({ text }) => isUnfinished(text))) return false;
  const isSpacedOut = labels.slice(1).every(({ y, size }, at) => y - (labels[at]?.y ?? y) > 1.55 * size);
  const isShort = others.flat().every(({ text }) => text.split(' ').length <= 4);
  return (isSpacedOut && isShort) || ((isSpacedOut || isShort) && !labels.some(({ text }) => startsMidSentence(text)));
}

export function joinLines(column: Row): Fragment {
  const lines = rowsOf(column).map((row) => row.map(({ text }) => text).join(' '));
  const text = lines.reduce((cell, line) => {
    if (/\p{L}-$/u.test(cell) && !startsListItem(line)) return cell + line;
    const breaks = lines.length > SHORT_CELL_LINES && (startsListItem(line) || /[.:;]$/.test(cell));
    return cell + (breaks ? '\n' : ' ') + line;
  });
  return { ...column[0], text, right: Math.max(...column.map((phrase) => phrase.right)) };
}
