import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { Exact } from '../../domain/numbers.js';
import { folded } from './conditions.js';
import { numberColumn } from './numeric.js';
import type { TableQuery } from './query.js';
import { type Column, columnNamed, columnsNamed, isMissing, type Row, type Sheet } from './sheet.js';
import { missingNote, rounded, shown, tableLines } from './wording.js';

const GROUPS_SHOWN = 30;
const MAX_GROUPS = 1_000_000;

type Aggregate = NonNullable<TableQuery['aggregate']>;

const WORDS = { mean: 'mean', sum: 'total', count: 'count of', min: 'minimum', max: 'maximum' };

const COMBINE = {
  sum: (sum: Decimal, value: Decimal): Decimal => sum.plus(value),
  mean: (sum: Decimal, value: Decimal): Decimal => sum.plus(value),
  min: (least: Decimal, value: Decimal): Decimal => (value.lt(least) ? value : least),
  max: (most: Decimal, value: Decimal): Decimal => (value.gt(most) ? value : most),
};

interface Measured {
  /** Null when every value is missing. */
  value: Decimal | null;
  /** How many rows had a value. */
  used: number;
}

interface Measure {
  of(rows: Iterable<Row>): Measured;
  figure(value: Decimal | null): string;
}

/** A group keeps no exact value, since there may be a million of them. Those that are shown are measured again. */
interface Group {
  first: number;
  rough: number;
}

export function group(sheet: Sheet, rows: Row[], query: TableQuery): string[] {
  const column = query.column ? columnNamed(sheet, query.column) : null;
  const aggregate = query.aggregate ?? (column === null ? 'count' : 'mean');
  const measure = measureOf(sheet, column, aggregate);
  const label = `${WORDS[aggregate]} ${column?.name ?? 'rows'}`;
  const keys = query.by ? columnsNamed(sheet, query.by) : [];
  if (keys.length === 0) {
    const { value, used } = measure.of(rows);
    return [`The ${label} is ${measure.figure(value)}.`, ...missingNote(rows.length - used)];
  }
  const { firsts, membersFrom } = groupsOf(rows, keys);
  const exact = ({ first }: Pick<Group, 'first'>): Measured => measure.of(membersFrom(first));
  const namesOf = ({ first }: Group): string[] => keys.map((key) => key.cell(rows[first] ?? 0) || '(blank)');
  let used = 0;
  const groups = firsts.map((first): Group => {
    const measured = exact({ first });
    used += measured.used;
    return { first, rough: measured.value?.toNumber() ?? Number.NaN };
  });
  const valued = groups.filter(({ rough }) => !Number.isNaN(rough));
  // Floats keep 15 digits, so only larger values that seem tied need to be compared exactly.
  const order = (a: Group, b: Group): number =>
    b.rough - a.rough || (Math.abs(a.rough) < 1e12 ? 0 : (exact(b).value?.cmp(exact(a).value ?? 0) ?? 0));
  const { compare } = new Intl.Collator('en');
  valued.sort((a, b) => order(a, b) || compare(namesOf(a).join(), namesOf(b).join()));
  const ranked = aggregate === 'min' ? valued.toReversed() : valued;
  const listed = [...ranked, ...groups.filter(({ rough }) => Number.isNaN(rough))].slice(0, query.n ?? GROUPS_SHOWN);
  const extreme = (word: string, end: Group | undefined): string[] => {
    if (!end) return [];
    const tied = valued.filter((each) => order(each, end) === 0);
    const names = tied.slice(0, 3).map((each) => shown(namesOf(each).join(' / ')));
    const others = tied.length > 3 ? ` and ${tied.length - 3} more` : '';
    return [`The ${word} ${label} is ${names.join(' and ')}${others}, ${measure.figure(exact(end).value)}.`];
  };
  return [
    ...extreme('highest', valued[0]),
    ...(valued.length > 1 ? extreme('lowest', valued.at(-1)) : []),
    '',
    ...tableLines([
      [...keys.map((key) => key.name), label, 'rows'],
      ...listed.map((each) => {
        const measured = exact(each);
        return [...namesOf(each), measure.figure(measured.value), measured.used];
      }),
    ]),
    '',
    ...(listed.length < groups.length ? [`Showing ${listed.length} of ${groups.length} groups.`] : []),
    ...missingNote(rows.length - used),
  ];
}

function measureOf(sheet: Sheet, column: Column | null, aggregate: Aggregate): Measure {
  if (aggregate === 'count') {
    const of = (rows: Iterable<Row>): Measured => {
      let used = 0;
      for (const row of rows) if (column === null || !isMissing(column.cell(row))) used++;
      return { value: new Exact(used), used };
    };
    return { of, figure: String };
  }
  if (column === null) throw new PlainError(`Give the column to take the ${aggregate} of.`);
  const { readOnce, withUnit } = numberColumn(sheet, column);
  return {
    of(rows) {
      let [value, used] = [null as Decimal | null, 0];
      for (const row of rows) {
        const next = readOnce(row);
        if (next) [value, used] = [value ? COMBINE[aggregate](value, next) : next, used + 1];
      }
      return { value: value && aggregate === 'mean' ? value.div(used) : value, used };
    },
    figure: (value) => (value ? withUnit(aggregate === 'mean' ? rounded(value) : value.toFixed()) : 'not available'),
  };
}

/** Each group is a chain through `rows`, known by the place of its first member. */
function groupsOf(rows: Row[], keys: Column[]): { firsts: number[]; membersFrom(first: number): Iterable<Row> } {
  const firsts: number[] = [];
  const next = new Int32Array(rows.length);
  const lastOf = new Map<string, number>();
  const keyOf = new Map<string, string>();
  for (const [place, row] of rows.entries()) {
    const typed = keys.map((column) => column.cell(row)).join('\0');
    const key = keyOf.get(typed) ?? typed.split('\0').map(folded).join('\0');
    if (keyOf.size < 10_000) keyOf.set(typed, key);
    const last = lastOf.get(key);
    if (last !== undefined) next[last] = place;
    else if (firsts.push(place) > MAX_GROUPS) {
      throw new PlainError(`There are more than ${MAX_GROUPS} groups. Narrow the rows with \`where\`, or use top.`);
    }
    lastOf.set(key, place);
  }
  function* membersFrom(first: number): Iterable<Row> {
    let place = first;
    do {
      yield rows[place] ?? 0;
      place = next[place] ?? 0;
    } while (place !== 0);
  }
  return { firsts, membersFrom };
}
