import { wordsBeyond } from './script.js';
import { stems } from './search.js';

const CUES = {
  statistic: {
    missing: 'missing blank blanks empty',
    describe: 'describe summary summarise summarize statistics stats analyse analyze median',
    mean: 'average avg mean',
    sum: 'total sum combined',
    count: 'many count number',
  },
  // A minimum or a maximum is more often a rule's than a column's, so neither is here.
  end: {
    highest: 'highest largest biggest most top',
    lowest: 'lowest smallest least fewest bottom',
  },
  except: { except: 'outside except excluding' },
  by: { by: 'by per each' },
};
const CUE_TOKENS = Object.entries(CUES).flatMap(([part, cues]) =>
  Object.entries(cues).flatMap(([value, words]) => words.split(' ').map((text) => ({ text, part, value }))),
);
export const CUE_WORDS = CUE_TOKENS.map(({ text }) => text).join(' ');
export const FILLER = `how much which of in on for at all and has have with do does we there any list compare calculate
  compute overall across table sheet spreadsheet data file column columns row rows value values`;
/** In a column's name, these say too little to name it alone. */
const UNITS = stems('total crore lakh percent pct id name amount number');
const COMPARISON =
  /^(?:is |are |of )?(?:([<>]=?)|(above|over|more than|greater than)|below|under|less than) (\d+(?:,\d{2,3})*(?:\.\d+)?)(?= |$)/;
/** "The largest branch's growth" and "the highest deposits in each region" rank by something that they do not say. */
const CLEAR_RANKING = /^(?:label |group )*end (?:n )?(?:number|label|(?:label|group) by number)$/;

const YES_OR_NO = /^\W*(?:is|are|do|does|has|have)\b(?! there)/i;

export interface Column {
  name: string;
  /** A label tells each row from every other. */
  kind: 'number' | 'label' | 'group';
  /** Each text that stands for one of its values, with that value. */
  values: [text: string, cell: string][];
}

/** A run of a question's words, and its part in the question. */
interface Token {
  part: string;
  value: string;
  column?: string;
}

/** By part: a column of each kind, `statistic`, `end`, `n`, and `where COLUMN` for each filter. */
type Parts = Record<string, string>;

export function tellingWords(column: string): string[] {
  const words = splitWords(column).filter((word) => stems(word).length > 0);
  return words.length === 1 ? words : words.filter((word) => !UNITS.includes(toKey(word)));
}

/** The arguments for `analyse_table`, if every word has a part in one analysis. A follow-up may only replace parts. */
export function readAnalysis(
  questions: readonly string[],
  columns: readonly Column[],
): { args: object; lowest: boolean } | null {
  let parts: Parts | undefined;
  for (const question of questions) {
    // A ranking or a total under “Does Pune have the most?” would read as a yes.
    const tokens = YES_OR_NO.test(question) ? null : tokenise(question, columns);
    const later = tokens && readParts(tokens);
    if (!later || Object.keys(later).some((part) => parts && !(part in parts))) return null;
    parts = Object.assign(parts ?? {}, later);
  }
  const ranksByCount = parts?.end && !parts.number;
  if (ranksByCount && !/\b(?:most|fewest|least|number)\b/i.test(questions.join(' '))) return null;
  const args = parts && chooseAnalysis(parts);
  return args ? { args, lowest: parts?.end === 'lowest' } : null;
}

function splitWords(text: string): string[] {
  return text.toLowerCase().match(/\d+(?:[.,]\d+)*|[\p{L}\p{M}]+|[<>]=?|[^\s.,;:?!'’"“”`()_]/gu) ?? [];
}

function toKey(word: string): string {
  return word === '%' ? 'percent' : (stems(word)[0] ?? word);
}

/** Takes the longest known phrase at each place. Null at a word that means nothing here, or two things. */
function tokenise(question: string, columns: readonly Column[]): Token[] | null {
  const phrases = columns.flatMap(({ name, kind, values }) =>
    [
      ...[name, ...tellingWords(name)].map((text) => ({ text, part: kind, value: name })),
      ...values.map(([text, cell]) => ({ text, part: 'value', value: `"${cell}"`, column: name })),
    ].map((phrase) => ({ ...phrase, keys: splitWords(phrase.text).map(toKey) })),
  );
  const words = splitWords(question);
  const tokens: Token[] = [];
  while (words.length > 0) {
    const [word = ''] = words;
    const fitting = phrases.filter(({ keys }) => keys.every((key, at) => key === toKey(words[at] ?? '')));
    const length = Math.max(1, ...fitting.map(({ keys }) => keys.length));
    const [phrase, ...rivals] = fitting.filter(({ keys }) => keys.length === length);
    const cue = length === 1 ? CUE_TOKENS.find(({ text }) => text === word) : undefined;
    words.splice(0, length);
    if (length === 1 && word === 'and' && tokens.length > 0) tokens.push({ part: 'and', value: word });
    if (length === 1 && wordsBeyond(FILLER, word).length === 0 && phrase?.part !== 'number') continue;
    // "Total" may be both a cue and a cell, and then neither reading is safe.
    if (rivals.some(({ value }) => value !== phrase?.value) || (cue && phrase)) return null;
    const token = cue ?? phrase ?? (/^[1-9]\d?$/.test(word) ? { part: 'n', value: word } : null);
    if (token === null) return null;
    tokens.push((token.part === 'number' && takeComparison(token.value, words)) || token);
  }
  return tokens;
}

/** Takes "above 500 crore" from the start of `words`. The unit is taken only if it is the column's own. */
function takeComparison(column: string, words: string[]): Token | null {
  const [all, sign, above, amount] = COMPARISON.exec(words.join(' ')) ?? [];
  if (all === undefined) return null;
  words.splice(0, splitWords(all).length);
  if (splitWords(column).some((word) => toKey(word) === toKey(words[0] ?? ''))) words.shift();
  return { part: `where ${column}`, value: `${column} ${sign ?? (above ? '>' : '<')} ${amount?.replaceAll(',', '')}` };
}

/** Null if the tokens can be read in two ways, or give a part twice. */
function readParts(all: readonly Token[]): Parts | null {
  const has = (part: string): boolean => all.some((token) => token.part === part);
  const filtered = [...new Set(all.flatMap(({ column }) => column ?? []))];
  if (filtered.length > 1 || !joinsOnlyFilters(all)) return null;
  const tokens = all.filter((_, at) => !addsNothing(all, at));
  const order = tokens
    .map(({ part }) => part)
    .filter((part) => !/^(?:statistic|value|except|where )/.test(part))
    .join(' ');
  if ((has('end') || has('n')) && order !== 'end' && !CLEAR_RANKING.test(order)) return null;
  const negated = has('except');
  if (negated && (filtered.length !== 1 || all.find(({ part }) => /value|except/.test(part))?.part !== 'except'))
    return null;

  const parts = tokens.flatMap(({ part, value }) => (['value', 'except', 'by'].includes(part) ? [] : [[part, value]]));
  for (const name of filtered) {
    const cells = tokens.flatMap(({ column, value }) => (column === name ? [value] : []));
    const condition = cells.length > 1 ? `${name} in (${cells.join(', ')})` : `${name} is ${cells[0]}`;
    parts.push([`where ${name}`, negated ? `not (${condition})` : condition]);
    // Two values are shown side by side, since "West and East" may not mean their sum.
    if (cells.length > 1 && !negated) parts.push(['group', name]);
  }
  return parts.length > 0 && new Set(parts.map(([part]) => part)).size === parts.length
    ? Object.fromEntries(parts)
    : null;
}

/** Any other "and" joins two questions. Two values with none between them are one name that the table lacks. */
function joinsOnlyFilters(tokens: readonly Token[]): boolean {
  const isFilter = (token: Token | undefined): boolean => /^(?:value|where |group)/.test(token?.part ?? '');
  const joints = tokens.flatMap(({ part }, at) => (part === 'and' ? [at] : []));
  if (joints.length === 0) return tokens.filter(({ part }) => part === 'value').length < 2;
  return joints.every((at) => isFilter(tokens[at - 1]) && isFilter(tokens[at + 1]));
}

function addsNothing(tokens: readonly Token[], at: number): boolean {
  const [before, token, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  const says = (value: string): boolean => tokens.some((each) => each.value === value);
  if (!token || token.part === 'and') return true;
  if (says('count') && says('missing')) return token.value === 'count' || token.part === 'label';
  // In "the West region", the column only says what West is.
  if (token.value !== 'count') return [before, after].some((each) => each?.column === token.value);
  // "The number of accounts" is their sum, but "the number of deposits" is not a sum in crore.
  const isTally = after?.part === 'number' && !/crore|lakh|percent|pct|amount|%/i.test(after.value);
  return isTally && !tokens.some(({ part }) => part.startsWith('where '));
}

function chooseAnalysis({ number, label, group: by, statistic, end, n, ...filters }: Parts): object | null {
  const where = Object.values(filters).join(' and ') || undefined;
  if (statistic === 'missing' || statistic === 'describe') {
    return end || by || label ? null : { operation: statistic, column: number, where };
  }
  if ((n && by) || (number && statistic === 'count')) return null;
  if (statistic === 'count' || (!number && end && by && !statistic)) {
    // A group with no matching row would be left out, and not shown as the lowest.
    if (by && Object.keys(filters).some((filter) => filter !== `where ${by}`)) return null;
    return label || (!by && !end) ? { operation: 'group', aggregate: 'count', by, where } : null;
  }
  const compared = Object.values(filters).flatMap((filter) => /^([^"]*) [<>]=? [\d.]+$/.exec(filter)?.[1] ?? []);
  const column = number ?? (label && !statistic && !end ? compared[0] : undefined);
  if (column === undefined)
    return label && where && !statistic && !end && !by ? { operation: 'group', by: label, where } : null;
  if (!by && (end || (label && !statistic))) {
    const top = {
      operation: 'top',
      column,
      n: Number(n ?? (end ? 1 : 100)),
      where,
      ...(end === 'lowest' && { aggregate: 'min' }),
    };
    return !statistic || (statistic === 'sum' && !n) ? top : null;
  }
  // Rates do not add up. The result says whether it is a total or a mean.
  const isRate = /percent|pct|rate|ratio|%/i.test(column);
  if ((isRate && statistic === 'sum') || (label && (end || !statistic)) || !(statistic || by || where)) return null;
  return { operation: 'group', column, by, aggregate: statistic ?? (isRate ? 'mean' : 'sum'), where };
}
