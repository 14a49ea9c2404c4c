import { PlainError } from '../../domain/errors.js';
import { dateOf } from '../read/facts.js';
import { type Column, isMissing, type Row, type Sheet, unmarked } from './sheet.js';
import { shown } from './wording.js';

const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)/;
/** What comes before a year of two digits, and the year. */
const SHORT_YEAR =
  /^(\d\d?[-/.]\d\d?[-/.]|\d\d?[- /]?[a-z]{3,9}\.?,?[- /]?|[a-z]{3,9}\.? \d\d?,? )['’]?(\d\d)(?![\d:])/i;
/** A bank's short years are maturities more often than births, so they reach further ahead than Excel's. */
const FIRST_SHORT_YEAR = 1960;

export const SHORT_YEARS_NOTE = `Years of two digits are taken as ${FIRST_SHORT_YEAR} to ${FIRST_SHORT_YEAR + 99}.`;

/** As YYYY-MM-DD, or null if it is not a date that can be read only one way. */
export function readDay(text: string): string | null {
  const [, year, month = '', day = ''] = YEAR_FIRST.exec(text) ?? [];
  const date = dateOf([year ? `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}` : inFull(text)]);
  return date?.length === 10 ? date : null;
}

export function hasShortYear(cell: string): boolean {
  return SHORT_YEAR.test(cell);
}

function inFull(text: string): string {
  return unmarked(text)
    .replace(
      SHORT_YEAR,
      (_, before, year) => before + (FIRST_SHORT_YEAR + ((Number(year) + 2000 - FIRST_SHORT_YEAR) % 100)),
    )
    .replace(/^(\d\d?)[-/ ]?([a-z]{3,9})[-/ ]?(\d{4})(?!\d).*/i, '$1 $2 $3');
}

/** Reads a column's dates. Whether 01/02/2024 is in January is settled by a day above 12 somewhere in the column. */
export function dateColumn(sheet: Sheet, column: Column): (row: Row) => string | null {
  // A time of day makes every cell distinct, and plays no part.
  const dayOf = (row: Row): string => column.cell(row).replace(/[ T]+\d\d?:\d\d.*/, '');
  const distinct = new Set<string>();
  for (const row of sheet.rows) distinct.add(dayOf(row));
  const parts = [...distinct].map((cell) => YEAR_LAST.exec(inFull(cell)));
  const [dayFirst, daySecond] = [1, 2].map((place) => parts.some((part) => Number(part?.[place]) > 12));
  const known = new Map<string, string>();
  const parse = (cell: string) =>
    readDay(dayFirst === daySecond ? cell : inFull(cell).replace(YEAR_LAST, dayFirst ? '$3-$2-$1' : '$3-$1-$2'));
  return (row) => {
    const cell = dayOf(row);
    if (isMissing(cell)) return null;
    const date = known.get(cell) ?? parse(cell);
    if (!date) {
      const why = YEAR_LAST.test(inFull(cell))
        ? 'where the day and the month could be either way round'
        : 'which is not a date';
      throw new PlainError(
        `Line ${sheet.grid.lineOf(row)} has "${shown(cell)}" in ${column.name}, ${why}. Write dates as 2026-03-31.`,
      );
    }
    known.set(cell, date);
    return date;
  };
}
