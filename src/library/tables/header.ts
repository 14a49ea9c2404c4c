import { PlainError } from '../../domain/errors.js';
import { readCell } from '../../domain/numbers.js';
import { cellOf, type Grid, type Row, type Sheet } from './sheet.js';

const MAX_COLUMNS = 2000;
/** How far down the header is looked for. */
const OPENING_ROWS = 50;
const TOTAL = /^(?:(?:grand|sub)[ -]?)?totals?:?$/i;

/** Finds the header among titles, and the data among totals and notes. Null for a sheet with nothing in it. */
export function sheetOf(grid: Grid): Sheet | null {
  const rows = grid.rows.filter(({ cells }) => cells.some(Boolean));
  const at = headerIndex(rows.slice(0, OPENING_ROWS));
  const header = rows[at];
  if (!header) return null;
  if (header.cells.length > MAX_COLUMNS) throw new PlainError(`The table has more than ${MAX_COLUMNS} columns.`);
  const body = rows.slice(at + 1).filter((row) => !header.cells.every((name, index) => name === cellOf(row, index)));
  checkIsHeader(header, body);
  const leftOut = totalsAndNotes(header, body);
  const data = leftOut.size === 0 ? body : body.filter((row) => !leftOut.has(row));
  checkWidths(header, data);
  const used = [...header.cells.keys()].filter((index) => header.cells[index] || data.some((row) => row.cells[index]));
  const compact = (row: Row) => ({ ...row, cells: used.map((index) => cellOf(row, index)) });
  return {
    ...grid,
    title: at > 0 ? (rows[0]?.cells.filter(Boolean).join(' ') ?? null) : null,
    columns: uniqueNames(compact(header).cells),
    rows: used.length === header.cells.length ? data : data.map(compact),
    leftOut: [...leftOut],
  };
}

function filled(row: Row): number {
  return row.cells.filter(Boolean).length;
}

function isNumber(cell: string): boolean {
  return [false, true].some((decimalComma) => readCell(cell, { decimalComma }) !== null);
}

/** The first row that is about as full as the table, unless it introduces a better one. */
function headerIndex(rows: Row[]): number {
  const fullest = Math.max(...rows.map(filled));
  const isWords = (row: Row | undefined) => row !== undefined && !row.cells.some(isNumber);
  const found = rows.findIndex((row, index) => {
    const [next, afterNext] = [rows[index + 1], rows[index + 2]];
    if (filled(row) <= fullest / 2 || /^# |:$/.test(cellOf(row, 0))) return false;
    if (!next || !afterNext || !isWords(next)) return true;
    const standsApart = next.line > row.line + 1 && afterNext.line === next.line + 1;
    const narrower = filled(next) > filled(row);
    if (isWords(afterNext)) return !(standsApart && narrower);
    const sparse = rows.slice(index + 2).every((other) => filled(other) > filled(next));
    return sparse || !(narrower || standsApart);
  });
  return Math.max(found, 0);
}

/** Years and whole numbers can head columns, so a header is doubted only when it looks just like the data. */
function checkIsHeader({ cells, line }: Row, body: Row[]): void {
  const numbers = cells.filter((cell) => isNumber(cell) && !/^(19|20)\d\d$/.test(cell));
  if (numbers.length === 0) return;
  const recurs = cells.some((cell, index) => cell && !isNumber(cell) && body.some((row) => row.cells[index] === cell));
  if (recurs || numbers.length === cells.filter(Boolean).length || numbers.some((cell) => /\d[.,]\d+$/.test(cell))) {
    throw new PlainError(
      `The table has no header: line ${line} holds data ("${numbers[0]}"). Add a row of column names.`,
    );
  }
}

function totalsAndNotes(header: Row, body: Row[]): Set<Row> {
  const labelOf = (row: Row | undefined) => row?.cells.find(Boolean) ?? '';
  const isLone = (row: Row) => filled(header) > 1 && filled(row) === 1 && !isNumber(labelOf(row));
  const found = body.filter((row, index) => {
    if (index === 0 && isUnitsRow(row, body[1])) return true;
    const label = labelOf(row);
    if (label.startsWith('#')) return label.startsWith('# ') || (row.cells.length === 1 && isLone(row));
    if (!/total/i.test(label)) return false;
    return row.cells.some(isNumber) && (TOTAL.test(label) || label === `${labelOf(body[index - 1])} Total`);
  });
  // A last row with only a name may be data with its figures missing, so a note must also stand apart or read as one.
  const lastData = body.findLastIndex((row) => !isLone(row));
  const tail = body.slice(lastData + 1);
  const apart = (tail[0]?.line ?? 0) > (body[lastData] ?? header).line + 1;
  const notes = tail.filter((row) => apart || row.cells.length === 1 || /^[*(]|:| .* .* /.test(labelOf(row)));
  return new Set([...found, ...notes]);
}

/** Under the header, a row that gives each column's unit, such as "(₹ crore)", above where the numbers begin. */
function isUnitsRow({ cells }: Row, next: Row | undefined): boolean {
  if (!next || cells.some(isNumber)) return false;
  const aboveNumbers = cells.filter((_, index) => isNumber(cellOf(next, index)));
  const bracketed = cells.every((cell) => /^(?:|[([].*[)\]])$/.test(cell));
  return bracketed || (cells[0] === '' && aboveNumbers.some(Boolean));
}

function checkWidths(header: Row, rows: Row[]): void {
  const width = header.cells.length;
  const wide = rows.find(({ cells }) => cells.length > width && cells.slice(width).some(Boolean));
  if (!wide) return;
  throw new PlainError(
    `Line ${wide.line} has ${wide.cells.length} cells, but the header on line ${header.line} has ${width}. ` +
      'Put quotes around any value that holds the separator, such as "1,350".',
  );
}

function uniqueNames(cells: string[]): string[] {
  const names = cells.map((cell, index) => cell.replace(/\s+/g, ' ') || `column ${index + 1}`);
  return names.map((name, index) => (names.indexOf(name) === index ? name : `${name} (column ${index + 1})`));
}
