// In a table with no lines or tags, a cell after a blank one must keep its column.
import { type Fragment, isFigure, overlap } from './fragment.js';
import type { TableRow } from './wrapped-cells.js';

/** In multiples of the font size. A wider gap between rows parts two tables. */
const WIDEST_GAP = 5;

interface Column {
  left: number;
  right: number;
  hasFigures: boolean;
}

interface Table {
  columns: Column[];
  /** The column of each of a row's cells. */
  rows: Map<TableRow, Column[]>;
  misfits: number;
}

/** A statement need not repeat its header, so the columns of one page's last table are offered to the next page. */
export interface RunningTable {
  before: Column[];
  last: Column[];
}

/** The texts of each row's cells, with an empty one for each column that the row passes over. */
export function cellTexts(rows: TableRow[], running?: RunningTable): string[][] {
  const tableOf = new Map<TableRow, Table>();
  let table: Table | undefined;
  for (const [index, row] of rows.entries()) {
    const [first] = row.cells;
    if (!first) continue;
    if (row.top - (rows[index - 1]?.bottom ?? row.top) > WIDEST_GAP * first.size) table = undefined;
    if (row.cells.length === 1) {
      if (table && table.columns.filter((column) => overlap(first, column)).length > 2) table = undefined;
      continue;
    }
    if (table && !addRow(table, row)) {
      // One odd row does not end a table, but a new header or a second odd row does.
      const isOdd = hasFigures(row) && row.cells.length < table.columns.length && ++table.misfits < 2;
      if (isOdd) continue;
      table = undefined;
    }
    table ??= (running && continueTable(running, row)) ?? startTable(row);
    tableOf.set(row, table);
    if (running && table.columns.length > 2 && table.rows.size > 1 && hasFigures(row)) running.last = table.columns;
  }
  return rows.map((row) => textsOf(row, tableOf.get(row)));
}

function hasFigures({ cells }: TableRow): boolean {
  return cells.slice(1).some(({ text }) => isFigure(text));
}

function columnOf({ left, right, text }: Fragment): Column {
  return { left, right, hasFigures: isFigure(text) && !/^(?:19|20)\d\d$/.test(text) };
}

/** Only a page's first figures can, and only if they end just where the last page's did. */
function continueTable({ before, last }: RunningTable, row: TableRow): Table | undefined {
  const figures = row.cells.slice(1).filter((cell) => columnOf(cell).hasFigures);
  const isAligned = (cell: Fragment): boolean =>
    before.some(
      (column) =>
        column.hasFigures && Math.min(Math.abs(column.right - cell.right), Math.abs(column.left - cell.left)) < 1,
    );
  if (last.length > 0 || row.cells.length < 3 || figures.length === 0 || !figures.every(isAligned)) return undefined;
  const table: Table = { columns: structuredClone(before), rows: new Map(), misfits: 0 };
  const fits = addRow(table, row) && table.columns.length === before.length;
  return fits && table.rows.get(row)?.[0] === table.columns[0] ? table : undefined;
}

function startTable(row: TableRow): Table {
  const columns = row.cells.map(columnOf);
  return { columns: [...columns], rows: new Map([[row, columns]]), misfits: 0 };
}

/** False, with nothing changed, if the row's cells do not line up with the table's columns. */
function addRow(table: Table, row: TableRow): boolean {
  const { columns } = table;
  const hits = row.cells.map((cell) => columns.filter((column) => overlap(cell, column)));
  // Only a label may run on over the next column.
  if (hits.some((hit, at) => hit.length > (at === 0 ? 2 : 1))) return false;
  const taken = hits.flat();
  if (new Set(taken).size < taken.length) return false;
  const placed = row.cells.map((cell, at) => hits[at]?.[0] ?? headingFor(cell, columns, taken));
  const added = placed.filter((column) => !column).length;
  if (added > (table.rows.size < 3 ? 2 : 1) || added >= placed.length - added + 1) return false;
  if (added > 0 && !hasFigures(row) && columns.some((column) => column.hasFigures)) return false;
  const own = row.cells.map((cell, at) => {
    const [column, seen] = [placed[at], columnOf(cell)];
    if (!column) return seen;
    if ((hits[at]?.length ?? 0) > 1) return column;
    return Object.assign(column, {
      left: Math.min(column.left, seen.left),
      right: Math.max(column.right, seen.right),
      hasFigures: column.hasFigures || seen.hasFigures,
    });
  });
  table.columns = [...new Set([...columns, ...own])].sort((a, b) => a.left - b.left);
  table.rows.set(row, own);
  table.misfits = 0;
  return true;
}

/** A heading that is centred, or set to the left, may miss the figures under it, and the words too. */
function headingFor(cell: Fragment, columns: Column[], taken: Column[]): Column | undefined {
  const [before, after] = [
    columns.findLast(({ right }) => right <= cell.left),
    columns.find(({ left }) => left >= cell.right),
  ];
  const heading = (isFigure(cell.text) ? [before, after] : [after, before]).find(
    (column) =>
      column &&
      !column.hasFigures &&
      !taken.includes(column) &&
      (column !== columns[0] || cell.left < column.right + 4 * cell.size),
  );
  const gap = heading ? Math.max(heading.left - cell.right, cell.left - heading.right) : 0;
  if (!heading || gap > (heading === before ? 10 : 4) * cell.size) return undefined;
  taken.push(heading);
  return heading;
}

function textsOf(row: TableRow, table: Table | undefined): string[] {
  const own = table?.rows.get(row);
  if (!table || !own || (table.rows.size < 3 && !hasFigures(row))) return row.cells.map(({ text }) => text);
  const texts = table.columns.map((column) => row.cells[own.indexOf(column)]?.text ?? '');
  return texts.slice(0, texts.findLastIndex(Boolean) + 1);
}
