import { PlainError } from '../../domain/errors.js';
import { formatOf } from '../read/formats.js';
import { readDelimited } from './delimited.js';
import { sheetOf } from './header.js';
import type { Grid, Sheet } from './sheet.js';

/** A table is held in memory whole, at about ten times its size on disk. */
const MAX_TABLE_BYTES = 50 * 2 ** 20;

/** A sheet of a workbook that is no table, and why. It does not cost the workbook its other sheets. */
interface UnreadSheet {
  name: string;
  problem: string;
}

export interface Table {
  sheets: Sheet[];
  unread: UnreadSheet[];
}

export async function readTable(name: string, bytes: Uint8Array): Promise<Table> {
  if (bytes.length > MAX_TABLE_BYTES) {
    throw new PlainError(`The table is too large: the limit is ${MAX_TABLE_BYTES / 2 ** 20} MB. Split it.`);
  }
  const grids = formatOf(name) === 'xlsx' ? (await import('./workbook.js')).readXlsx(bytes) : [readDelimited(bytes)];
  const results = grids.flatMap((grid) => trySheet(grid) ?? []);
  const sheets = results.filter((result) => 'columns' in result);
  const unread = results.filter((result) => 'problem' in result);
  if (sheets.length === 0) throw new PlainError(unread[0]?.problem ?? 'The table is empty.');
  return { sheets, unread };
}

function trySheet(grid: Grid): Sheet | UnreadSheet | null {
  try {
    return sheetOf(grid);
  } catch (error) {
    if (error instanceof PlainError) return { name: grid.name, problem: error.message };
    throw error;
  }
}
