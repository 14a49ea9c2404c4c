import { PlainError } from '../../domain/errors.js';
import { sheetOf } from './body.js';
import { type Block, blocksOf } from './header.js';
import type { Grid, Sheet } from './sheet.js';
import { splitSideBySide } from './side-by-side.js';
import { shown } from './wording.js';

const MAX_SHEETS = 500;

/** A sheet that is no table, and why. It does not cost the file its other sheets. */
interface UnreadSheet {
  name: string;
  problem: string;
}

export interface Table {
  sheets: Sheet[];
  unread: UnreadSheet[];
}

/** Tables that are stacked or side by side in one grid are a sheet each, named by their titles. */
export function tableOf(whole: Grid[]): Table {
  const grids = whole.flatMap(splitSideBySide);
  const found = grids.flatMap((grid) => {
    const blocks = blocksOf(grid);
    const hasSiblings = grids.some((other) => other !== grid && other.file === grid.file && other.length > 0);
    return blocks.map((block, index) => {
      const title = block.start < block.first ? shown(grid.labelOf(block.start)) : `table ${index + 1}`;
      const name = blocks.length === 1 ? grid.name : hasSiblings ? `${grid.name}: ${title}` : title;
      return { grid, block, name: (grid.file ?? '') + name };
    });
  });
  if (found.length > MAX_SHEETS) throw new PlainError(`The file holds more than ${MAX_SHEETS} tables. Split it.`);
  const names = found.map(({ name }) => name);
  const results = found.map(({ grid, block, name }, index) =>
    trySheet(grid, block, names.indexOf(name) === index ? name : `${name} (line ${grid.lineOf(block.first)})`),
  );
  const sheets = results.filter((result) => 'columns' in result);
  const unread = results.filter((result) => 'problem' in result);
  if (sheets.length === 0) throw new PlainError(unread[0]?.problem ?? 'The table is empty.');
  return { sheets, unread };
}

function trySheet(grid: Grid, block: Block, name: string): Sheet | UnreadSheet {
  try {
    return sheetOf(grid, block, name);
  } catch (error) {
    if (error instanceof PlainError) return { name, problem: error.message };
    throw error;
  }
}
