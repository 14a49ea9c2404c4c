import { PlainError } from '../../domain/errors.js';
import { readCell } from '../../domain/numbers.js';
import { dateColumn, hasShortYear, readDay, SHORT_YEARS_NOTE } from './dates.js';
import { isNumeric, numberColumn } from './numeric.js';
import { type Column, type Row, type Sheet, unmarked } from './sheet.js';
import { shown } from './wording.js';

export type Test = (row: Row) => boolean;
export type Operator = '=' | '!=' | '<' | '<=' | '>' | '>=';

const HOLDS: Record<Operator, (order: number) => boolean> = {
  '=': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};
const VALUES_LISTED = 12;
const REMEMBERED_VALUES = 10_000;

/** Capitals, a final full stop and the way that a letter is encoded make no difference to a match or a group. */
export function folded(text: string): string {
  return unmarked(text)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/(?<=\p{L})\.$/u, '');
}

/** Compares as numbers, as dates or as text, by what the value and the column are. A missing value is only "!=". */
export function comparison(sheet: Sheet, column: Column, operator: Operator, value: string): Test {
  const holds = HOLDS[operator];
  const number = readCell(value, { decimalComma: false });
  if (number && isNumeric(sheet, column)) {
    const { read } = numberColumn(sheet, column);
    return (row) => holds(read(row)?.cmp(number) ?? Number.NaN);
  }
  const day = readDay(value);
  if (day) {
    const read = dateColumn(sheet, column);
    return (row) => holds(read(row)?.localeCompare(day, 'en') ?? Number.NaN);
  }
  if (operator !== '=' && operator !== '!=') {
    throw new PlainError(`"${column.name} ${operator} ${value}" needs numbers, or dates such as 2026-03-31.`);
  }
  const wanted = folded(value);
  return byCell(column, (cell) => holds(folded(cell) === wanted ? 0 : 1));
}

export function containing(column: Column, value: string): Test {
  return byCell(column, (cell) => folded(cell).includes(folded(value)));
}

/** What to know about a comparison. "Sunday" for "Sun", which a column never holds, would pass for a true zero. */
export function comparisonNote(sheet: Sheet, column: Column, value: string): string | null {
  if (isNumeric(sheet, column)) return null;
  if (readDay(value)) return sheet.rows.some((row) => hasShortYear(column.cell(row))) ? SHORT_YEARS_NOTE : null;
  if (sheet.rows.some(comparison(sheet, column, '=', value))) return null;
  const values = new Set<string>();
  for (const row of sheet.rows) if (column.cell(row) && values.add(column.cell(row)).size === VALUES_LISTED) break;
  const listed = [...values].map(shown).join(', ');
  return `No row has "${value}" in ${column.name}. Its values include: ${listed}.`;
}

/** A column repeats its values, so each is judged once. */
function byCell(column: Column, test: (cell: string) => boolean): Test {
  const verdicts = new Map<string, boolean>();
  return (row) => {
    const cell = column.cell(row);
    const verdict = verdicts.get(cell) ?? test(cell);
    if (verdicts.size < REMEMBERED_VALUES) verdicts.set(cell, verdict);
    return verdict;
  };
}
