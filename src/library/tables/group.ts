import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { Exact } from '../../domain/numbers.js';
import { folded } from './conditions.js';
import { numberColumn } from './numeric.js';
import type { TableQuery } from './query.js';
import { cellOf, columnNamed, indexOfName, isMissing, type Row, type Sheet } from './sheet.js';
import { counted, rounded, shown, tableLines } from './wording.js';

const GROUPS_SHOWN = 30;

type Aggregate = NonNullable<TableQuery['aggregate']>;

const WORDS = { mean: 'mean', sum: 'total', count: 'count of', min: 'minimum', max: 'maximum' };

export const AGGREGATES = {
  sum: (values: Decimal[]): Decimal => values.reduce((sum, value) => sum.plus(value), new Exact(0)),
  mean: (values: Decimal[]): Decimal => AGGREGATES.sum(values).div(values.length),
  min: (values: Decimal[]): Decimal => values.reduce((least, value) => (value.lt(least) ? value : least)),
  max: (values: Decimal[]): Decimal => values.reduce((most, value) => (value.gt(most) ? value : most)),
};

interface Measured {
  /** Null when every value is missing. */
  value: Decimal | null;
  figure: string;
  /** How many rows had a value. */
  used: number;
}

export function group(sheet: Sheet, rows: Row[], query: TableQuery): string[] {
  const column = query.column ? columnNamed(sheet, query.column) : null;
  const aggregate = query.aggregate ?? (column === null ? 'count' : 'mean');
  const measure = measureOf(sheet, column, aggregate);
  const label = `${WORDS[aggregate]} ${column === null ? 'rows' : sheet.columns[column]}`;
  const keys = query.by ? columnsNamed(sheet, query.by) : [];
  if (keys.length === 0) {
    const { figure, used } = measure(rows);
    return [`The ${label} is ${figure}.`, ...missingNote(rows.length - used)];
  }
  const groups = groupsOf(rows, keys).map((members) => ({
    names: keys.map((key) => cellOf(members[0], key) || '(blank)'),
    ...measure(members),
  }));
  const valued = groups.filter(({ value }) => value !== null);
  valued.sort((a, b) => b.value?.cmp(a.value ?? 0) || a.names.join().localeCompare(b.names.join(), 'en'));
  const ranked = aggregate === 'min' ? valued.toReversed() : valued;
  const listed = [...ranked, ...groups.filter(({ value }) => value === null)].slice(0, query.n ?? GROUPS_SHOWN);
  const extreme = (word: string, end: (typeof valued)[number] | undefined) => {
    const tied = valued.filter(({ value }) => end?.value && value?.eq(end.value));
    const names = tied.slice(0, 3).map((each) => shown(each.names.join(' / ')));
    const others = tied.length > 3 ? ` and ${tied.length - 3} more` : '';
    return end ? [`The ${word} ${label} is ${names.join(' and ')}${others}, ${end.figure}.`] : [];
  };
  return [
    ...extreme('highest', valued[0]),
    ...(valued.length > 1 ? extreme('lowest', valued.at(-1)) : []),
    '',
    ...tableLines([
      [...keys.map((key) => sheet.columns[key] ?? ''), label, 'rows'],
      ...listed.map(({ names, figure, used }) => [...names, figure, used]),
    ]),
    '',
    ...(listed.length < groups.length ? [`Showing ${listed.length} of ${groups.length} groups.`] : []),
    ...missingNote(rows.length - groups.reduce((sum, { used }) => sum + used, 0)),
  ];
}

function measureOf(sheet: Sheet, column: number | null, aggregate: Aggregate): (rows: Row[]) => Measured {
  if (aggregate === 'count') {
    return (rows) => {
      const used = column === null ? rows.length : rows.filter((row) => !isMissing(cellOf(row, column))).length;
      return { value: new Exact(used), figure: String(used), used };
    };
  }
  if (column === null) throw new PlainError(`Give the column to take the ${aggregate} of.`);
  const { read, withUnit } = numberColumn(sheet, column);
  return (rows) => {
    const values = rows.map(read).filter((value) => value !== null);
    if (values.length === 0) return { value: null, figure: 'not available', used: 0 };
    const value = AGGREGATES[aggregate](values);
    return { value, figure: withUnit(aggregate === 'mean' ? rounded(value) : value.toFixed()), used: values.length };
  };
}

function columnsNamed(sheet: Sheet, names: string): number[] {
  const parts = indexOfName(sheet.columns, names) === -1 ? names.split(/,| and /) : [names];
  return parts.map((name) => columnNamed(sheet, name.trim()));
}

function groupsOf(rows: Row[], keys: number[]): [Row, ...Row[]][] {
  const groups = new Map<string, [Row, ...Row[]]>();
  const keyOf = new Map<string, string>();
  for (const row of rows) {
    const typed = keys.map((column) => cellOf(row, column)).join('\0');
    const key = keyOf.get(typed) ?? typed.split('\0').map(folded).join('\0');
    keyOf.set(typed, key);
    const members = groups.get(key);
    if (members) members.push(row);
    else groups.set(key, [row]);
  }
  return [...groups.values()];
}

export function missingNote(count: number): string[] {
  return count > 0 ? [`Left out for having no value: ${counted(count, 'row')}.`] : [];
}
