import { isTitle, statusOf } from '../read/facts.js';
import { pageOf, paginate, statusInMargins, withUnread } from '../read/page-text.js';
import type { Content } from '../read/reading.js';
import { tableOf } from './read-table.js';
import { columnNames, type Grid, type Sheet } from './sheet.js';
import { counted } from './wording.js';

/** How much of the words in a file's cells is put into search. */
const MAX_SEARCHED_CHARACTERS = 2_000_000;
/** Short enough that each passage of search names its column. */
const LINE_CHARACTERS = 500;

/** A table as the library lists it: its sheets, and pages by which search can find it. */
export function outline(grids: Grid[]): Content {
  const { sheets, unread } = tableOf(grids);
  const several = sheets.length > 1;
  const paragraphs = sheets.map((sheet) => {
    const subject = several ? `Sheet "${sheet.name}" is a table` : 'A table';
    const about = `${subject} of ${counted(sheet.rows.length, 'row')}, with the columns: ${columnNames(sheet).join(', ')}.`;
    const notes = sheet.columns.flatMap((column) => column.note ?? []);
    return [...sheet.preamble, about, ...notes].join('\n');
  });
  const problems = unread.map((sheet) => `Sheet "${sheet.name}" could not be read. ${sheet.problem}`);
  const { lists, isWhole } = wordsInCells(sheets);
  const [first = '', ...rest] = paginate([...paragraphs, ...problems, ...lists].join('\n\n'));
  const left = [
    ...grids.flatMap((grid) => grid.unread),
    ...unread.map((sheet) => `the sheet "${sheet.name}"`),
    ...(isWhole ? [] : ['some cells, by search alone (the table tool reads them all)']),
  ];
  const { preamble = [], grid } = sheets[0] ?? {};
  const title = preamble.slice(0, 1).find(isTitle) ?? null;
  return {
    kind: 'table',
    title,
    status: statusInMargins(grid?.margins ?? []) ?? statusOf(null, preamble.join('\n')),
    pages: [withUnread(pageOf(first), left), ...rest.map((text) => pageOf(text))],
    sheets: sheets.map((sheet) => ({ name: sheet.name, columns: columnNames(sheet), rows: sheet.rows.length })),
  };
}

/** Each column's distinct texts. Columns with few go first, so that a column of codes cannot crowd out one of names. */
function wordsInCells(sheets: Sheet[]): { lists: string[]; isWhole: boolean } {
  const columns = sheets.flatMap((sheet) => {
    const place = sheets.length > 1 ? ` of sheet "${sheet.name}"` : '';
    const notes = distinctWords(sheet.leftOut, (row) => sheet.grid.labelOf(row));
    const own = sheet.columns.map(({ name, cell }) => ({
      label: `Values of ${name}${place}`,
      ...distinctWords(sheet.rows, cell),
    }));
    return [...own, { label: `Totals, sections and notes${place}`, ...notes }];
  });
  let room = MAX_SEARCHED_CHARACTERS;
  let isWhole = true;
  const lists = columns
    .filter(({ size }) => size > 0)
    .sort((a, b) => a.size - b.size)
    .flatMap(({ label, values, size }, index, { length }) => {
      let share = room / (length - index);
      isWhole &&= size <= share;
      room -= Math.min(size, share);
      const lines: string[] = [];
      for (const value of values) {
        share -= value.length;
        if (share < 0) break;
        if ((lines.at(-1)?.length ?? LINE_CHARACTERS) >= LINE_CHARACTERS) lines.push(`${label}: ${value}`);
        else lines[lines.length - 1] += `; ${value}`;
      }
      return lines;
    });
  return { lists, isWhole };
}

/** Words, and numbers long enough to name an account. It stops once there are more than search could take. */
function distinctWords(rows: number[], cell: (row: number) => string): { values: string[]; size: number } {
  const values = new Set<string>();
  let size = 0;
  for (const row of rows) {
    const text = cell(row);
    if (values.has(text) || !/\p{L}|^\d{8,}$/u.test(text)) continue;
    values.add(text);
    size += text.length;
    if (size > MAX_SEARCHED_CHARACTERS) break;
  }
  return { values: [...values].map((text) => text.replace(/\s+/g, ' ')), size };
}
