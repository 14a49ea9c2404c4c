// A PDF draws Arabic and Hebrew from left to right, as it does everything else.
const LETTERS = '\\u0590-\\u065f\\u066d-\\u06ef\\u06fa-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc';
const RIGHT_TO_LEFT = new RegExp(`[${LETTERS}]`, 'g');
const STRETCH = new RegExp(`[${LETTERS}](?:[^a-z]*[${LETTERS}])?`, 'gi');
/** Latin words and numbers keep their own direction. */
const LEFT_TO_RIGHT = new RegExp(`[a-z](?:[^${LETTERS}]*[a-z])?|%?\\p{Nd}(?:[\\p{Nd}.,:/٫٬-]*\\p{Nd})?%?`, 'giu');

function runsBackwards(text: string): boolean {
  const backwards = text.match(RIGHT_TO_LEFT)?.length ?? 0;
  return backwards > 0 && backwards > (text.match(/[a-z]/gi)?.length ?? 0);
}

function reversed(text: string): string {
  return [...text].reverse().join('');
}

/** One fragment's text, from its letters as they stand on the page. */
export function inLogicalOrder(letters: string[]): string {
  const text = letters.join('');
  if (text.search(RIGHT_TO_LEFT) === -1) return text;
  // A ligature's own letters are in order already.
  const drawn = letters.map((letter) => (runsBackwards(letter) ? reversed(letter) : letter)).join('');
  const turn = (stretch: string): string => reversed(stretch).replace(LEFT_TO_RIGHT, reversed);
  return runsBackwards(text) ? turn(drawn) : drawn.replace(STRETCH, turn);
}

/** The fragments of a line, or the cells of a row. */
export function inReadingOrder(leftToRight: string[]): string[] {
  return runsBackwards(leftToRight.join('')) ? leftToRight.toReversed() : leftToRight;
}
