import { terms } from './words.js';

/** What a question asks of one sheet. */
export interface TableAsk {
  args: { operation: string; column?: string; by?: string; aggregate?: string; n?: number; where?: string };
  columnsNamed: number;
  /** Columns that are named, but that `args` makes no use of. */
  unused: string[];
  /** Words that name neither a column nor a statistic. They may be values to filter by. */
  leftover: string[];
}

const MISSING = /\b(?:missing|blanks?|empty|gaps?|nulls?)\b/i;
const DESCRIBE = /\b(?:describe|summar(?:y|i[sz]e)|statistics|stats|analy[sz]e|overview|median)\b/i;
const MEAN = /\b(?:average|avg|mean(?= \w))\b/i;
const SUM = /\b(?:total|sum|combined)\b/i;
const COUNT = /\b(?:how many|count|number of)\b/i;
const HIGHEST = /\b(?:highest|largest|biggest|most|top|best|fastest|max(?:imum)?)\b/i;
export const LOWEST = /\b(?:lowest|smallest|least|fewest|bottom|worst|slowest|min(?:imum)?)\b/i;
const STATISTICS = [MISSING, DESCRIBE, MEAN, SUM, COUNT, HIGHEST, LOWEST];

const HOW_MANY =
  /\b(?:top|bottom|highest|lowest) (\d{1,2})\b|\b(\d{1,2}) (?:highest|lowest|largest|smallest|biggest)\b/i;
const GROUPS = /\b(?:by|per|each|every|which|what|across|(?:top|bottom|highest|lowest|largest|smallest) \d+) $/i;
const COMPARISON =
  /^\S+ (?:is |are |of )?(?:(>=?|<=?|=)|(above|over|more than|greater than)|(below|under|less than)) ?(\S*[\p{L}\d])/iu;
const UNITS = new Set(terms('total crore lakh percent pct id name amount'));
const FILLER = new Set(
  terms(`table sheet spreadsheet data dataset file csv tsv xlsx column row value each every across overall group grouped
  break down breakdown list find compute calculate numeric record entry figure hold week wise except excluding without outside`),
);

/** A minimum or a maximum is far more often a rule's than a column's. */
export function asksForStatistic(text: string): boolean {
  const rest = text.replace(/\b(?:min|max)imum\b|\bat (?:least|most)\b/gi, '');
  return STATISTICS.some((pattern) => pattern.test(rest)) || /\.(?:csv|tsv|xlsx)\b/i.test(text);
}

interface Mention {
  column: string;
  start: number;
}

export function readTableAsk(question: string, columns: readonly string[]): TableAsk {
  // In a column called total_bill, "total" asks for nothing.
  const text = columns.reduce((rest, column) => withoutCues(rest, column), question.replaceAll('_', ' '));
  const mentions = mentionsIn(text, columns);
  const filters = mentions.flatMap((mention) => filterAt(text, mention) ?? []);
  const free = mentions.filter((mention) => !filters.some((filter) => filter.mention === mention));
  const by = free.find(({ start }) => GROUPS.test(text.slice(0, start)));
  const column = free.findLast((mention) => mention.column !== by?.column)?.column;
  const where = filters.map((filter) => filter.condition).join(' and ');

  const spent = [...filters.map((filter) => filter.words), HOW_MANY, ...STATISTICS];
  const rest = spent.reduce<string>((left, words) => left.replace(words, ' '), text);
  const known = new Set([...FILLER, ...terms(columns.join(' '))]);
  return {
    args: { ...operationFor(text, column, by?.column, columns), ...(where && { where }) },
    columnsNamed: new Set(mentions.map((mention) => mention.column)).size,
    unused: free.map((mention) => mention.column).filter((name) => ![column, by?.column, columns[0]].includes(name)),
    leftover: (rest.match(/[\p{L}\d]+/gu) ?? []).filter((word) => terms(word).some((term) => !known.has(term))),
  };
}

function operationFor(
  text: string,
  column: string | undefined,
  by: string | undefined,
  columns: readonly string[],
): TableAsk['args'] {
  if (MISSING.test(text)) return { operation: 'missing' };
  if (DESCRIBE.test(text) && by === undefined) return { operation: 'describe' };
  const [, first, second] = HOW_MANY.exec(text) ?? [];
  const n = Number(first ?? second) || undefined;
  // A table's first column usually names its rows, so to count it is to count them.
  if (column === undefined || (column === columns[0] && COUNT.test(text))) {
    const ranksBy = by !== undefined && /\bby\b/i.test(text) && n !== undefined;
    return ranksBy ? topRows(text, by, n) : { operation: 'group', by, aggregate: 'count' };
  }
  if (MEAN.test(text)) return { operation: 'group', column, by, aggregate: 'mean', n };
  const ranked = HIGHEST.test(text) || LOWEST.test(text);
  const totalled = SUM.test(text) || COUNT.test(text);
  if (by === columns[0] || (by === undefined && !totalled)) return topRows(text, column, n ?? (ranked ? 3 : 20));
  if (/\b(?:max|min)(?:imum)?\b/i.test(text))
    return { operation: 'group', column, by, aggregate: LOWEST.test(text) ? 'min' : 'max' };
  // Rates do not add up.
  return { operation: 'group', column, by, aggregate: /percent|pct|rate|ratio|%/i.test(column) ? 'mean' : 'sum', n };
}

function topRows(text: string, column: string, n: number): TableAsk['args'] {
  return { operation: 'top', column, n, ...(LOWEST.test(text) && { aggregate: 'min' }) };
}

function withoutCues(text: string, column: string): string {
  const name = column.replaceAll('_', ' ').toLowerCase();
  const start = text.toLowerCase().indexOf(name);
  const plain = STATISTICS.reduce((rest, cue) => rest.replace(cue, ''), name).trim();
  return start < 0 || plain === name || plain === ''
    ? text
    : text.slice(0, start) + plain + text.slice(start + name.length);
}

/** Each word that names a column. Where several columns have the word, it names the one that the text fits best. */
function mentionsIn(text: string, columns: readonly string[]): Mention[] {
  const asked = new Set(terms(text));
  const fit = (column: string): number => terms(column).filter((term) => asked.has(term)).length / terms(column).length;
  return [...text.matchAll(/\p{L}+/gu)].flatMap((word) => {
    const [term] = terms(word[0]);
    const names = (column: string): boolean => {
      const parts = terms(column);
      return term !== undefined && parts.includes(term) && (parts.length === 1 || !UNITS.has(term));
    };
    const [column] = columns.filter(names).sort((a, b) => fit(b) - fit(a));
    return column === undefined ? [] : [{ column, start: word.index }];
  });
}

/** "size >= 2", "growth above 10" */
function filterAt(text: string, mention: Mention): { mention: Mention; words: string; condition: string } | null {
  const [words, sign, above, , value] = COMPARISON.exec(text.slice(mention.start)) ?? [];
  if (words === undefined) return null;
  return { mention, words, condition: `${mention.column} ${sign ?? (above ? '>' : '<')} ${value}` };
}
