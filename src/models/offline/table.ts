import { type Listing, readListings } from '../markup.js';
import { CELL_BREAK, cellsOf } from './excerpts.js';
import { literal } from './quote.js';
import { code, couldNot, paragraphs, type Query, type Script, use } from './script.js';
import { asksForStatistic, LOWEST, readTableAsk, type TableAsk } from './table-query.js';
import { overlap, terms } from './words.js';

const ROWS_SAMPLED = 100;
/** Words beyond those that name columns. More than this, and the question is about something else. */
const MAX_LEFTOVER_WORDS = 2;

interface Candidate extends TableAsk {
  doc: string;
  sheet: string | undefined;
  columns: string[];
  /** The question names the table itself. */
  named: boolean;
}

export function* tableQuestion({ text }: Query): Script<string | null> {
  return asksForStatistic(text) ? yield* askTable(text) : null;
}

/** Null unless the question's words are accounted for by one table's columns and values. */
export function* askTable(text: string): Script<string | null> {
  const library = yield* use('list_documents', { filter: 'table' });
  const candidates = readListings(library.text).flatMap((listed) => candidatesIn(listed, text));
  const [table] = candidates.sort((a, b) => Number(b.named) - Number(a.named) || b.columnsNamed - a.columnsNamed);
  if (table === undefined || (!table.named && table.leftover.length > MAX_LEFTOVER_WORDS * table.columnsNamed))
    return null;
  const { doc, sheet, args } = table;

  const { conditions, unknown } = yield* filtersFor(table);
  if (unknown.length > 0 && !table.named && table.columnsNamed < 2) return null;
  const where = [args.where, ...conditions].filter(Boolean).join(' and ') || undefined;
  const result = yield* use('analyse_table', { doc, sheet, ...args, where });
  if (result.isError) return table.named ? couldNot('analyse that table', result) : null;
  const caveat =
    unknown.length > 0 && `I could not match ${code(unknown.join(' '))} to this table, so I have left that out.`;
  return paragraphs(caveat, inMarkdown(LOWEST.test(text) ? withoutHighest(result.text) : result.text, doc));
}

function candidatesIn({ doc, table = [] }: Listing, question: string): Candidate[] {
  const name = terms(doc.replace(/^.*\/|\.\w+$/g, ''));
  const text = question.replace(doc, ' ');
  const saysTable = /\b(?:table|sheet|spreadsheet|data ?(?:set)?|csv|xlsx|file)\b/i.test(text);
  const named = text !== question || (saysTable && overlap(name, text) > 0);
  return table.flatMap((sheet) => {
    const ask = readTableAsk(text, sheet.columns);
    const leftover = ask.leftover.filter((word) => overlap([...name, ...terms(sheet.name)], word) === 0);
    const candidate = {
      ...ask,
      leftover,
      doc,
      named,
      columns: sheet.columns,
      sheet: table.length > 1 ? sheet.name : undefined,
    };
    return named || ask.columnsNamed > 0 ? [candidate] : [];
  });
}

/** Looks for the leftover words among the table's values: "West" is a region, and "Sunday" is the day Sun. */
function* filtersFor({
  doc,
  sheet,
  columns,
  leftover,
}: Candidate): Script<{ conditions: string[]; unknown: string[] }> {
  if (leftover.length === 0) return { conditions: [], unknown: leftover };
  const sample = yield* use('analyse_table', {
    doc,
    sheet,
    operation: 'group',
    by: columns.join(', '),
    aggregate: 'count',
    n: ROWS_SAMPLED,
  });
  const rows = rowsOf(sample.text).slice(1);
  const fits = (cell: string, word: string): boolean =>
    overlap(terms(word), cell) > 0 ||
    (cell.length === 3 && new RegExp(`^${word.slice(0, 3)}$`, 'i').test(cell) && /days?$/i.test(word));
  const conditions: string[] = [];
  let unknown = leftover;
  for (const [place, column] of columns.entries()) {
    const cells = new Set(rows.map((row) => row[place] ?? ''));
    const values = [...cells].filter(
      (cell) => /^[^"]*\p{L}[^"]*$/u.test(cell) && unknown.some((word) => fits(cell, word)),
    );
    if (values.length > 0) conditions.push(isOneOf(column, values));
    unknown = unknown.filter((word) => !values.some((value) => fits(value, word)));
  }
  return { conditions, unknown };
}

function isOneOf(column: string, values: string[]): string {
  const quoted = values.map((value) => `"${value}"`).join(', ');
  return values.length === 1 ? `${column} is ${quoted}` : `${column} in (${quoted})`;
}

function rowsOf(text: string): string[][] {
  return text.split('\n').flatMap((line) => (line.includes(CELL_BREAK) ? [cellsOf(line)] : []));
}

/** A grouping opens with its highest and then its lowest, and the answer should come first. */
function withoutHighest(result: string): string {
  return result.replace(/^The highest .*\n(?=The lowest )/, '');
}

function inMarkdown(result: string, doc: string): string {
  const blocks = result.split('\n\n').map((block) => {
    const [header, ...rows] = rowsOf(block);
    if (header === undefined) return `${literal(block).replaceAll('\n', ' ').replace(/[.:]$/, ` [${doc}]$&`)}`;
    const line = (cells: string[]): string => `| ${cells.map(literal).join(CELL_BREAK)} |`;
    return [line(header), `|${' --- |'.repeat(header.length)}`, ...rows.map(line)].join('\n');
  });
  return paragraphs(...blocks);
}
