import type { Cell, Table } from './tables.js';

/** Spreadsheets look past leading blanks for a formula, and some accept its full-width signs. */
const FORMULA = /^[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]|^[\t\r\n]/u;

/** The byte-order mark is what makes Excel read the file as UTF-8. */
export function csvHeading({ columns }: Table): string {
  return `\uFEFF${columns.map(({ name }) => name).join(',')}\r\n`;
}

/** Written here, not by a library, because an upgrade must never change a byte of it. */
export function csvRows(rows: readonly Cell[][]): string {
  return rows.map((row) => `${row.map(csvCell).join(',')}\r\n`).join('');
}

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
