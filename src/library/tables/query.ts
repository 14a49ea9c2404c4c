import { z } from 'zod';

const MAX_RESULT_ROWS = 100;

const Name = z.string().trim().max(500).optional();

export const TableQuery = z.object({
  operation: z
    .enum(['group', 'missing', 'describe', 'top', 'list'])
    .describe(
      'group: aggregate a column; missing: count gaps; describe: numeric summary; top: highest rows; list: count and show the rows that match `where`',
    ),
  column: Name.describe('The column to aggregate, describe or rank by. For list: the columns to show, with commas'),
  by: Name.describe('For group: the column to group by, or several with commas. Omit for one overall figure'),
  aggregate: z
    .enum(['mean', 'sum', 'count', 'min', 'max'])
    .optional()
    .describe('For group; mean by default. With top, min gives the lowest rows'),
  n: z.int().min(1).max(MAX_RESULT_ROWS).optional().describe('How many rows or groups to show'),
  skip: z.int().min(0).optional().describe('For list: how many rows to pass over'),
  where: z.string().trim().max(2000).optional().describe('A filter, such as: day = Sun and size >= 2'),
  sheet: Name.describe('For a file with several sheets or tables'),
});

export type TableQuery = z.output<typeof TableQuery>;
