/**
 * The phrases of a rule. A phrase is whole words in order, in any case and with any punctuation between them:
 * `a|b` is either word, `word*` is any word that begins so, `...` is up to GAP other words, and `^` opens a sentence.
 * Matching takes time in proportion to the text, whatever the phrase.
 */
export type Phrase = readonly Part[];
type Part = 'start' | 'gap' | { whole: ReadonlySet<string>; stems: readonly string[] };

const GAP = 6;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/** Text as it looks, so that invisible marks, accents and styled letters hide nothing. */
export function plain(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/\p{Cf}|[\u0300-\u036f]/gu, '')
    .replace(/[‘’ʼ]/g, "'")
    .toLowerCase();
}

/** Apostrophes are dropped, since people type "don't" and "dont" alike. */
export function wordsOf(text: string): string[] {
  return plain(text).replaceAll("'", '').match(WORD) ?? [];
}

/** Throws an Error that says what is wrong with it. */
export function parsePhrase(phrase: string): Phrase {
  if (/[\\[\]{}()]|\.[*+]/.test(phrase)) throw new Error('this is a regular expression: put it under "pattern"');
  const pieces = plain(phrase)
    .replaceAll('...', ' ... ')
    .replace(/^\s*\^/, '^ ')
    .replace(/ ?\| ?/g, '|')
    .split(/\s+/);
  const parts = pieces.flatMap(partsOf);
  if (parts.every((part) => typeof part === 'string')) throw new Error('a phrase needs at least one word');
  return parts;
}

function partsOf(piece: string): Part[] {
  if (piece === '^') return ['start'];
  if (piece === '...') return ['gap'];
  if (/\*[\p{L}\p{N}]|^\*/u.test(piece))
    throw new Error('a * goes at the end of a word, and ... stands for other words');
  if (piece.includes('|')) return [anyOf(piece.split('|'))];
  const words = wordsOf(piece);
  return words.map((word, index) => anyOf([index === words.length - 1 && piece.endsWith('*') ? `${word}*` : word]));
}

function anyOf(choices: readonly string[]): Part {
  const whole = new Set<string>();
  const stems: string[] = [];
  for (const choice of choices) {
    const [word, ...more] = wordsOf(choice);
    if (word === undefined || more.length > 0) throw new Error('each side of a | must be one word');
    if (choice.endsWith('*')) stems.push(word);
    else whole.add(word);
  }
  return { whole, stems };
}

export function hasPhrase(phrase: Phrase, words: readonly string[]): boolean {
  // Every place that the parts so far can reach is carried along at once, so nothing is tried twice.
  let reached: Iterable<number> = words.keys();
  for (const part of phrase) {
    const next = new Set<number>();
    for (const place of reached) for (const end of endsOf(part, words, place)) next.add(end);
    if (next.size === 0) return false;
    reached = next;
  }
  return true;
}

function endsOf(part: Part, words: readonly string[], place: number): number[] {
  if (part === 'start') return place === 0 ? [0] : [];
  if (part === 'gap') return Array.from({ length: Math.min(GAP, words.length - place) + 1 }, (_, n) => place + n);
  const word = words[place];
  const fits = word !== undefined && (part.whole.has(word) || part.stems.some((stem) => word.startsWith(stem)));
  return fits ? [place + 1] : [];
}
