type Kind = 'CARD' | 'AADHAAR' | 'PAN' | 'ACCOUNT';
type Replace = (found: string, kind: Kind) => string;

interface Rule {
  kind: Kind;
  pattern: RegExp;
  test?: (digits: string) => boolean;
}

/** Digits that are neither the decimals of a number nor an amount of money. */
const figure = (digits: string): RegExp =>
  new RegExp(String.raw`(?<!\d|\d\.|(?:[₹$£€]|\b(?:Rs\.?|INR|USD)) ?)${digits}(?!\d|\.\d)`, 'gi');

/** Digits, grouped in any way, that follow a label such as "a/c no." */
const labelled = (label: string, digits: string): RegExp =>
  new RegExp(
    String.raw`(?=\d)(?<=(?:\b|\\[nrt])(?:${label})\b(?:[\s.:#*_"=-]|\\[nrt"]|no|number|num|is|id){0,12})${digits}(?!\d|[.,]\d)`,
    'gi',
  );

/** Text may be sent as JSON, where a line break is written \n. Each rule allows for that. */
const GAP = String.raw`(?:[\s\u2010-\u2013-]|\\[nt])`;

/** A checksum tells a grouped identifier from a row of figures. After a label, a mistyped one is masked too. */
const RULES: readonly Rule[] = [
  { kind: 'PAN', pattern: /(?<=^|[^a-z]|\\[nrt])[a-z]{5}\d{4}[a-z](?![a-z]{2})/gi },
  {
    kind: 'ACCOUNT',
    pattern: /(?<=\b|\\[nrt])[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/g,
    test: (digits) => digits.length >= 10,
  },
  { kind: 'CARD', pattern: labelled('card', String.raw`\d(?:${GAP}?\d){12,18}`) },
  { kind: 'AADHAAR', pattern: labelled('aadhaa?r|uid', String.raw`\d(?:${GAP}?\d){11,15}`) },
  { kind: 'ACCOUNT', pattern: labelled('account|acct|acc|a/c', String.raw`\d(?:${GAP}?\d){5,19}`) },
  { kind: 'CARD', pattern: figure(String.raw`\d{4}(?:${GAP}\d{4}){3}${GAP}\d{3}`), test: passesLuhn },
  {
    kind: 'CARD',
    pattern: figure(String.raw`(?:\d{4}(?:${GAP}\d{4}){3}|\d{4}${GAP}\d{6}${GAP}\d{4,5}|\d{13,19})`),
    test: passesLuhn,
  },
  { kind: 'AADHAAR', pattern: figure(String.raw`[2-9]\d{3}(?:${GAP}?\d{4}){2}`), test: isAadhaar },
  { kind: 'ACCOUNT', pattern: figure(String.raw`\d{9,19}`) },
];

/** Replaces each account, card, PAN and Aadhaar number in the text. */
export function replaceIdentifiers(text: string, replace: Replace): string {
  let result = text;
  for (const rule of RULES) result = apply(rule, result, replace);
  return result;
}

function apply({ kind, pattern, test = () => true }: Rule, text: string, replace: Replace): string {
  let result = '';
  let done = 0;
  for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
    if (test(match[0].replace(/\D/g, ''))) {
      result += text.slice(done, match.index) + replace(match[0], kind);
      done = pattern.lastIndex;
    } else {
      // The real number may start inside this match, as when a year comes just before a card.
      pattern.lastIndex = match.index + 1;
    }
  }
  return result + text.slice(done);
}

function passesLuhn(digits: string): boolean {
  const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (place % 2 === 0 ? 1 : 2));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/** Three years in a row pass the check one time in ten. */
function isAadhaar(digits: string): boolean {
  return passesVerhoeff(digits) && !/^(?:20\d\d){3}$/.test(digits);
}

/** Verhoeff's check permutes each digit once for each place from the right, and multiplies in the dihedral group D5. */
function passesVerhoeff(digits: string): boolean {
  const permute = (digit: number, times: number): number =>
    times === 0 ? digit : permute(Number('1576283094'[digit]), times - 1);
  const multiply = (a: number, b: number): number => ((a < 5 ? a + b : a - b + 10) % 5) + (a < 5 === b < 5 ? 0 : 5);
  return [...digits].reverse().reduce((check, digit, place) => multiply(check, permute(Number(digit), place)), 0) === 0;
}
