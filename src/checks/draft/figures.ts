import type { Decimal } from 'decimal.js';
import type { Span } from '../../domain/findings.js';
import { matchesOf } from '../../domain/matches.js';
import { DATE, readDate, SHORT_YEAR_DATE, type WrittenDate } from '../../domain/number-dates.js';
import { CURRENCY, currencyOf, SCALE, SCALE_LETTER, scaleOf } from '../../domain/number-units.js';
import { FRACTION, NUMBER_WORDS, readFraction, readWords } from '../../domain/number-words.js';
import { Exact, readDigits } from '../../domain/numbers.js';
import { labelOf, romanLabels } from './labels.js';
import { spanOf, textAfter, textBefore } from './spans.js';
import { UNIT, type Unit, unitOf } from './units.js';

export interface Amount extends Span {
  kind: 'amount';
  /** The number without its sign or scale: 1.5 in "₹1.5 crore". */
  face: Decimal;
  /** The fractional part of its logarithm, which is the same in every scale. */
  lead: number;
  /** Decimal places as written, which show how far it may have been rounded. */
  places: number;
  /** The power of ten of its scale word. */
  power: number;
  unit: Unit | null;
  currency: string | null;
  inWords: boolean;
  /** A word follows it, as in "5 members", so a table's units do not apply to it. */
  counts: boolean;
  isYear: boolean;
  /** The far end of a range that it opens, whose unit it may share: "30 to 60 days". */
  upTo: Amount | null;
}

export interface DateFigure extends Span {
  kind: 'date';
  readings: WrittenDate[];
}

/** A number that names something, as in "paragraph 4.2", "Tier 1" or "10-K". */
export interface Label extends Span {
  kind: 'label';
  /** The same for each way to write it. */
  key: string;
  /** A list or page number, which claims nothing. */
  isMarker: boolean;
}

export interface TimeFigure extends Span {
  kind: 'time';
  /** After midnight. "4:30" has two readings. */
  minutes: number[];
}

export type Figure = Amount | DateFigure | TimeFigure | Label;

/** Emphasis marks, an amendment's brackets and a line break may fall between a number and its unit. */
const GAP = '[*_\\]]{0,2}[^\\S\\n]{0,2}\\n?[^\\S\\n]?[*_[]{0,2}';
const DIGITS = '\\d{0,3}[½¼¾]|\\d{1,40}(?:[,.]\\d{1,40}){0,12}|(?<![a-z\\d.)])\\.\\d{1,40}';
const RESTATED = `${GAP}\\((?:\\d{1,4}|${NUMBER_WORDS})\\)`;
const TIME = [
  "(?:1[0-2]|0?[1-9])(?:[:.][0-5]\\d)? ?(?:[ap]\\.? ?m|noon|midnight|o['’]clock)(?![a-z])",
  '(?:[01]?\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d)?(?!\\d)(?: ?h(?:ou)?rs\\b)?',
  '(?:[01]\\d|2[0-3])\\.?[0-5]\\d ?h(?:ou)?rs\\b',
  'noon\\b',
].join('|');
const FORMS = [
  `(?<![a-z\\d.,/-])(?<shortDate>${SHORT_YEAR_DATE})`,
  `(?<![a-z\\d.,:])(?<time>${TIME})`,
  `(?<![a-z\\d.,])(?<date>${DATE})`,
  '\\b(?<month>(?:19|20)\\d\\d-(?:0[1-9]|1[0-2]))(?![\\d-])',
  `(?<fraction>${FRACTION})`,
  `(?:(?<before>[$₹€£¥]|(?<![a-z])${CURRENCY})(?: \\|)?${GAP}[-−(]?)?` +
    `(?:(?<digits>${DIGITS})(?:st|nd|rd|th)?(?:/-)?|(?<words>${NUMBER_WORDS}))` +
    `(?:(?:${RESTATED}|\\))?(?:-|${GAP})(?<scale>${SCALE})|(?<letter>${SCALE_LETTER}))?` +
    `(?:(?:${RESTATED}|\\))?(?:[-‑]| \\| (?=%(?: \\||\\n|$))|${GAP})` +
    `(?:(?<unit>${UNIT})|(?<after>(?![$₹£¥])${CURRENCY})(?![a-z.]?\\s?\\d|[a-z])))?`,
];
/** The opening test spares every letter inside a word a try at each form. */
const FIGURE = new RegExp(`(?:(?=[\\d½¼¾$₹₨€£¥.])|(?<![a-z])(?=[a-z]))(?:${FORMS.join('|')})`, 'giu');

/** Every amount, date, time and label in a text, in order. Drafts and sources are read alike. */
export function findFigures(original: string): Figure[] {
  const text = withAsciiDigits(original);
  const figures: Figure[] = [];
  for (const match of matchesOf(text, FIGURE)) {
    const previous = figures.at(-1);
    const figure = figureOf(match, previous);
    if (previous?.kind === 'amount' && figure.kind === 'amount') joinRange(previous, figure, text);
    figures.push(figure);
  }
  return [...figures, ...romanLabels(text)].sort((a, b) => a.start - b.start);
}

export function amountOf(span: Span, face: Decimal, traits: Partial<Amount> = {}): Amount {
  const bare = { power: 0, unit: null, currency: null, inWords: false, counts: false, isYear: false, upTo: null };
  const logarithm = Math.log10(face.toNumber() || 1);
  const lead = logarithm - Math.floor(logarithm);
  return {
    kind: 'amount',
    start: span.start,
    end: span.end,
    face,
    lead,
    places: face.decimalPlaces(),
    ...bare,
    ...traits,
  };
}

export function isBare({ unit, currency, power }: Amount): boolean {
  return unit === null && currency === null && power === 0;
}

export function yearsIn(figures: readonly Figure[]): number[] {
  return figures.flatMap((figure) => {
    if (figure.kind === 'date') return figure.readings.flatMap(({ year }) => year ?? []);
    return figure.kind === 'amount' && figure.isYear ? figure.face.toNumber() : [];
  });
}

function figureOf(match: RegExpExecArray, previous: Figure | undefined): Figure {
  const { date, shortDate, time, month, fraction, digits, words = '' } = match.groups ?? {};
  const span = spanOf(match);
  if (date) return dateOf(span, date);
  if (shortDate) return dateOf(span, shortDate.replace(/['’]?(\d\d)$/, '20$1'));
  if (time) return timeOf(span, time.toLowerCase());
  if (month) return monthOf(span, month);
  if (fraction) return amountOf(span, readFraction(fraction).times(100), { unit: 'percent', inWords: true });
  if (digits === undefined) return amountIn(match, readWords(words));
  const face = readDigits(digits.replace('½', '.5').replace('¼', '.25').replace('¾', '.75'));
  const amount = face && amountIn(match, face);
  if (amount && !isBare(amount)) return amount;
  const year = yearOf(span, match.input, previous);
  if (year) return amountOf(span, new Exact(year), { isYear: true });
  return labelOf(span, match.input, previous) ?? amount ?? { kind: 'label', ...span, key: digits, isMarker: false };
}

function amountIn(match: RegExpExecArray, face: Decimal): Amount {
  const { before, digits, scale, letter, unit, after } = match.groups ?? {};
  const span = spanOf(match);
  const currency = currencyOf(before ?? after);
  // With no currency sign, a capital makes a name: 3M, 10K.
  const isName = letter !== undefined && currency === null && face.isInteger() && letter !== letter.toLowerCase();
  return amountOf(span, face, {
    places: digits?.split('.')[1]?.length ?? face.decimalPlaces(),
    power: isName ? 0 : scaleOf(scale ?? letter),
    unit: currency ? null : unitOf(unit),
    currency,
    inWords: digits === undefined,
    counts: /^[ -](?!(?:and|or|in|to|for|as|at|of|from|on|per|a|is|was|x|vs)\b)\p{Ll}/u.test(
      textAfter(match.input, span, 8),
    ),
  });
}

function dateOf(span: Span, text: string): Figure {
  const readings = readDate(text);
  return readings.length > 0
    ? { kind: 'date', ...span, readings }
    : { kind: 'label', ...span, key: text, isMarker: false };
}

function timeOf(span: Span, text: string): TimeFigure {
  const [, hours = '12', minutes = '0'] = /^(\d\d?)[:.]?(\d\d)?/.exec(text) ?? [];
  const written = Number(hours) * 60 + Number(minutes);
  const [morning, afternoon] = [written % 720, (written % 720) + 720];
  if (/a\.? ?m|midnight/.test(text)) return { kind: 'time', ...span, minutes: [morning] };
  if (/p\.? ?m|noon/.test(text)) return { kind: 'time', ...span, minutes: [afternoon] };
  const is24Hour = Number(hours) > 12 || /^0|rs$/.test(text);
  return { kind: 'time', ...span, minutes: is24Hour ? [written] : [morning, afternoon] };
}

/** 2025-03 is a month, but 2011-12 is a financial year. */
function monthOf(span: Span, text: string): Figure {
  const [year = 0, month = 0] = text.split('-').map(Number);
  if ((year + 1) % 100 === month) return amountOf(span, new Exact(year), { isYear: true });
  return { kind: 'date', ...span, readings: [{ year, month, day: null }] };
}

/** 2025 itself, and the 25 of "FY25" and "2024-25". */
function yearOf(span: Span, text: string, previous: Figure | undefined): number | null {
  const digits = text.slice(span.start, span.end);
  if (/^(?:19|20)\d\d$/.test(digits)) return Number(digits);
  if (!/^\d\d$/.test(digits)) return null;
  const before = textBefore(text, span, 5);
  const endsRange = previous?.kind === 'amount' && previous.isYear && previous.end === span.start - 1;
  if (endsRange && /[-–/]$/.test(before)) return Math.floor(previous.face.toNumber() / 100) * 100 + Number(digits);
  return /\b[FC]Y ?['’]?$/.test(before) ? 2000 + Number(digits) : null;
}

function joinRange(first: Amount, second: Amount, text: string): void {
  if (second.start - first.end > 6 || first.isYear || first.unit || first.power) return;
  if (/^\s?(?:[-–—/]|to|and|or)\s?$/.test(text.slice(first.end, second.start))) first.upTo = second;
}

const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xff10];

/** Arabic, Indic, Thai and full-width digits, each replaced by one character so that offsets hold. */
function withAsciiDigits(text: string): string {
  return text.replace(/[^\P{Nd}0-9]/gu, (digit) => {
    const code = digit.charCodeAt(0);
    const zero = ZEROS.find((first) => code >= first && code < first + 10);
    return zero ? String(code - zero) : digit;
  });
}
