import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { Exact } from '../../domain/numbers.js';
import { isNumeric, numberColumn } from './numeric.js';
import type { TableQuery } from './query.js';
import { type Column, columnNamed, columnsNamed, isMissing, type Row, type Sheet } from './sheet.js';
import { counted, missingNote, rounded, shown, tableLines } from './wording.js';

const TOP_ROWS = 5;
const LISTED_ROWS = 30;
const COLUMNS_SHOWN = 40;

export function missing(sheet: Sheet, rows: Row[], { column }: TableQuery): string[] {
  const gaps = (column ? [columnNamed(sheet, column)] : sheet.columns)
    .map(({ name, cell }) => ({ name, cells: rows.filter((row) => isMissing(cell(row))).map(cell) }))
    .filter(({ cells }) => cells.length > 0);
  if (gaps.length === 0) return [`No values are missing${column ? ` in ${column}` : ''}.`];
  const total = gaps.reduce((sum, { cells }) => sum + cells.length, 0);
  const lines = gaps.map(({ name, cells }) => [
    name,
    cells.length,
    `${rounded(new Exact(100 * cells.length).div(rows.length))}%`,
    [...new Set(cells)].map((cell) => cell || 'blank').join(', '),
  ]);
  return [
    `${counted(total, 'value')} ${total === 1 ? 'is' : 'are'} missing, in ${counted(gaps.length, 'column')}.`,
    '',
    ...tableLines([['column', 'missing', 'share', 'written as'], ...lines]),
  ];
}

export function describe(sheet: Sheet, rows: Row[], { column }: TableQuery): string[] {
  const header = ['column', 'count', 'missing', 'sum', 'mean', 'std dev', 'min', '25%', 'median', '75%', 'max'];
  if (column) return tableLines([header, summaryOf(sheet, rows, columnNamed(sheet, column))]);
  const numeric = sheet.columns.filter((each) => isNumeric(sheet, each));
  if (numeric.length === 0) throw new PlainError('The table has no column of numbers. Use group with count.');
  const problems =
    numeric.length > COLUMNS_SHOWN ? [`Only the first ${COLUMNS_SHOWN} columns of numbers are shown.`] : [];
  const lines = numeric.slice(0, COLUMNS_SHOWN).flatMap((each) => {
    try {
      return [summaryOf(sheet, rows, each)];
    } catch (error) {
      if (!(error instanceof PlainError)) throw error;
      problems.push(`Not summarised: ${error.message}`);
      return [];
    }
  });
  return [...tableLines([header, ...lines]), '', ...problems];
}

function summaryOf(sheet: Sheet, rows: Row[], column: Column): (string | number)[] {
  const { readOnce, withUnit } = numberColumn(sheet, column);
  let sum = new Exact(0);
  const rough = new Float64Array(rows.length);
  for (const [place, row] of rows.entries()) {
    const value = readOnce(row);
    if (value) sum = sum.plus(value);
    rough[place] = value?.toNumber() ?? Number.NaN;
  }
  // NaN sorts last.
  const all = rough.toSorted();
  const sorted = all.subarray(0, all.findLastIndex((value) => !Number.isNaN(value)) + 1);
  const counts = [column.name, sorted.length, rows.length - sorted.length];
  if (sorted.length === 0) return counts;
  // Floats sort quickly and never in the wrong order; only ties need exact values, and only if their texts differ.
  const ranked = (rank: number): Decimal => {
    const tied = rows.filter((_, place) => rough[place] === sorted[rank]);
    const [first = 0] = tied;
    const differ = tied.some((row) => column.cell(row) !== column.cell(first));
    const values = (differ && Math.abs(sorted[rank] ?? 0) >= 1e12 ? tied : [first]).flatMap(
      (row) => readOnce(row) ?? [],
    );
    return values.sort((a, b) => a.cmp(b))[rank - sorted.indexOf(sorted[rank] ?? 0)] ?? (values[0] as Decimal);
  };
  const quantiles = [0, 0.25, 0.5, 0.75, 1].map((share) => quantileOf(ranked, (sorted.length - 1) * share).toFixed());
  const deviation = sorted.length > 1 ? withUnit(rounded(deviationOf(sorted))) : 'not available';
  const mean = rounded(sum.div(sorted.length));
  return [...counts, withUnit(sum.toFixed()), withUnit(mean), deviation, ...quantiles.map(withUnit)];
}

/** A sample's standard deviation. A root is never exact, so floating point loses nothing that is shown. */
function deviationOf(values: Float64Array): Decimal {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return new Exact(Math.sqrt(squares / (values.length - 1))).toDecimalPlaces(10);
}

/** Interpolates between neighbours, as a spreadsheet's QUARTILE does. */
function quantileOf(ranked: (rank: number) => Decimal, position: number): Decimal {
  const [below, above] = [ranked(Math.floor(position)), ranked(Math.ceil(position))];
  return above
    .minus(below)
    .times(position % 1)
    .plus(below);
}

/** The rows themselves, in the file's order, with their count. */
export function list(sheet: Sheet, rows: Row[], { column, n = LISTED_ROWS, skip = 0, where }: TableQuery): string[] {
  const listed = rows.slice(skip, skip + n);
  const columns = column ? columnsNamed(sheet, column) : sheet.columns.slice(0, COLUMNS_SHOWN);
  const count = counted(rows.length, 'row');
  const opening = where ? `${count} ${rows.length === 1 ? 'matches' : 'match'}` : `The table has ${count}`;
  if (listed.length === 0) return [`${opening}, so there are none after the first ${skip}.`];
  const end = skip + listed.length;
  const more = end < rows.length ? ` Give \`skip\`: ${end} for the next.` : '';
  return [
    `${opening}:`,
    '',
    ...rowLines(sheet, columns, listed),
    '',
    ...(listed.length < rows.length ? [`Showing rows ${skip + 1} to ${end} of ${rows.length}.${more}`] : []),
    ...(!column && sheet.columns.length > COLUMNS_SHOWN ? [`Only the first ${COLUMNS_SHOWN} columns are shown.`] : []),
  ];
}

export function top(sheet: Sheet, rows: Row[], query: TableQuery): string[] {
  // "Top branches by deposits" comes with the figures in either argument.
  const named = [query.column, query.by].flatMap((name) => (name ? [columnNamed(sheet, name)] : []));
  const column = named.find((each) => isNumeric(sheet, each)) ?? named[0];
  if (column === undefined) throw new PlainError('Give the column to rank the rows by, or use the operation list.');
  const lowest = query.aggregate === 'min';
  const { best, ties, valued } = bestOf(rows, numberColumn(sheet, column).read, query.n ?? TOP_ROWS, lowest ? -1 : 1);
  return [
    `The ${counted(best.length, 'row')} with the ${lowest ? 'lowest' : 'highest'} ${shown(column.name)}:`,
    '',
    ...rowLines(sheet, [...new Set([...sheet.columns.slice(0, COLUMNS_SHOWN), column])], best),
    '',
    ...(ties > 0 ? [`Tied with the last but not shown: ${counted(ties, 'row')}.`] : []),
    ...missingNote(rows.length - valued),
  ];
}

/** One pass, not a sort. Equal values keep the file's order. */
function bestOf(
  rows: Row[],
  read: (row: Row) => Decimal | null,
  count: number,
  direction: 1 | -1,
): { best: Row[]; ties: number; valued: number } {
  const best: { row: Row; value: Decimal }[] = [];
  let [ties, valued] = [0, 0];
  for (const row of rows) {
    const value = read(row);
    if (!value) continue;
    valued++;
    best.splice(best.findLastIndex((other) => direction * other.value.cmp(value) >= 0) + 1, 0, { row, value });
    const [dropped] = best.splice(count);
    if (dropped && best.at(-1)?.value.eq(dropped.value)) ties++;
    else if (dropped && dropped.row !== row) ties = 0;
  }
  return { best: best.map(({ row }) => row), ties, valued };
}

function rowLines(sheet: Sheet, columns: Column[], rows: Row[]): string[] {
  const writers = columns.map((column) => cellWriter(sheet, column));
  return tableLines([columns.map(({ name }) => name), ...rows.map((row) => writers.map((write) => write(row)))]);
}

/** Writes numbers plainly, so that 1.234,5 is not misread later. Codes such as 007 and stray text stay as they are. */
function cellWriter(sheet: Sheet, column: Column): (row: Row) => string {
  const numbers = isNumeric(sheet, column) ? numberColumn(sheet, column) : null;
  return (row) => {
    const cell = column.cell(row);
    if (!numbers || !/[.,]/.test(cell)) return cell;
    try {
      const value = numbers.read(row);
      return value ? numbers.withUnit(value.toFixed()) : cell;
    } catch (error) {
      if (error instanceof PlainError) return cell;
      throw error;
    }
  };
}
