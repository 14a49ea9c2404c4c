/** A date as far as it is written: "31 March" has no year, and "March 2025" no day. */
export interface WrittenDate {
  year: number | null;
  month: number;
  day: number | null;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH =
  '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! be| not| have)|june?|july?|aug(?:ust)?|' +
  'sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])';
const DAY = '(?:3[01]|[12]\\d|0?[1-9])(?: ?(?:st|nd|rd|th))?';
const YEAR = '(?:1[89]|2[01])\\d\\d';
const GAP = '(?:\\.?,?\\s{1,3}|[-,])';

/** Source text for a case-blind Unicode RegExp. */
export const DATE = `(?:${[
  `${YEAR}[-/]\\d\\d?[-/]\\d\\d?`,
  `\\d\\d?/\\d\\d?/${YEAR}`,
  `\\d\\d?-\\d\\d?-${YEAR}`,
  `\\d\\d?\\.\\d\\d?\\.${YEAR}`,
  `${DAY}(?:\\s{1,3}(?:day )?of)?(?:\\s{1,3}|-)${MONTH}(?:${GAP}${YEAR})?`,
  // An impossible day is matched too, so that it is refused rather than read as a number beside a month.
  `[3-9]\\d ${MONTH} ${YEAR}`,
  `${MONTH}${GAP}${DAY}(?: ?${GAP}${YEAR})?`,
  `${MONTH}(?: of)?(?:${GAP}| ?['’])${YEAR}`,
].join('|')})(?![\\d%]|[.,]\\d{3}|\\.\\d)`;

/** 5/4/27, 05-Apr-27 and 5 April '27. The calculator does not take these, since 5/4/27 is also a division. */
export const SHORT_YEAR_DATE = `${DAY}(?:/${DAY}/|-${MONTH}-| ${MONTH} ['’])\\d\\d(?![\\d%/]|[.,]\\d)`;

/** Each way to read a match of DATE: two for 01/02/2025, and none for 30 February. */
export function readDate(text: string): WrittenDate[] {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const month = MONTHS.findIndex((name) => text.toLowerCase().includes(name)) + 1;
  const year = numbers.find((number) => number > 999) ?? null;
  const [first = null, second = null] = numbers.filter((number) => number <= 999);
  if (month > 0) return [{ year, month, day: first }].filter(exists);
  if (first === null || second === null) return [];
  const monthFirst = { year, month: first, day: second };
  const dayFirst = { year, month: second, day: first };
  return (numbers[0] === year || first === second ? [monthFirst] : [dayFirst, monthFirst]).filter(exists);
}

const A_LEAP_YEAR = 2000;

function exists({ year, month, day }: WrittenDate): boolean {
  return new Date(Date.UTC(year ?? A_LEAP_YEAR, month - 1, day ?? 1)).getUTCMonth() === month - 1 && (day ?? 1) <= 31;
}
