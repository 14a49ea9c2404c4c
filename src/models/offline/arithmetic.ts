import { NUMBER } from './amounts.js';
import { code, couldNot, type Query, type Script, use } from './script.js';
import { terms } from './words.js';

const OPERAND = `${NUMBER}%?`;
const DATE = String.raw`\d{4}-\d\d-\d\d|\d{1,2} \p{L}+ \d{4}|\p{L}+ \d{1,2}, \d{4}`;
const FUNCTIONS: Readonly<Record<string, string>> = {
  sum: 'sum',
  total: 'sum',
  add: 'sum',
  average: 'avg',
  mean: 'avg',
};

const phrase = (source: string): RegExp => new RegExp(source.replaceAll('#', `(${OPERAND})`), 'giu');

/** Sums in words, as the calculator writes them. # stands for a number. */
const PHRASES: readonly [RegExp, string][] = [
  [phrase(String.raw`(?<=\d) ?per ?cent\b`), '%'],
  [phrase('multiply # (?:by|and|with)'), '$1 *'],
  [phrase('product of # and'), '$1 *'],
  [phrase('divide # by'), '$1 /'],
  [phrase('add # to'), '$1 +'],
  [phrase('(?:subtract|take) # from #'), '$2 - $1'],
  [phrase('difference between # and'), '$1 -'],
  [phrase('square root of #'), '$1 ^ 0.5'],
  [phrase(' squared\\b'), ' ^ 2'],
  [phrase(' (?:times|multiplied by) '), ' * '],
  [phrase(' divided by '), ' / '],
  [phrase(' plus '), ' + '],
  [phrase(' minus '), ' - '],
  [phrase(' to the power(?: of)? '), ' ^ '],
  [phrase(`days (?:are there )?(?:between|from) (${DATE}) (?:and|to) (${DATE})`), 'days($1, $2)'],
];

const LIST = phrase(String.raw`\b(sum|total|add|average|mean)(?: of| up)? (${OPERAND}(?:(?:,? and |, )${OPERAND})+)`);
const CALL = String.raw`\b(?:min|max|sum|avg|round|days)\(.*\)`;
const OPERATOR = String.raw`[-+−*/×÷^]|[<>]=?|(?<=[\d ])x(?=[\d ])|(?<=% )of `;
const RUN = new RegExp(String.raw`(?<![\p{L}\d])(?:${CALL}|${OPERAND}|${OPERATOR}|[() ])+`, 'giu');
const IS_SUM = new RegExp(String.raw`${CALL}|\d.*(?:${OPERATOR}).*\d`, 'iu');
const ASKS_TO_COMPUTE = /\b(?:compute|calculate|calc|work out|evaluate)\b/i;
const FILLER = new Set(
  terms('compute calculate calc work evaluate equal equals result answer value hi hey thanks quick'),
);

/** A sum written in the question. A date or "sections 4-5" inside a question about something else is not one. */
export function* arithmetic({ text }: Query): Script<string | null> {
  const expression = expressionIn(text);
  if (expression === null) return null;
  const result = yield* use('calculate', { expression });
  if (result.isError) return couldNot('work that out', result);
  return `${code(expression)} ${/^(?:true|false)$/.test(result.text) ? 'is' : '='} **${result.text}**`;
}

export function expressionIn(question: string): string | null {
  const text = inSymbols(question);
  const runs = (text.match(RUN) ?? []).map((run) => run.trim()).filter((run) => IS_SUM.test(run));
  const [expression] = runs;
  if (expression === undefined || runs.length > 1) return null;
  const others = terms(text.replace(expression, ' ')).filter((term) => !FILLER.has(term));
  // A number or a unit left outside would make the result an answer to some other sum.
  const after = text.charAt(text.indexOf(expression) + expression.length);
  if (others.some((term) => /\d/.test(term)) || /\p{L}/u.test(after)) return null;
  const unmistakable = /[*×÷^(]| [+/x] |% of /.test(expression) && others.length <= 3;
  const asked = ASKS_TO_COMPUTE.test(text) && !/^\d+(?:[-/]\d+)+$/.test(expression);
  return others.length === 0 || unmistakable || asked ? expression : null;
}

function inSymbols(question: string): string {
  const text = PHRASES.reduce((result, [pattern, symbols]) => result.replace(pattern, symbols), question);
  return text.replace(LIST, (_, name: string, list: string) => {
    return `${FUNCTIONS[name.toLowerCase()]}(${list.replace(/,? and /gi, ', ')})`;
  });
}
