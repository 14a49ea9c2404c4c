import Sqlite, { type Statement } from 'better-sqlite3';

/** A word's stem, as a 32-bit hash: the form that both indexes store. */
export type Term = number;

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be been before being both but by can could did do does doing during
  each either for from had has have having he her here him his how i if in into is it its just may me might must my no
  nor not of on only or other our ours out over s shall she should so some such t than that the their them then there
  these they this those through to under until up upon us very was we were what when where whether which while who whom
  whose why will with within would you your`.split(/\s+/),
);

export const FOOTNOTE_MARK = /\[\^[^\]]{0,20}\]/g;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
/** A rule number or an amount, a short form such as R&D, or a run of letters and digits. */
const WORD = /\d+(?:[.,]\d+)+|(?<![\p{L}\p{N}])\p{L}{1,2}&\p{L}{1,2}(?![\p{L}\p{N}])|[\p{L}\p{M}\p{N}]+/gu;
const NUMERALS: Record<string, string> = { i: '1', ii: '2', iii: '3', iv: '4' };
const MAX_CACHED = 200_000;

/** Words in their own case, with the common differences of typing evened out. */
export function wordsOf(text: string): string[] {
  const even = text
    .replace(/\p{Cf}/gu, '')
    .replace(FOOTNOTE_MARK, ' ')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/\b(co|re|pre|sub|non|e)-(?=[a-z]{3})/gi, '$1')
    .replace(/\b(tier|pillar|basel|level|stage)[ -]+(iv|i{1,3})\b/gi, (_, word, numeral) => {
      return `${word} ${NUMERALS[numeral.toLowerCase()]}`;
    })
    .replace(/\b(fy|tier)(?=\d)/gi, '$1 ')
    .replace(UNSPACED, pairsOf);
  return even.match(WORD) ?? [];
}

/** Scripts written without spaces are indexed by overlapping pairs of characters. */
function pairsOf(run: string): string {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`);
  return ` ${pairs.join(' ') || run} `;
}

const cache = new Map<string, Term | null>();

/** Null for a word too common to search by. */
export function termOf(word: string): Term | null {
  let term = cache.get(word);
  if (term === undefined) {
    const lower = word.toLowerCase();
    // "US" and "IT" are not "us" and "it".
    term = STOP_WORDS.has(lower) && word !== 'US' && word !== 'IT' ? null : hash(stem(lower));
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(word, term);
  }
  return term;
}

export function termsOf(text: string): Term[] {
  return wordsOf(text)
    .map(termOf)
    .filter((term) => term !== null);
}

let porter: Statement<[string], string> | undefined;

/** Porter's stemmer, which SQLite carries, after British spellings are made American. */
function stem(word: string): string {
  if (!/^[a-z]{3,20}$/.test(word)) return word.replaceAll(',', '');
  porter ??= new Sqlite(':memory:')
    .exec('CREATE VIRTUAL TABLE stems USING fts3tokenize(porter)')
    .prepare<[string], string>('SELECT token FROM stems WHERE input = ?')
    .pluck();
  const american = word
    .replace(/(?<=...[iy])s(?=(e|es|ed|ing|ations?)$)/, 'z')
    .replace(/(?<=...)ence(?=s?$)/, (ending) => (/^(lic|off|def)ence/.test(word) ? 'ense' : ending))
    .replace(/(?<=...)our(?=s?$)/, 'or');
  return porter.get(american) ?? american;
}

/** Figures are searchable, but do not count toward a passage's length: a table would seem long-winded. */
export function isFigure(term: Term): boolean {
  return (term & 1) === 1;
}

/** FNV-1a, with the lowest bit set for a figure. */
function hash(text: string): Term {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return ((value & ~1) | Number(/^[\d.]+$/.test(text))) >>> 0;
}
