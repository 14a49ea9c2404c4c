import { PlainError } from '../../domain/errors.js';
import { ReadJob } from '../read/read-file.js';
import { sheetOf } from './header.js';
import type { Grid, Sheet } from './sheet.js';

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
  return tableOf(await new ReadJob().readGrids(name, bytes));
}

export function tableOf(grids: Grid[]): Table {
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
