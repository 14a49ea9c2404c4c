/** A text reduced to what a quotation must keep: no case, spacing, hyphens or punctuation. */
export interface NormalisedText {
  run: string;
  /** The offsets in `run` where a word starts or ends. */
  edges: Set<number>;
}

/** In scripts written with no spaces, a quotation may start at any letter. */
const UNSPACED_LETTER = '[\\p{sc=Han}\\p{sc=Thai}\\p{sc=Hiragana}\\p{sc=Katakana}]';
/** Numbers keep their points, so that 1.5 is not 15; signs that change a meaning count as words. */
const WORD = new RegExp(`${UNSPACED_LETTER}|[\\p{L}\\p{M}]+|\\d+(?:[.,]\\d+)*|[%<>≤≥\\p{Sc}]`, 'gu');
const MOST_TRIES = 200;

export function normalise(text: string): NormalisedText {
  const edges = new Set([0]);
  let run = '';
  for (const word of text.normalize('NFKC').toLowerCase().match(WORD) ?? []) {
    run += word.replaceAll(',', '');
    edges.add(run.length);
  }
  return { run, edges };
}

/** Where whole words spell `run`, at or after `from`; -1 if nowhere. "secured" is not found in "unsecured". */
export function findRun({ run: text, edges }: NormalisedText, run: string, from = 0): number {
  let at = text.indexOf(run, from);
  for (let tries = 0; at >= 0 && tries < MOST_TRIES; tries++) {
    if (edges.has(at) && edges.has(at + run.length)) return at;
    at = text.indexOf(run, at + 1);
  }
  return -1;
}
