import { PlainError } from '../../domain/errors.js';
import { dateOf } from '../read/facts.js';
import { cellOf, isMissing, type Row, type Sheet } from './sheet.js';
import { shown } from './wording.js';

const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)/;

/** As YYYY-MM-DD, or null if it is not a date that can be read only one way. */
export function readDay(text: string): string | null {
  const [, year, month = '', day = ''] = YEAR_FIRST.exec(text) ?? [];
  const date = dateOf([year ? `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}` : text]);
  return date?.length === 10 ? date : null;
}

/** Reads a column's dates. Whether 01/02/2024 is in January is settled by a day above 12 somewhere in the column. */
export function dateColumn(sheet: Sheet, column: number): (row: Row) => string | null {
  const parts = [...new Set(sheet.rows.map((row) => cellOf(row, column)))].map((cell) => YEAR_LAST.exec(cell));
  const [dayFirst, daySecond] = [1, 2].map((place) => parts.some((part) => Number(part?.[place]) > 12));
  const known = new Map<string, string>();
  const parse = (cell: string) =>
    readDay(dayFirst === daySecond ? cell : cell.replace(YEAR_LAST, dayFirst ? '$3-$2-$1' : '$3-$1-$2'));
  return (row) => {
    const cell = cellOf(row, column);
    if (isMissing(cell)) return null;
    const date = known.get(cell) ?? parse(cell);
    if (!date) {
      const why = YEAR_LAST.test(cell)
        ? 'where the day and the month could be either way round'
        : 'which is not a date';
      throw new PlainError(
        `Line ${row.line} has "${shown(cell)}" in ${sheet.columns[column]}, ${why}. Write dates as 2026-03-31.`,
      );
    }
    known.set(cell, date);
    return date;
  };
}
