import { CURRENCY, SCALE, SCALE_LETTER } from '../../domain/number-units.js';

/** A number that the asker gave. */
export interface Amount {
  /** As written, with any currency, scale or per cent sign. */
  text: string;
  start: number;
  percent: boolean;
  scaled: boolean;
  /** The words of its own clause, which say what it is an amount of. */
  label: string;
}

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t?ember|ober)?';

/** Numbers that name something rather than measure it. */
const NAMES = new RegExp(
  [
    String.raw`\b(?:tier|basel|pillar|level|section|para(?:graph)?|rule|cet|fy)[ -]?\d+(?:\.\d+)*\b(?!,\d)`,
    String.raw`\b(?:\d{1,2} )?${MONTH} (?:\d{1,2}, )?(?:19|20)\d\d\b`,
    String.raw`\b(?:in|for|during|since) (?:19|20)\d\d\b(?![,.]\d)`,
  ].join('|'),
  'gi',
);

/** A whole number, never the start of one, with any currency and scale. */
export const NUMBER = String.raw`(?:(?:${CURRENCY}) ?)?(?:\d+(?:[.,]\d+)*|\.\d+)(?![.,]?\d)(?: ?(?:${SCALE})|${SCALE_LETTER})?`;
const AMOUNT = new RegExp(
  String.raw`(?<![\p{L}\d_.])(?:(?<=^|\s)[-−])?${NUMBER}(?<percent> ?(?:%|per ?cent\b))?(?![\p{L}\d_])`,
  'giu',
);
const CLAUSE_BREAK = /[,;?]|\.(?:\s|$)|\b(?:and|against|with|over|versus|vs|but|while|on|to|out of)\b/i;

export function amountsIn(text: string): Amount[] {
  const measured = text.replace(NAMES, (name) => '_'.repeat(name.length));
  const found = [...measured.matchAll(AMOUNT)];
  const ends = found.map((match) => match.index + match[0].length);
  return found.map((match, index) => {
    const before = text.slice(ends[index - 1] ?? 0, match.index).split(CLAUSE_BREAK);
    const after = text.slice(ends[index], found[index + 1]?.index).split(CLAUSE_BREAK);
    // With no break between two amounts, as in "capital 900 RWA 8000", the words lead into the second.
    const following = after.length > 1 || index === found.length - 1 ? after[0] : '';
    return {
      text: match[0],
      start: match.index,
      percent: match.groups?.percent !== undefined,
      scaled: /\d ?\p{L}/u.test(match[0]),
      label: `${before.at(-1)} ${following}`,
    };
  });
}
