import type { Decimal } from 'decimal.js';
import { scaleOf } from './number-units.js';
import { Exact } from './numbers.js';

const SMALL = (
  'zero one two three four five six seven eight nine ten ' +
  'eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'
).split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const PARTS: Record<string, number> = { half: 2, third: 3, fourth: 4, quarter: 4, fifth: 5, tenth: 10 };

const GAP = '[\\s-]{1,3}';
const DIGIT = `(?:${SMALL.slice(1, 10).join('|')})\\b`;
const A_FOR_ONE = '(?<!half )a(?= (?:hundred|thousand|lakh|million|crore|billion)\\b)';
const BELOW_100 = `(?:${A_FOR_ONE}|(?:${TENS.join('|')})(?:[\\s-]{0,3}${DIGIT})?|${SMALL.join('|')})\\b`;
const BELOW_1000 = `${BELOW_100}(?:${GAP}hundred\\b(?:${GAP}(?:and${GAP})?${BELOW_100})?)?`;
const GROUP = `${BELOW_1000}${GAP}(?:thousand|lakhs?|million|crores?|billion)${GAP}(?:and${GAP})?`;
const TAIL = `(?:${GAP}and${GAP}(?:a|one)${GAP}half\\b|${GAP}point(?:${GAP}(?:zero|${DIGIT})){1,4})?`;

/** "ninety", "one hundred and eighty", "two and a half". A closing scale word is left for SCALE to match. */
export const NUMBER_WORDS = `\\b(?:${GROUP}){0,4}${BELOW_1000}${TAIL}`;

/** "two-thirds" or "2/3rd". "Three quarters" is left out, since it is more often a length of time. */
export const FRACTION =
  `\\b${DIGIT}(?:${GAP}(?:half|(?:third|fourth|fifth|tenth)s?)|-quarters?)\\b(?![\\s-]part)|` +
  '(?<![\\d/.,])(?:1/[2-5]|2/[35]|3/[45])(?:rd|th)?s?(?![\\d/]|[.,]\\d)';

const WORD = new RegExp(`${[...TENS, ...SMALL.toReversed()].join('|')}|[a-z]+`, 'g');

/** The value of a match of NUMBER_WORDS. */
export function readWords(text: string): Decimal {
  const [whole = '', decimals] = text.toLowerCase().split('point');
  const [count = '', half] = whole.split(/and[\s-]+(?:a|one)[\s-]+(?=half)/);
  const fraction = half ? '5' : (decimals?.match(WORD) ?? []).map((word) => SMALL.indexOf(word)).join('');
  return new Exact(`${wholeNumber(count.match(WORD) ?? [])}.${fraction}`);
}

function wholeNumber(words: readonly string[]): number {
  let total = 0;
  let group = 0;
  for (const word of words) {
    if (SMALL.includes(word)) group += SMALL.indexOf(word);
    else if (TENS.includes(word)) group += (TENS.indexOf(word) + 2) * 10;
    else if (word === 'a') group += 1;
    else if (word === 'hundred') group *= 100;
    else if (word !== 'and') [total, group] = [total + group * 10 ** scaleOf(word), 0];
  }
  return total + group;
}

/** The value of a match of FRACTION. */
export function readFraction(text: string): Decimal {
  const [top = '', bottom = ''] = text.toLowerCase().split(/[\s/-]+/);
  if (/\d/.test(top)) return new Exact(top).dividedBy(Number.parseInt(bottom, 10));
  return new Exact(SMALL.indexOf(top)).dividedBy(PARTS[bottom.replace(/s$/, '')] ?? 1);
}
