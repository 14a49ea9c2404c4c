import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { Exact } from '../../domain/numbers.js';
import { AGGREGATES, missingNote } from './group.js';
import { isNumeric, numberColumn } from './numeric.js';
import type { TableQuery } from './query.js';
import { cellOf, columnNamed, isMissing, type Row, type Sheet } from './sheet.js';
import { counted, rounded, shown, tableLines } from './wording.js';

const TOP_ROWS = 5;
const COLUMNS_SHOWN = 40;

export function missing(sheet: Sheet, rows: Row[], { column }: TableQuery): string[] {
  const gaps = (column ? [columnNamed(sheet, column)] : [...sheet.columns.keys()])
    .map((index) => ({ index, cells: rows.map((row) => cellOf(row, index)).filter(isMissing) }))
    .filter(({ cells }) => cells.length > 0);
  if (gaps.length === 0) return [`No values are missing${column ? ` in ${column}` : ''}.`];
  const total = gaps.reduce((sum, { cells }) => sum + cells.length, 0);
  const lines = gaps.map(({ index, cells }) => [
    sheet.columns[index] ?? '',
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
  const numeric = [...sheet.columns.keys()].filter((index) => isNumeric(sheet, index));
  if (numeric.length === 0) throw new PlainError('The table has no column of numbers. Use group with count.');
  const problems =
    numeric.length > COLUMNS_SHOWN ? [`Only the first ${COLUMNS_SHOWN} columns of numbers are shown.`] : [];
  const lines = numeric.slice(0, COLUMNS_SHOWN).flatMap((index) => {
    try {
      return [summaryOf(sheet, rows, index)];
    } catch (error) {
      if (!(error instanceof PlainError)) throw error;
      problems.push(`Not summarised: ${error.message}`);
      return [];
    }
  });
  return [...tableLines([header, ...lines]), '', ...problems];
}

function summaryOf(sheet: Sheet, rows: Row[], column: number): (string | number)[] {
  const { read, withUnit } = numberColumn(sheet, column);
  const values = rows.map(read).filter((value) => value !== null);
  const counts = [sheet.columns[column] ?? '', values.length, rows.length - values.length];
  if (values.length === 0) return counts;
  const rough = Float64Array.from(values, (value) => value.toNumber());
  const sum = AGGREGATES.sum(values);
  const ranked = rankedBy(values, rough);
  const quantiles = [0, 0.25, 0.5, 0.75, 1].map((share) => quantileOf(ranked, (values.length - 1) * share).toFixed());
  const deviation = values.length > 1 ? withUnit(rounded(deviationOf(rough))) : 'not available';
  const mean = rounded(sum.div(values.length));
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

/** Gives the value at a rank, from 0. Floats sort quickly and never in the wrong order; only ties need exact values. */
function rankedBy(values: Decimal[], rough: Float64Array): (rank: number) => Decimal {
  const sorted = rough.toSorted();
  return (rank) => {
    const tied = values.filter((_, index) => rough[index] === sorted[rank]).sort((a, b) => a.cmp(b));
    return tied[rank - sorted.indexOf(sorted[rank] ?? 0)] as Decimal;
  };
}

export function top(sheet: Sheet, rows: Row[], query: TableQuery): string[] {
  // "Top branches by deposits" comes with the figures in either argument.
  const named = [query.column, query.by].flatMap((name) => (name ? [columnNamed(sheet, name)] : []));
  const column = named.find((index) => isNumeric(sheet, index)) ?? named[0];
  if (column === undefined) throw new PlainError('Give the column to rank the rows by.');
  const { read } = numberColumn(sheet, column);
  const lowest = query.aggregate === 'min';
  const valued = rows.map((row) => ({ row, value: read(row) })).filter((each): each is Ranked => each.value !== null);
  const best = bestOf(valued, query.n ?? TOP_ROWS, lowest ? -1 : 1);
  const last = best.at(-1)?.value;
  const ties = last ? valued.filter((each) => each.value.eq(last) && !best.includes(each)).length : 0;
  const columns = [...new Set([...[...sheet.columns.keys()].slice(0, COLUMNS_SHOWN), column])];
  const writers = columns.map((index) => cellWriter(sheet, index));
  return [
    `The ${counted(best.length, 'row')} with the ${lowest ? 'lowest' : 'highest'} ${shown(sheet.columns[column] ?? '')}:`,
    '',
    ...tableLines([
      columns.map((index) => sheet.columns[index] ?? ''),
      ...best.map(({ row }) => writers.map((write) => write(row))),
    ]),
    '',
    ...(ties > 0 ? [`Tied with the last but not shown: ${counted(ties, 'row')}.`] : []),
    ...missingNote(rows.length - valued.length),
  ];
}

interface Ranked {
  row: Row;
  value: Decimal;
}

/** One pass, not a sort. Equal values keep the file's order. */
function bestOf(rows: Ranked[], count: number, direction: 1 | -1): Ranked[] {
  const best: Ranked[] = [];
  for (const each of rows) {
    const place = best.findLastIndex((other) => direction * other.value.cmp(each.value) >= 0) + 1;
    if (place === count) continue;
    best.splice(place, 0, each);
    best.length = Math.min(best.length, count);
  }
  return best;
}

/** Writes numbers plainly, so that 1.234,5 is not misread later. Codes such as 007 and stray text stay as they are. */
function cellWriter(sheet: Sheet, column: number): (row: Row) => string {
  const numbers = isNumeric(sheet, column) ? numberColumn(sheet, column) : null;
  return (row) => {
    const cell = cellOf(row, column);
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
