import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { readCell } from '../../domain/numbers.js';
import { cellOf, isMissing, type Row, type Sheet } from './sheet.js';
import { shown } from './wording.js';

/** Rows looked at to tell what a column holds and how it writes numbers. Every value used is then checked. */
const SAMPLE_ROWS = 1000;
const PLAIN = /^\d+(?:[.,]\d+)*$/;
const UNIT = /[$€£¥₹%]|\b(?:usd|eur|gbp|inr|jpy|aed|chf|rs)(?![a-z])/i;
const SIGNS: Record<string, string> = { usd: '$', eur: '€', gbp: '£', inr: '₹', rs: '₹', jpy: '¥' };

interface NumberColumn {
  /** Null for a missing value. Anything else that is not a number throws, naming its line. */
  read(row: Row): Decimal | null;
  /** Gives a figure the currency sign or % that the cells read so far carry. */
  withUnit(figure: string): string;
}

/** Whether most of a column's values are numbers. */
export function isNumeric(sheet: Sheet, column: number): boolean {
  const cells = sampleOf(sheet, column, (cell) => !isMissing(cell)).slice(0, 50);
  return cells.filter((cell) => readings(cell).some(Boolean)).length > cells.length / 2;
}

export function numberColumn(sheet: Sheet, column: number): NumberColumn {
  const decimalComma = usesDecimalComma(sheet, column);

  let unit = '';
  const refuse = (row: Row, why: string): never => {
    throw new PlainError(`Line ${row.line} has "${shown(cellOf(row, column))}" in ${sheet.columns[column]}, ${why}`);
  };
  const parse = (row: Row, cell: string): Decimal => {
    const [withPoint, withComma] = decimalComma === null ? readings(cell) : [];
    if (withPoint && withComma && !withPoint.eq(withComma)) {
      refuse(
        row,
        `which could be ${withPoint} or ${withComma}. Save the table without thousands separators, or as .xlsx.`,
      );
    }
    const value = withPoint ?? readCell(narrow(cell), { decimalComma: decimalComma ?? false });
    if (!value) {
      const mixed = readings(cell).some(Boolean);
      return refuse(row, mixed ? 'but other numbers use the other decimal mark. Use one.' : 'which is not a number.');
    }
    const own = unitOf(cell);
    if (own && unit && own !== unit)
      refuse(row, `but other rows are in ${unit}. Use \`where\` to take one unit at a time.`);
    unit ||= own;
    return value;
  };
  return {
    read(row) {
      const cell = cellOf(row, column);
      if (decimalComma === false && PLAIN.test(cell)) return readCell(cell, { decimalComma }) ?? parse(row, cell);
      return isMissing(cell) ? null : parse(row, cell);
    },
    withUnit: (figure) => (unit === '%' ? `${figure}%` : figure.replace(/^-?/, (sign) => sign + unit)),
  };
}

function unitOf(cell: string): string {
  const unit = UNIT.exec(cell)?.[0].toLowerCase() ?? '';
  return SIGNS[unit] ?? (unit.length > 1 ? `${unit.toUpperCase()} ` : unit);
}

function readings(cell: string): [withPoint: Decimal | null, withComma: Decimal | null] {
  return [readCell(narrow(cell), { decimalComma: false }), readCell(narrow(cell), { decimalComma: true })];
}

/** East Asian keyboards type digits at full width. */
function narrow(cell: string): string {
  return cell.replace(/[！-～]+/g, (wide) => wide.normalize('NFKC'));
}

function sampleOf({ rows }: Sheet, column: number, wanted: (cell: string) => boolean): string[] {
  const cells: string[] = [];
  for (const row of rows) {
    if (wanted(cellOf(row, column)) && cells.push(cellOf(row, column)) === SAMPLE_ROWS) break;
  }
  return cells;
}

/** Settled by a number that reads only one way, in this column or else in the others. Null if nothing settles it. */
function usesDecimalComma(sheet: Sheet, column: number): boolean | null {
  if (sheet.decimalMark === 'point') return false;
  const marked = (index: number) => sampleOf(sheet, index, (cell) => /[.,]\d/.test(cell));
  const own = marked(column);
  if (own.length === 0) return false;
  const settled = verdictOf(own);
  if (settled !== null) return settled;
  const others = new Set(sheet.columns.map((_, index) => (isNumeric(sheet, index) ? verdictOf(marked(index)) : null)));
  if (others.has(true)) return others.has(false) ? null : true;
  return others.has(false) || sheet.decimalMark === 'likely point' ? false : null;
}

function verdictOf(cells: string[]): boolean | null {
  for (const cell of cells) {
    const [withPoint, withComma] = readings(cell);
    if (!withPoint !== !withComma) return !withPoint;
  }
  return null;
}
