import { type Listing, readListings } from '../markup.js';
import { CELL_BREAK, cellsOf } from './excerpts.js';
import { literal } from './quote.js';
import { code, couldNot, paragraphs, type Query, type Script, use } from './script.js';
import { asksForStatistic, LOWEST, readTableAsk, type TableAsk } from './table-query.js';
import { overlap, terms } from './words.js';

const ROWS_SAMPLED = 100;
/** Words beyond those that name columns. More than this, and the question is about something else. */
const MAX_LEFTOVER_WORDS = 2;

const EXCLUDES = /\b(?:not|except|excluding|without|outside)\b/i;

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
  if (table === undefined) return null;
  const { doc, sheet, args, named, columnsNamed } = table;
  if (!named && table.leftover.length > MAX_LEFTOVER_WORDS * columnsNamed) return null;

  const { conditions, unknown } = yield* filtersFor(table);
  if (unknown.length > 0 && !named && columnsNamed < 2) return null;
  const all = [args.where, ...conditions.values()].filter(Boolean).join(' and ');
  const where = all && EXCLUDES.test(text) ? `not (${all})` : all || undefined;
  const result = yield* use('analyse_table', { doc, sheet, ...args, where });
  if (result.isError) return named ? couldNot('analyse that table', result) : null;
  const ignored = [...unknown, ...table.unused.filter((column) => !conditions.has(column))];
  return paragraphs(
    ignored.length > 0 && `I could not tell what to do with ${code(ignored.join(' '))}, so I have left that out.`,
    inMarkdown(LOWEST.test(text) ? withoutHighest(result.text) : result.text, doc),
  );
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

/** Looks for the leftover words among the table's values, and gives a condition for each column that has one. */
function* filtersFor(table: Candidate): Script<{ conditions: Map<string, string>; unknown: string[] }> {
  const { doc, sheet, columns } = table;
  const conditions = new Map<string, string>();
  let unknown = table.leftover;
  if (unknown.length === 0) return { conditions, unknown };
  const everyColumn = { operation: 'group', by: columns.join(', '), aggregate: 'count', n: ROWS_SAMPLED };
  const rows = rowsOf((yield* use('analyse_table', { doc, sheet, ...everyColumn })).text).slice(1);
  for (const [place, column] of columns.entries()) {
    const cells = new Set(rows.map((row) => row[place] ?? ''));
    const values = [...cells].filter((cell) => unknown.some((word) => names(word, cell)));
    if (values.length > 0) conditions.set(column, isOneOf(column, values));
    unknown = unknown.filter((word) => !values.some((value) => names(word, value)));
  }
  return { conditions, unknown };
}

/** "Pune" names Pune Camp, and "Sundays" names Sun. */
function names(word: string, cell: string): boolean {
  if (!/\p{L}/u.test(cell) || cell.includes('"')) return false;
  const isShortDay = /days?$/i.test(word) && cell.length >= 3 && word.toLowerCase().startsWith(cell.toLowerCase());
  return isShortDay || overlap(terms(word), cell) > 0;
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
