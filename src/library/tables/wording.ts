import type { Decimal } from 'decimal.js';
import { CELL_SEPARATOR } from '../read/page-text.js';

const LONGEST_CELL = 120;

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function missingNote(count: number): string[] {
  return count > 0 ? [`Left out for having no value: ${counted(count, 'row')}.`] : [];
}

/** For a mean or a deviation, which seldom ends: two decimals, or enough for three significant digits. */
export function rounded(value: Decimal): string {
  return value.toFixed(Math.max(2, 2 - (value.isZero() ? 0 : value.e)));
}

/** A cell on one line, unable to pass for two, or for a tag in the model's conversation. */
export function shown(cell: string): string {
  const text = cell
    .replace(/\s+/g, ' ')
    .replaceAll('|', '¦')
    .replace(/<(?= ?[/a-z])/gi, '‹');
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL).toWellFormed()}…` : text;
}

export function tableLines(rows: (string | number)[][]): string[] {
  return rows.map((cells) => cells.map((cell) => shown(String(cell))).join(CELL_SEPARATOR));
}
