import { type Listing, readListings } from '../markup.js';
import {
  code,
  couldNot,
  literal,
  markdownTable,
  paragraphs,
  readRows,
  type Script,
  use,
  wordsBeyond,
} from './script.js';
import { stems } from './search.js';
import { type Column, CUE_WORDS, FILLER, readAnalysis, tellingWords } from './table-question.js';

const ROWS_SAMPLED = 100;
/** A question with more words than this that name no column is about something else. */
const MAX_OTHER_WORDS = 4;
/** To name a table counts for more than to name any number of columns. */
const NAMED = 1000;

export function asksForStatistic(question: string): boolean {
  return (
    wordsBeyond(CUE_WORDS, question).length < wordsBeyond('', question).length || /\.(?:csv|tsv|xlsx)\b/i.test(question)
  );
}

/** `questions` is one question and its follow-ups. Null if they are not about one table. */
export function* answerFromTable(questions: readonly string[]): Script<string | null> {
  const library = readListings((yield* use('list_documents', { filter: 'table' })).text);
  const [best, next] = library
    .flatMap((listed) => rateSheets(listed, questions[0] ?? ''))
    .sort((a, b) => b.fit - a.fit);
  if (!best?.fit || next?.fit === best.fit) return null;
  const { doc, sheet, names, ownName, fit } = best;

  const sample = yield* use('analyse_table', { doc, sheet, operation: 'group', by: names.join(', '), n: ROWS_SAMPLED });
  const rows = readRows(sample.text).slice(1);
  const columns = names.map((name, place) =>
    describeColumn(
      name,
      rows.map((row) => row[place] ?? ''),
    ),
  );
  const asked = questions.map((question) => question.replace(ownName, ' '));
  const analysis = readAnalysis(asked, columns);
  if (analysis === null) {
    const offer = `I can total, average, count or rank one column of ${code(doc)} at a time: ${names.map(code).join(', ')}.`;
    return fit > 1 || readAnalysis(asked.slice(0, 1), columns)
      ? `I could not follow all of that, so I have not guessed. ${offer}`
      : null;
  }
  const result = yield* use('analyse_table', { doc, sheet, ...analysis.args });
  if (result.isError) return couldNot('analyse that table', result);
  // A grouping opens with its highest and then its lowest, and the answer should come first.
  const text = analysis.lowest ? result.text.replace(/^The highest .*\n(?=The lowest )/, '') : result.text;
  const cite = (prose: string): string =>
    literal(prose)
      .replaceAll('\n', ' ')
      .replace(/[.:]$/, (end) => ` [${doc}]${end}`);
  return paragraphs(
    ...text.split('\n\n').map((block) => (block.includes(' | ') ? markdownTable(readRows(block)) : cite(block))),
  );
}

/** A sheet's `fit` is the number of its columns that the question names. */
function rateSheets({ doc, table = [] }: Listing, question: string) {
  const loosely = (name: string): string => name.replace(/[^\p{L}\p{M}\d]+/gu, '[\\W_]+');
  const ownName = new RegExp(`${loosely(doc)}|${loosely(doc.replace(/^.*\/|\.\w+$/g, ''))} (?:table|file|sheet)`, 'i');
  const asked = stems(wordsBeyond(`${FILLER} ${CUE_WORDS}`, question).join(' '));
  return table.map(({ name, columns }) => {
    const named = columns.filter((column) =>
      stems(tellingWords(column).join(' ')).some((stem) => asked.includes(stem)),
    );
    const others = asked.filter((stem) => !stems(columns.join(' ')).includes(stem));
    const fit = ownName.test(question) ? NAMED + named.length : others.length > MAX_OTHER_WORDS ? 0 : named.length;
    return { doc, sheet: table.length > 1 ? name : undefined, names: columns, ownName, fit };
  });
}

function describeColumn(name: string, sampled: string[]): Column {
  const cells = [...new Set(sampled)].filter((cell) => cell !== '(blank)' && !cell.includes('"'));
  if (cells.every((cell) => !/\p{L}{2}/u.test(cell))) return { name, kind: 'number', values: [] };
  const kind = cells.length === sampled.length ? 'label' : 'group';
  // "Pune" stands for Pune Camp only if every row has been seen.
  const short = kind === 'label' && sampled.length < ROWS_SAMPLED;
  return {
    name,
    kind,
    values: cells.flatMap((cell) =>
      [cell, ...(short ? cell.split(' ', 1) : [])].map((text): [string, string] => [text, cell]),
    ),
  };
}
