const COMMON = new Set(
  `a about after all also am an and any anyone anything are as at be been before being but by can could did do does
  doing for from get gets give got had has have he her here him his how i if in into is it its just know let like me
  many may might much must my need needs no not now of on one or our out over own per please re s say says shall she
  should show so some still t tell than that the their them then there these they this those to under up upon us ve
  was we were what whats when where whether which while who whom whose why will with would you your m d ll`.split(
    /\s+/,
  ),
);

/** Everyday words, and the one that documents use for them. */
const SAME = new Map(
  Object.entries({
    responsible: 'accountable accountability liable liability',
    employee: 'staff',
    keep: 'kept retain retained retention maintain maintained',
    allowed: 'permitted',
    mandatory: 'compulsory',
    customer: 'client clients',
    maximum: 'max',
    minimum: 'min',
    pay: 'paid',
  }).flatMap(([formal, words]) => words.split(' ').map((word) => [word, formal] as const)),
);

const KIND = /\b(tier|class|level|category|pillar|stage|grade)[ -]?(\d|i{1,3}|[a-d])(?: to (\d))?\b/g;

/** The words that carry a text's meaning, each cut to its stem. */
export function terms(text: string): string[] {
  const words = joined(text.toLowerCase()).match(/\d+(?:[.,]\d+)*|[\p{L}\p{M}]+(?:#\w+)?/gu) ?? [];
  return words.filter((word) => !COMMON.has(word)).map((word) => stem(SAME.get(word) ?? word));
}

/** "Co-operative" is one word. "Tier 2" is one thing, the same as Tier II, and "Tier 2 to 4" is three. */
function joined(text: string): string {
  return text.replace(/\b(co|re|non|sub|pre)-/g, '$1').replace(KIND, (_, kind, mark: string, last?: string) => {
    const first = mark.startsWith('i') ? String(mark.length) : mark;
    const further = [...'123456789'].filter((digit) => digit > first && digit <= (last ?? ''));
    return [first, ...further].map((each) => `${kind}#${each}`).join(' ');
  });
}

/** Crude, but both sides of a match are cut alike: "approves", "approved" and "approval" meet. */
function stem(word: string): string {
  if (/^\d/.test(word)) return word.replaceAll(',', '').replace(/\.0+$|(?<=\.\d+)0+$/, '');
  const singular = word.replace(/(?<=..)ies$/, 'y').replace(/(?<=.[^su])s$/, '');
  const root = singular.replace(/(?<=.{4})(?:ibility|ible|ation|ment|ing|ion|ed|al|ly)$/, '');
  return root
    .replace(/(?<=.{3})e$/, '')
    .replace(/(?<=..)(\p{L})\1$/u, '$1')
    .replace(/(?<=...)iz$/, 'is');
}

/** The words of `spelt` that an acronym in `text` stands for: "UCBs" says "urban co-operative bank". */
export function abbreviatedIn(text: string, spelt: string): { acronym: string; words: string }[] {
  const words = spelt.match(/\p{L}[\p{L}-]*/gu) ?? [];
  const initials = words.map((word) => word.charAt(0).toUpperCase().charAt(0)).join('');
  return (text.match(/\b[A-Z]{3,6}(?=s?\b)/g) ?? []).flatMap((acronym) => {
    const start = initials.indexOf(acronym);
    return start < 0 ? [] : [{ acronym, words: words.slice(start, start + acronym.length).join(' ') }];
  });
}

/** How many different words of `wanted` the text has. */
export function overlap(wanted: readonly string[], text: string): number {
  const present = new Set(terms(text));
  return new Set(wanted.filter((term) => present.has(term))).size;
}

/** The items that score highest, if any scores above zero. */
export function best<T>(items: readonly T[], score: (item: T) => number): T[] {
  const scores = items.map(score);
  const top = Math.max(...scores);
  return top > 0 ? items.filter((_, index) => scores[index] === top) : [];
}
