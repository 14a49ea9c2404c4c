import { Decimal } from 'decimal.js';
import { CURRENCY, SCALE, scaleOf } from './number-units.js';

/** Every number is made by this constructor, whose precision keeps sums and products of real amounts exact. */
export const Exact = Decimal.clone({ precision: 160, rounding: Decimal.ROUND_HALF_UP });

const UNGROUPED = /^(?:\d+(?:\.\d*)?|\.\d+)$/;
const WESTERN = /^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$/;
const INDIAN = /^[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d*)?$/;

/** Reads 1350.5, 1,350.5 or 1,00,000. Commas that fit neither grouping, as in 1,35, give null. */
export function readDigits(digits: string): Decimal | null {
  if (UNGROUPED.test(digits)) return new Exact(digits);
  return WESTERN.test(digits) || INDIAN.test(digits) ? new Exact(digits.replaceAll(',', '')) : null;
}

export function timesTenTo(value: Decimal, power: number): Decimal {
  return power === 0 ? value : value.times(`1e${power}`);
}

const LONGEST_CELL = 80;
const SIGN = '[-+−–]';
const CELL = new RegExp(
  `^(?<before>(?:${SIGN}|\\(|${CURRENCY}|\\s)*)` +
    `(?<digits>\\d(?:[\\d.,'’\\s]*\\d)?\\.?|[.,]\\d+)(?:e(?<exponent>[-+]?\\d{1,2}))?` +
    `\\s*(?<scale>${SCALE})?(?<after>(?:/-|${SIGN}|\\)|%|${CURRENCY}|\\s)*)$`,
  'iu',
);

/**
 * The number in a table cell, or null if it holds anything else. A percentage keeps its face value (12% is 12), and
 * (500) and 500- are negative. With `decimalComma`, 1.234,5 is 1234.5.
 */
export function readCell(text: string, { decimalComma }: { decimalComma: boolean }): Decimal | null {
  if (text.length > LONGEST_CELL) return null;
  if (!decimalComma && UNGROUPED.test(text)) return new Exact(text);
  const { before = '', digits, exponent, scale, after = '' } = CELL.exec(text)?.groups ?? {};
  // Beside an amount in a ledger, Cr means credit as often as crore.
  if (digits === undefined || scale?.toLowerCase() === 'cr') return null;
  const sign = signOf(before, after.replace('/-', ''));
  const value = readDigits(withPoint(digits, decimalComma));
  if (sign === null || value === null) return null;
  const size = timesTenTo(value, Number(exponent ?? 0) + scaleOf(scale));
  return sign < 0 && !size.isZero() ? size.negated() : size;
}

function withPoint(digits: string, decimalComma: boolean): string {
  const swapped = decimalComma ? digits.replace(/[.,]/g, (mark) => (mark === ',' ? '.' : ',')) : digits;
  return swapped.replace(/['’\s]/g, ',');
}

function signOf(before: string, after: string): 1 | -1 | null {
  const marks = (before + after).replace(/[^-+−–()]/g, '');
  if (marks === '' || (marks === '+' && before.includes('+'))) return 1;
  if (marks === '()') return before.includes('(') && after.includes(')') ? -1 : null;
  return /^[-−–]$/.test(marks) ? -1 : null;
}
