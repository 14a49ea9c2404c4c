import { CURRENCY, SCALE, SCALE_LETTER } from '../../domain/number-units.js';
import { code, couldNot, type Script, use } from './script.js';

/** A whole number, never the start of one, with any currency and scale. */
export const NUMBER = String.raw`(?:${CURRENCY} ?)?(?:\d+(?:[.,]\d+)*|\.\d+)(?![.,]?\d)(?: ?${SCALE}|${SCALE_LETTER})?`;

const DATE = String.raw`(\d{4}-\d\d-\d\d|\d{1,2} \p{L}+ \d{4}|\p{L}+ \d{1,2}, \d{4})`;
/** In a follow-up, stands for the sum before it. */
const EARLIER = '§';
const OPERAND = `(?:${NUMBER}%?|${EARLIER})`;

/** # stands for an operand. */
const pattern = (source: string): RegExp => new RegExp(source.replaceAll('#', `(${OPERAND})`), 'giu');

/** Sums in words, as the calculator writes them. One that opens with a verb must be the whole sum. */
const PHRASES = Object.entries({
  ' ?per ?cent\\b': '%',
  '^multiply # (?:by|and|with) #$': '$1 * $2',
  '^divide # by #$': '$1 / $2',
  '^add # to #$': '$2 + $1',
  '^(?:subtract|take) # from #$': '$2 - $1',
  '^difference between # and #$': 'abs($1 - $2)',
  '^(?:double|twice) #$': '$1 * 2',
  '^triple #$': '$1 * 3',
  '^(?:halve|half of) #$': '$1 / 2',
  '^square root of #$': '$1 ^ 0.5',
  [`^(?:how many |number of )?days (?:are there )?(?:between|from) ${DATE} (?:and|to) ${DATE}$`]: 'days($1, $2)',
  ' squared$': ' ^ 2',
  '\\b(?:times|multiplied by|multiply by) ': '* ',
  '\\bdivided? by ': '/ ',
  '\\bplus ': '+ ',
  '\\bminus ': '- ',
  '\\bto the power(?: of)? ': '^ ',
}).map(([words, symbols]) => [pattern(words), symbols] as const);

const LIST = pattern(`^(?:(average|mean)|sum|total|add)(?: of| up)? (${OPERAND}(?:(?:,? and |, )${OPERAND})+)$`);
const ASKING =
  /^(?:(?:tell me|what(?:['’]?s| is)|how much is|compute|calculate|calc|work out|evaluate|is|the)\b:? ?)+/i;
/** "For the Pune audit, compute…" only says what the sum is for. */
const PURPOSE = /^for [\p{L} ]{1,40}[,:] (?=compute|calculate)/iu;
const OPERATOR = String.raw`[-+−*/×÷^]|[<>]=?|(?<!\p{L})x(?!\p{L})|(?<=% )of |\b(?:min|max|sum|avg|round|abs)\(`;

/** The question in the calculator's syntax, if a sum is all that it holds. */
export function readSum(question: string, earlier: string | null): string | null {
  if (question.includes(EARLIER)) return null;
  const asked = question
    .replace(PURPOSE, '')
    .replace(ASKING, '')
    .replace(/`| ?=$/g, '');
  const words = asked.replace(/\b(?:it|that)\b/i, EARLIER).replace(/^(add|subtract) \S+$/i, (all, verb: string) => {
    return `${all} ${verb.length === 3 ? 'to' : 'from'} ${EARLIER}`;
  });
  const symbols = PHRASES.reduce((text, [from, to]) => text.replace(from, to), words)
    .replace(LIST, (_, mean, list: string) => `${mean ? 'avg' : 'sum'}(${list.replace(/,? and /gi, ', ')})`)
    .replace(/^(?:[+*/×÷^]|[-x] )/, `${EARLIER} $&`);
  const isDate = /^\d{4}[-/]\d\d(?:[-/]\d\d)?$|^\d\d?([-/])\d\d?\1(?:\d\d){1,2}$/.test(symbols);
  const hasOperator = pattern(`.(?:${OPERATOR})|^\\w+\\(`).test(symbols);
  const rest = symbols.replace(pattern(String.raw`^days\(${DATE}, ${DATE}\)$|${OPERATOR}|${OPERAND}|[(), ]`), '');
  if (rest !== '' || !hasOperator || isDate || !/\d/.test(symbols)) return null;
  if (!symbols.includes(EARLIER)) return symbols;
  return earlier === null ? null : symbols.replace(EARLIER, () => `(${earlier})`);
}

export function* answerSum(expression: string): Script {
  const result = yield* use('calculate', { expression });
  // Advice after the first sentence can hold numbers of its own, for which the reply would be held.
  if (result.isError)
    return couldNot('work that out', { ...result, text: result.text.split(/(?<=\.) (?=[A-Z])/)[0] ?? '' });
  return `${code(expression)} ${/^(?:true|false)$/.test(result.text) ? 'is' : '='} **${result.text}**`;
}
