import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { DATE, readDate } from '../../domain/number-dates.js';
import {
  BASIS_POINTS,
  CURRENCY,
  currencyOf,
  PERCENT,
  SCALE,
  SCALE_LETTER,
  scaleOf,
} from '../../domain/number-units.js';
import { readDigits, timesTenTo } from '../../domain/numbers.js';
import { settleCommas } from './commas.js';
import { WORKING_DAY } from './dates.js';

export interface NumberToken {
  type: 'number';
  text: string;
  /** With its scale applied: 5% is 0.05, and 2 lakh is 200000. */
  value: Decimal;
  /** "%", a currency's code, or a thing counted such as "day". */
  unit: string | null;
}

export interface DateToken {
  type: 'date';
  text: string;
  date: { year: number; month: number; day: number };
}

/** An operator, a bracket or a word, with `name` as its one spelling. */
interface SymbolToken {
  type: 'symbol';
  text: string;
  name: string;
}

export type Token = NumberToken | DateToken | SymbolToken;

const COUNTED =
  '(?:(?:working|business) day|(?:calendar )?(?:day|month|year)|night|week|quarter|hour|km|share|unit)s?(?![\\p{L}_])';
const DATE_TOKEN = new RegExp(`["']?(${DATE})["']?`, 'iuy');
const NUMBER_TOKEN = new RegExp(
  `(?:(?<before>${CURRENCY}) ?(?<minus>[-−])?)?(?<digits>\\d+(?:[,.]\\d+)*(?:\\.(?!\\d))?|\\.\\d+)` +
    `(?:e(?<exponent>[-+]?\\d+)|/-(?![\\d(.]))?(?: ?(?<scale>${SCALE}|${SCALE_LETTER}))?` +
    `(?: ?(?:(?<percent>${PERCENT})|(?<points>${BASIS_POINTS})|(?<after>${CURRENCY})(?![\\p{L}\\d])|` +
    `(?<counted>${COUNTED})))?`,
  'iuy',
);
const SYMBOL_TOKEN =
  /\*\*|[<>=!]=|<>|(?:divided|multiplied) by|(?:working|business) days(?: between)?|days[ _]?between|x(?!\p{L})|[\p{L}_]+|\S/iuy;

const SPELLINGS: Record<string, string[]> = {
  '+': ['plus'],
  '-': ['−', '–', 'minus'],
  '*': ['×', 'x', '·', '∗', 'times', 'multiplied by'],
  '/': ['÷', '∕', 'divided by'],
  '^': ['**'],
  '(': ['['],
  ')': [']'],
  ',': [';'],
  '=': ['=='],
  '!=': ['≠', '<>'],
  '>=': ['≥'],
  '<=': ['≤'],
  avg: ['average', 'mean'],
  days: ['days between', 'days_between', 'daysbetween'],
  working_days: ['working days', 'working days between', 'business days', 'business days between'],
};
const NAMES = new Map(Object.entries(SPELLINGS).flatMap(([name, others]) => others.map((other) => [other, name])));

const LARGEST_EXPONENT = 100;

export function tokenise(expression: string): Token[] {
  const text = settleCommas(withoutFlourishes(expression));
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    const token = text[at] === ' ' ? null : tokenAt(text, at);
    if (token) tokens.push(token);
    at += token?.text.length ?? 1;
  }
  return tokens;
}

/** A spreadsheet's leading "=", and the "= ?" that ends a question. */
function withoutFlourishes(expression: string): string {
  return expression
    .replace(/\s+/g, ' ')
    .replace(/^ ?=/, '')
    .replace(/ ?=? ?\?? ?$/, '');
}

function tokenAt(text: string, at: number): Token {
  const date = matchAt(DATE_TOKEN, text, at);
  if (date) return dateToken(date[0], date[1] ?? '');
  const number = matchAt(NUMBER_TOKEN, text, at);
  if (number) return numberToken(number);
  const symbol = matchAt(SYMBOL_TOKEN, text, at)?.[0] ?? text.charAt(at);
  return { type: 'symbol', text: symbol, name: NAMES.get(symbol.toLowerCase()) ?? symbol.toLowerCase() };
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function dateToken(text: string, written: string): DateToken {
  const [date, other] = readDate(written);
  if (!date) throw new PlainError(`"${written}" is not a date on the calendar. To subtract or divide, add spaces.`);
  if (other) {
    throw new PlainError(`"${written}" is ambiguous: the day or the month may come first. Write it as YYYY-MM-DD.`);
  }
  const { year, month, day } = date;
  if (year === null || day === null) throw new PlainError(`"${written}" needs a day, a month and a year.`);
  return { type: 'date', text, date: { year, month, day } };
}

function numberToken(match: RegExpExecArray): NumberToken {
  const { before, minus, digits = '', exponent = '0', scale, percent, points, after, counted } = match.groups ?? {};
  const face = readDigits(digits);
  if (!face) {
    throw new PlainError(
      `"${digits}" is ambiguous. Use a point for decimals, and commas only to group, as in 1,350.5 or 1,00,000.`,
    );
  }
  if (Math.abs(Number(exponent)) > LARGEST_EXPONENT) throw new PlainError(`"${match[0]}" is too large or too small.`);
  const fraction = percent ? -2 : points ? -4 : 0;
  const value = timesTenTo(face, Number(exponent) + scaleOf(scale) + fraction);
  const unit = fraction ? '%' : (currencyOf(before ?? after) ?? countedUnit(counted));
  return { type: 'number', text: match[0], value: minus ? value.negated() : value, unit };
}

function countedUnit(written: string | undefined): string | null {
  const unit = written?.toLowerCase().replace(/^calendar |s$/g, '') ?? null;
  return unit === 'business day' ? WORKING_DAY : unit;
}
