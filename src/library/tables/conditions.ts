import { PlainError } from '../../domain/errors.js';
import { readCell } from '../../domain/numbers.js';
import { dateColumn, readDay } from './dates.js';
import { isNumeric, numberColumn } from './numeric.js';
import { cellOf, type Row, type Sheet } from './sheet.js';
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

/** Capitals, a final full stop and the way that a letter is encoded make no difference to a match or a group. */
export function folded(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/(?<=\p{L})\.$/u, '');
}

/** Compares as numbers, as dates or as text, by what the value and the column are. A missing value is only "!=". */
export function comparison(sheet: Sheet, column: number, operator: Operator, value: string): Test {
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
    throw new PlainError(`"${sheet.columns[column]} ${operator} ${value}" needs numbers, or dates such as 2026-03-31.`);
  }
  const wanted = folded(value);
  return byCell(column, (cell) => holds(folded(cell) === wanted ? 0 : 1));
}

export function containing(column: number, value: string): Test {
  return byCell(column, (cell) => folded(cell).includes(folded(value)));
}

/** A word on a value that a column never holds, since "Sunday" for "Sun" would otherwise pass for a true zero. */
export function absenceNote(sheet: Sheet, column: number, value: string): string | null {
  if (isNumeric(sheet, column) || readDay(value)) return null;
  const values = [...new Set(sheet.rows.map((row) => cellOf(row, column)))];
  if (values.some((each) => folded(each) === folded(value))) return null;
  const listed = values.filter(Boolean).slice(0, VALUES_LISTED).map(shown).join(', ');
  return `No row has "${value}" in ${sheet.columns[column]}. Its values include: ${listed}.`;
}

/** A column repeats its values, so each is judged once. */
function byCell(column: number, test: (cell: string) => boolean): Test {
  const verdicts = new Map<string, boolean>();
  return (row) => {
    const cell = cellOf(row, column);
    const verdict = verdicts.get(cell) ?? test(cell);
    verdicts.set(cell, verdict);
    return verdict;
  };
}
