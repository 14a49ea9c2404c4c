import { readPassages } from '../markup.js';
import { chooseExcerpts } from './choose.js';
import { quoteAll } from './quote.js';
import { couldNot, paragraphs, type Query, type Script, use } from './script.js';
import { askTable } from './table.js';
import { asksForStatistic } from './table-query.js';

/** Searches, and quotes what fits the question best. */
export function* lookUp({ text, askInstead }: Query): Script {
  const search = yield* use('search_documents', { query: text });
  if (search.isError) return couldNot('search the documents', search);
  const found = readPassages(search.text);
  const pages = found.filter((passage) => / p\.\d+\]$/.test(passage.cite));
  const tableRanksHigh = found.slice(0, 2).some((passage) => !pages.includes(passage));
  const fromTable = tableRanksHigh && !asksForStatistic(text) ? yield* askTable(text) : null;
  if (fromTable !== null) return fromTable;
  const { excerpts, close } = chooseExcerpts(text, pages);
  const elsewhere = `ask ${askInstead.replace(/\.$/, '')}.`;
  if (excerpts.length === 0) return `I could not find an answer to that in the documents. Please ${elsewhere}`;
  const lead = excerpts.length === 1 ? 'The closest passage is:' : 'The closest passages are:';
  const doubt = close ? '' : 'I could not find a close match, so this may not answer your question. ';
  return paragraphs(doubt + lead, quoteAll(excerpts), `If you need more than that, ${elsewhere}`);
}
