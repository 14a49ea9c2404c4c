// A spreadsheet's number format can hold a currency, a percentage, a scale or a date that the stored number lacks.
// Its rounding is ignored: 8.25% shown as 8.3% is still 8.25%.
import { Exact } from '../../../domain/numbers.js';

/** All that Excel itself shows: the digits beyond are binary noise, as in 0.30000000000000004. */
const SIGNIFICANT_DIGITS = 15;
const DAY_MILLISECONDS = 86_400_000;
const EPOCH = Date.UTC(1899, 11, 30);
const LITERAL = /"([^"]*)"|\\(.)|\[\$([^\]-]*)(?:-(\w+))?[^\]]*\]|\[[^\]]*\]|[_*].|(\p{Sc})/gu;
const CURRENCY_CODES = new Set(Intl.supportedValuesOf('currency'));
const SIGN = /^(?:[A-Z]{0,2}\p{Sc}|Rs\.?|kr\.?|zł|Kč|Ft|lei|RM|Rp)$/u;
/** Other countries' dollars, by the last digits of the locale that Excel writes beside the sign. */
const DOLLARS: Record<string, string> = {
  C09: 'AUD',
  '1009': 'CAD',
  C0C: 'CAD',
  '1409': 'NZD',
  '1004': 'SGD',
  '4809': 'SGD',
};

export interface NumberFormat {
  kind: 'number' | 'percent' | 'date' | 'duration';
  currency: string;
  /** Any other words beside the number, such as "bps" or "m". */
  label: string;
  /** The number shows divided by ten to this power. */
  power: number;
  /** Digits to which a code such as 00123 is padded. */
  padding: number;
}

export function isCurrency(text: string): boolean {
  return SIGN.test(text) || CURRENCY_CODES.has(text);
}

export function parseFormat(code: string): NumberFormat {
  const literals: string[] = [];
  const [first = ''] = code.match(/(?:"[^"]*"|\\.|[^;])+/) ?? [];
  const pattern = first.replace(LITERAL, (whole, quoted, escaped, tagged, locale, sign) => {
    if (escaped === '.' || quoted === '.') return '·';
    const dollar = tagged === '$' ? DOLLARS[locale?.toUpperCase().replace(/^0+/, '')] : undefined;
    literals.push(tagged || sign ? ` ${dollar ?? tagged ?? sign} ` : (quoted ?? escaped ?? ''));
    return /^\[(?:h+|m+|s+)\]$/i.test(whole) ? '⏱' : '';
  });
  const parts = literals
    .join('')
    .split(/[\s()+,-]+/)
    .filter(Boolean);
  const currency = parts.find(isCurrency) ?? '';
  const label = parts.filter((part) => part !== currency).join(' ');
  const isDate =
    !/[#?]|0\.0.*[a-z]|general/i.test(pattern) && /[dmyhs]/i.test(pattern) && !/^[0., ]+[a-z]+$/i.test(pattern);
  const kind = pattern.includes('⏱') ? 'duration' : isDate ? 'date' : pattern.includes('%') ? 'percent' : 'number';
  const commas = /[0#?](,+)(?:\.[0#?]+)?[^0#?]*$/.exec(pattern)?.[1]?.length ?? 0;
  // A full stop that is only printed, as in 0\.00, for lakhs, moves the point as well.
  const shifted = /·([0#]+),/.exec(pattern)?.[1]?.length ?? 0;
  const bare = kind === 'number' ? (/(?<=[0#,] ?)[a-z]+$/i.exec(pattern)?.[0] ?? '') : '';
  const padding = /^0{2,}$/.test(first) ? first.length : 0;
  return { kind, currency, label: label || bare, power: 3 * commas + shifted, padding };
}

/**
 * A number that is scaled with no word beside it is given as it shows, since the heading then names the scale.
 * One with its own "m" or "k" is given in full.
 */
export function formatNumber(value: number, format: NumberFormat, epochDays = 0): string {
  const { kind, currency, label, power, padding } = format;
  if (kind === 'date') return dateOf(value, epochDays) ?? String(value);
  if (kind === 'duration') return durationOf(value);
  if (kind === 'percent') return `${digitsOf(value, 2)}%`;
  const digits = digitsOf(value, label ? 0 : -power);
  if (label === '%') return `${digits}%`;
  if (!currency) return value >= 0 ? digits.padStart(padding, '0') : digits;
  return digits.replace(/^-?/, (sign) => sign + currency + (/\p{Sc}$/u.test(currency) ? '' : ' '));
}

/** For a chart, where no note can say what the format does. */
export function shownNumber(value: number, code: string): string {
  const format = parseFormat(code);
  const label = format.power === 0 && format.kind === 'number' && format.label !== '%' ? format.label : '';
  return `${formatNumber(value, { ...format, power: 0 })} ${label}`.trim();
}

function digitsOf(value: number, power: number): string {
  const text = String(value);
  if (power === 0 && (Number.isSafeInteger(value) || (text.length <= SIGNIFICANT_DIGITS && !text.includes('e')))) {
    return text;
  }
  return new Exact(value).toSignificantDigits(SIGNIFICANT_DIGITS).times(`1e${power}`).toFixed();
}

function dateOf(days: number, epochDays: number): string | undefined {
  const date = new Date(EPOCH + Math.round(((days + epochDays) * DAY_MILLISECONDS) / 1000) * 1000);
  const [day, time] = date.toJSON()?.slice(0, 19).split('T') ?? [];
  if (!day || days < 1) return time;
  return time === '00:00:00' ? day : `${day} ${time}`;
}

function durationOf(days: number): string {
  const seconds = Math.round(Math.abs(days) * 86_400);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return (days < 0 ? '-' : '') + parts.map((part) => String(part).padStart(2, '0')).join(':');
}
