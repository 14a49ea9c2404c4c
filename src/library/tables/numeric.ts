import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { currencyOf } from '../../domain/number-units.js';
import { readCell } from '../../domain/numbers.js';
import { isCurrency } from '../read/office/number-format.js';
import { type Column, isMissing, type Row, type Sheet, unmarked } from './sheet.js';
import { shown } from './wording.js';

/** Rows looked at to tell what a column holds and how it writes numbers. Every value used is then checked. */
const SAMPLE_ROWS = 1000;
const PLAIN = /^\d+(?:[.,]\d+)*$/;
const UNIT = /%|[A-Z]{0,2}\p{Sc}|\p{L}{2,}\.?/gu;
const SIGNS: Record<string, string> = { USD: '$', EUR: '€', GBP: '£', INR: '₹', JPY: '¥' };

interface NumberColumn {
  /** Null for a missing value. Anything else that is not a number throws, naming its line. */
  read(row: Row): Decimal | null;
  /** The same, but a merged cell gives its figure on its first row alone. */
  readOnce(row: Row): Decimal | null;
  /** Gives a figure the currency sign or % that the cells read so far carry. */
  withUnit(figure: string): string;
}

export function isNumber(cell: string): boolean {
  return /[\d０-９]/.test(cell) && ((PLAIN.test(cell) && !/[.,].*[.,]/.test(cell)) || readings(cell).some(Boolean));
}

/** Whether most of a column's values are numbers. */
export function isNumeric(sheet: Sheet, column: Column): boolean {
  const cells = sampleOf(sheet, column, (cell) => !isMissing(cell), 50);
  return cells.filter(isNumber).length > cells.length / 2;
}

export function numberColumn(sheet: Sheet, column: Column): NumberColumn {
  const decimalComma = usesDecimalComma(sheet, column);
  let unit = '';
  const refuse = (row: Row, why: string): never => {
    throw new PlainError(`Line ${sheet.grid.lineOf(row)} has "${shown(column.cell(row))}" in ${column.name}, ${why}`);
  };
  const parse = (row: Row, cell: string): Decimal => {
    const [withPoint, withComma] = decimalComma === null ? readings(cell) : [];
    if (withPoint && withComma && !withPoint.eq(withComma)) {
      refuse(
        row,
        `which could be ${withPoint} or ${withComma}. Save the table without thousands separators, or as .xlsx.`,
      );
    }
    const value = withPoint ?? readCell(bare(cell), { decimalComma: decimalComma ?? false });
    if (!value) {
      const mixed = readings(cell).some(Boolean);
      return refuse(row, mixed ? 'but other numbers use the other decimal mark. Use one.' : 'which is not a number.');
    }
    const own = unitOf(cell);
    if (own && unit && own !== unit) {
      const example = `${column.name} contains ${own.trim()}`;
      refuse(row, `but other rows are in ${unit}. Take one currency or unit at a time, with \`where\`: ${example}`);
    }
    unit ||= own;
    return value;
  };
  const read = (row: Row): Decimal | null => {
    const cell = column.cell(row);
    if (decimalComma === false && PLAIN.test(cell)) return readCell(cell, { decimalComma }) ?? parse(row, cell);
    return isMissing(cell) ? null : parse(row, cell);
  };
  return {
    read,
    readOnce: (row) => (column.repeats?.(row) ? null : read(row)),
    withUnit: (figure) => (unit === '%' ? `${figure}%` : figure.replace(/^-?/, (sign) => sign + unit)),
  };
}

/** Quick and inexact, for telling totals from entries. NaN where there is no number. */
export function roughReader(sheet: Sheet, column: Column): (row: Row) => number {
  const decimalComma = usesDecimalComma(sheet, column) ?? false;
  return (row) => {
    const cell = column.cell(row);
    if (cell === '' || column.repeats?.(row)) return Number.NaN;
    const quick = Number(decimalComma ? cell.replaceAll('.', '').replace(',', '.') : cell.replaceAll(',', ''));
    return Number.isNaN(quick) ? (readCell(bare(cell), { decimalComma })?.toNumber() ?? quick) : quick;
  };
}

function unitOf(cell: string): string {
  const unit =
    unmarked(cell)
      .match(UNIT)
      ?.find((word) => word === '%' || isCurrency(word) || currencyOf(word)) ?? '';
  const code = currencyOf(unit) ?? unit;
  return SIGNS[code] ?? (/[\p{L}.]$/u.test(code) ? `${code} ` : code);
}

function readings(cell: string): [withPoint: Decimal | null, withComma: Decimal | null] {
  const text = bare(cell);
  return [readCell(text, { decimalComma: false }), readCell(text, { decimalComma: true })];
}

/** Without its marks or a currency that `readCell` does not know. East Asian keyboards type digits at full width. */
function bare(cell: string): string {
  return unmarked(cell)
    .replace(/[！-～]+/g, (wide) => wide.normalize('NFKC'))
    .replace(UNIT, (word, at, text) =>
      isCurrency(word) && !/\p{L}[\d-]/u.test(text.substr(at + word.length - 1, 2)) ? '' : word,
    )
    .trim();
}

function sampleOf({ rows }: Sheet, column: Column, wanted: (cell: string) => boolean, most = SAMPLE_ROWS): string[] {
  const cells: string[] = [];
  for (const row of rows) {
    const cell = column.cell(row);
    if (wanted(cell) && cells.push(cell) === most) break;
  }
  return cells;
}

/** Settled by a number that reads only one way, in this column or else in the others. Null if nothing settles it. */
function usesDecimalComma(sheet: Sheet, column: Column): boolean | null {
  const { decimalMark } = sheet.grid;
  if (decimalMark === 'point') return false;
  const marked = (each: Column) => sampleOf(sheet, each, (cell) => /[.,]\d/.test(cell));
  const own = marked(column);
  if (own.length === 0) return false;
  const settled = verdictOf(own);
  if (settled !== null) return settled;
  const others = new Set(sheet.columns.map((each) => (isNumeric(sheet, each) ? verdictOf(marked(each)) : null)));
  if (others.has(true)) return others.has(false) ? null : true;
  return others.has(false) || decimalMark === 'likely point' ? false : null;
}

function verdictOf(cells: string[]): boolean | null {
  for (const cell of cells) {
    const [withPoint, withComma] = readings(cell);
    if (!withPoint !== !withComma) return !withPoint;
  }
  return null;
}
