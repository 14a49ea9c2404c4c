import { type Listing, readListings } from '../markup.js';
import { couldNot, type Query, type Script, use } from './script.js';
import { best, overlap, terms } from './words.js';

const ASKS_FOR_STATISTIC = /\b(?:average|mean|highest|lowest|top|missing|describe)\b/i;

export function* tableQuestion({ text }: Query): Script<string | null> {
  if (!ASKS_FOR_STATISTIC.test(text)) return null;
  const library = yield* use('list_documents', { filter: 'table' });
  const columnsOf = (listed: Listing): string[] => listed.table?.flatMap((sheet) => sheet.columns) ?? [];
  const [table] = best(readListings(library.text), (listed) => overlap(terms(text), columnsOf(listed).join(' ')));
  if (table === undefined) return null;
  const result = yield* use('analyse_table', {
    doc: table.doc,
    operation: /missing/i.test(text) ? 'missing' : 'describe',
  });
  return result.isError ? couldNot('analyse that table', result) : `${result.text} [${table.doc}]`;
}
