import type { Span } from '../../domain/findings.js';
import { matchesOf } from '../../domain/matches.js';
import { BASIS_POINTS, CURRENCY, currencyOf, PERCENT, SCALE, scaleOf } from '../../domain/number-units.js';
import { blank } from './spans.js';

/** Units of one family convert exactly. Days and months do not: 90 days is not three months. */
const UNITS = {
  percent: { family: 'share', size: 100, pattern: `percentage[\\s-]points?|ppts?\\b|pp\\b(?!\\.\\s?\\d)|${PERCENT}` },
  'basis point': { family: 'share', size: 1, pattern: BASIS_POINTS },
  minute: { family: 'clock', size: 1, pattern: 'min(?:ute)?s?\\b' },
  hour: { family: 'clock', size: 60, pattern: '(?:hour|hr)s?\\b' },
  day: { family: 'clock', size: 1440, pattern: '(?:(?:calendar|clear|consecutive)[\\s-]{1,3})?days?\\b' },
  week: { family: 'clock', size: 10_080, pattern: 'weeks?\\b' },
  'working day': { family: 'work', size: 1, pattern: '(?:working|business|trading)[\\s-]{1,3}days?\\b' },
  month: { family: 'calendar', size: 1, pattern: '(?:(?:calendar|consecutive)\\s{1,3})?months?\\b' },
  year: {
    family: 'calendar',
    size: 12,
    pattern: '(?:(?:calendar|financial|fiscal|consecutive)\\s{1,3})?(?:year|yr)s?\\b',
  },
  times: { family: 'multiple', size: 1, pattern: 'times\\b(?! \\W?\\d)|(?<=\\d)[x×](?![a-z\\d]| \\W?\\d)' },
};

export type Unit = keyof typeof UNITS;

const NAMES = Object.keys(UNITS) as Unit[];
const TESTS = NAMES.map((unit) => ({ unit, test: new RegExp(`(?:${UNITS[unit].pattern})$`, 'iu') }));

export const UNIT = NAMES.map((unit) => UNITS[unit].pattern).join('|');

/** The unit that a match of UNIT names. */
export function unitOf(text: string | undefined): Unit | null {
  if (!text) return null;
  if (/^[x×]$/i.test(text)) return 'times';
  return TESTS.find(({ test }) => test.exec(text)?.index === 0)?.unit ?? null;
}

/** The fraction that turns an amount in one unit into another; null where none does. */
export function conversion(from: Unit, to: Unit): [times: number, over: number] | null {
  return UNITS[from].family === UNITS[to].family ? [UNITS[from].size, UNITS[to].size] : null;
}

export function isRate(unit: Unit | null): boolean {
  return unit !== null && UNITS[unit].family === 'share';
}

export function isPeriod(unit: Unit | null): boolean {
  return unit !== null && ['clock', 'work', 'calendar'].includes(UNITS[unit].family);
}

/** What a text offers to its bare numbers, as a table's heading does with "(₹ crore)" or "in per cent". */
export interface TableUnits {
  powers: number[];
  units: Unit[];
  currencies: string[];
}

const LONE_SCALE = new RegExp(`(?<![a-z])(${SCALE})|['’]000|\\(000\\)|\\b000s|[$£€](mm|[kmb])\\b`, 'giu');
const ANY_UNIT = new RegExp(`%|(?<![a-z])(?:${UNIT})`, 'giu');
const ANY_CURRENCY = new RegExp(`[$₹€£¥]|(?<![a-z])${CURRENCY}(?![a-z])`, 'giu');

/** The text's figures are left out: a scale that belongs to one of them is not the table's. */
export function tableUnitsOf(text: string, figures: readonly Span[]): TableUnits {
  const headings = blank(text, figures, ' ').replaceAll('_', ' ');
  const powers = matchesOf(headings, LONE_SCALE).map(([, word, letter]) => scaleOf(word ?? letter ?? 'thousand'));
  const units = [...new Set(headings.match(ANY_UNIT))].flatMap((word) => unitOf(word) ?? []);
  if (/\bpercentages?\b/i.test(headings)) units.push('percent');
  const currencies = [...new Set(text.replaceAll('_', ' ').match(ANY_CURRENCY))].flatMap(
    (sign) => currencyOf(sign) ?? [],
  );
  // A column of percentages often prints the sign on its first row alone.
  if (text.split('\n').some((line) => line.includes(' | ') && line.includes('%'))) units.push('percent');
  return { powers: [...new Set(powers)], units, currencies };
}
