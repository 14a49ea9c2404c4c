/** The first that fits is taken, so a mark that changes a figure's meaning stays with the figure. */
const TERM = new RegExp(
  [
    // (500) is a loss in an account.
    '\\(\\p{Sc}?\\d[\\d.,]*%?\\)',
    // 1.5, 10:30, 1,350 and .5, but not the full stop of "Rs.500".
    '(?:(?<![\\p{L}\\p{M}.])\\.)?\\d+(?:[.,:;_]\\d+)*',
    // "No, approval is needed" is not "No approval is needed".
    'not?,',
    // BBB- is not BBB.
    '[\\p{L}\\p{M}]+(?:-(?![\\p{L}\\d-]))?',
    // A minus sign, a range or a product.
    '(?<![\\p{L}\\p{M}])-(?= ?(?:\\p{Sc}|rs|inr|usd)?\\.? ?\\d)',
    '(?<=[\\d)%] ?)\\*+(?= ?[\\d(])',
    '!=',
    '[^\\s.,;:!?"“”„«»()[\\]{}…।॥¿¡？。、，！*_`-]',
  ].join('|'),
  'gu',
);

const GROUPED_DIGITS = /^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$/;

/** A word, figure or sign of a question, with its place in the question. */
export interface Term {
  key: string;
  start: number;
  end: number;
}

/** All that a question says, less its case, its spacing and the punctuation that carries no meaning. */
export function termsOf(question: string): Term[] {
  const places: number[] = [];
  let folded = '';
  // Letter by letter, since folding changes the length and each term must be found again in the question.
  for (const { 0: letter, index } of question.matchAll(/\P{M}\p{M}*/gsu)) {
    const plain = fold(letter);
    folded += plain;
    places.push(...Array<number>(plain.length).fill(index));
  }
  return Array.from(folded.matchAll(TERM), ({ 0: term, index }) => ({
    key: GROUPED_DIGITS.test(term) ? term.replaceAll(',', '') : term,
    start: places[index] ?? 0,
    end: places[index + term.length] ?? question.length,
  }));
}

/** Two questions with the same key are the same question. It is empty for one that is all punctuation. */
export function questionKey(question: string): string {
  return termsOf(question)
    .map(({ key }) => key)
    .join(' ');
}

function fold(letter: string): string {
  if (/^[\p{Cf}'‘’ʼ]$/u.test(letter)) return '';
  if (/^[\p{Pd}−]$/u.test(letter)) return '-';
  return /^\s$/.test(letter) ? ' ' : letter.normalize('NFC').toLowerCase();
}
