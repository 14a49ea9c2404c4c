// The words and signs that stand beside a number. Each pattern is source text for a case-blind Unicode RegExp.

const POWERS: Record<string, number> = {
  hundred: 2,
  thousand: 3,
  k: 3,
  lakh: 5,
  lac: 5,
  l: 5,
  million: 6,
  mn: 6,
  mln: 6,
  mm: 6,
  m: 6,
  crore: 7,
  cr: 7,
  billion: 9,
  bn: 9,
  b: 9,
  trillion: 12,
  tn: 12,
  trn: 12,
};

const SCALE_WORD = '(?:hundred|thousand|lakh|lac|million|crore|billion|trillion)s?|mn|mln|crs?|bn|tn|trn';

/** One scale word, or two that multiply, as in "lakh crore". */
export const SCALE = `(?:${SCALE_WORD})(?:\\s{1,3}(?:crores?|millions?))?(?![a-z])`;

/** These mean a scale only where an amount is expected: 3M is also a company. */
export const SCALE_LETTER = '(?:mm|[klmb])(?![a-z\\d])';

/** The power of ten that a match of SCALE or SCALE_LETTER stands for. */
export function scaleOf(words: string | undefined): number {
  if (!words) return 0;
  const powers = words.toLowerCase().split(/\s+/);
  return powers.reduce((sum, word) => sum + (POWERS[word.replace(/s$/, '')] ?? 0), 0);
}

const CURRENCIES: [code: string, pattern: string][] = [
  ['INR', '₹|₨|inr|rs\\.?|(?:indian )?rupees?'],
  ['USD', 'us ?\\$|\\$|usd|(?:us |u\\.s\\. )?dollars?'],
  ['EUR', '€|eur|euros?'],
  ['GBP', '£|gbp|pounds? sterling|pounds'],
  ['JPY', '¥|jpy|yen'],
  ['AED', 'aed|dirhams?'],
  ...['CHF', 'SGD', 'HKD', 'AUD', 'CAD', 'CNY'].map((code): [string, string] => [code, code]),
];

export const CURRENCY = `(?:${CURRENCIES.map(([, pattern]) => pattern).join('|')})`;

const CURRENCY_TESTS = CURRENCIES.map(([code, pattern]) => ({ code, test: new RegExp(`^(?:${pattern})$`, 'iu') }));

/** The ISO code for a match of CURRENCY. Every dollar sign counts as USD. */
export function currencyOf(sign: string | undefined): string | null {
  if (!sign) return null;
  return CURRENCY_TESTS.find(({ test }) => test.test(sign))?.code ?? null;
}

export const PERCENT = '%|％|(?:per[\\s-]{0,3}cent(?:um)?|pct)(?![a-z])';
export const BASIS_POINTS = '(?:basis[\\s-]{1,3}points?|bps?)(?![a-z])';
