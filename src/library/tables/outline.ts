import { isTitle } from '../read/facts.js';
import type { Content } from '../read/reading.js';
import { tableOf } from './read-table.js';
import type { Grid } from './sheet.js';
import { counted } from './wording.js';

/** A table as the library lists it: its sheets, and one page by which search can find it. */
export function outline(grids: Grid[]): Content {
  const { sheets, unread } = tableOf(grids);
  const paragraphs = sheets.map((sheet) => {
    const subject = sheets.length > 1 ? `Sheet "${sheet.name}" is a table` : 'A table';
    const outline = `${subject} of ${counted(sheet.rows.length, 'row')}, with the columns: ${sheet.columns.join(', ')}.`;
    return sheet.title ? `${sheet.title}\n${outline}` : outline;
  });
  const problems = unread.map((sheet) => `Sheet "${sheet.name}" could not be read. ${sheet.problem}`);
  const title = sheets[0]?.title;
  return {
    kind: 'table',
    title: title && isTitle(title) ? title : null,
    date: null,
    status: null,
    pages: [{ text: [...paragraphs, ...problems].join('\n\n'), printedPage: null, headings: [], ocr: false }],
    sheets: sheets.map(({ name, columns, rows }) => ({ name, columns, rows: rows.length })),
  };
}
