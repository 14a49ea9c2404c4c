import { PlainError } from '../../domain/errors.js';

/** Cells as a file holds them, trimmed, before anything is known about its header. */
export interface Grid {
  name: string;
  rows: Row[];
  /** What 1,234 or 1.234 means when no other number in the sheet settles it. */
  decimalMark: 'point' | 'likely point' | 'unknown';
}

export interface Row {
  /** The line of the file, or the row of the spreadsheet, from 1. */
  line: number;
  cells: string[];
}

export interface Sheet extends Grid {
  /** Text above the header. */
  title: string | null;
  columns: string[];
  /** Totals and notes, which are not data. */
  leftOut: Row[];
}

const MISSING = /^(?:|[-–—]+|\?|n\.?a\.?|n\/a|#n\/a|nan|null|none|\\n)$/i;

export function isMissing(cell: string): boolean {
  return cell.length <= 4 && MISSING.test(cell);
}

export function cellOf(row: Row, column: number): string {
  return row.cells[column] ?? '';
}

/** Finds a name as people type it: `Total bill` finds `total_bill`. */
export function indexOfName(names: string[], wanted: string): number {
  const loose = (name: string) =>
    name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s_"'`[\]-]+/g, '');
  return names.includes(wanted) ? names.indexOf(wanted) : names.map(loose).indexOf(loose(wanted));
}

export function columnNamed({ columns }: Sheet, name: string): number {
  const index = indexOfName(columns, name);
  if (index === -1) throw new PlainError(`There is no column "${name}". The columns are: ${columns.join(', ')}.`);
  return index;
}
