import { wordsOf } from '../draft/spans.js';

const COMMON = new Set(
  (
    'about above according after also and any are because been before being below between both but can could does ' +
    'document documents each every for from had has have here into its least may more most must need needs not only ' +
    'other our over page per said same says shall should states such than that the their them then there these they ' +
    'this those under until upon was were what when where which while who will with within would yes you your'
  ).split(' '),
);
const STEM_LENGTH = 5;

/** A claim with fewer subject words than this is too short to judge by its words. */
export const FEWEST_STEMS = 4;
/** A claim follows a text that holds this share of its subject words. */
export const FOLLOWS = 0.7;
/** Chance shares fewer of a long claim's words, so less will do. */
const LOOSELY_FOLLOWS = 0.55;
const LONG_CLAIM = 7;
const CLEAR_LEAD = 0.3;

interface Worded {
  stems(): ReadonlySet<string>;
}

/** The words that carry a text's subject, cut short so that "report" meets "reporting". */
export function stemsOf(text: string): Set<string> {
  const words = [...new Set(wordsOf(text))].filter((word) => word.length > 2 && !COMMON.has(word) && !/^\d/.test(word));
  return new Set(words.map((word) => word.replace(/s$/, '').slice(0, STEM_LENGTH)));
}

/** Each three words in a row. */
export function runsOf(text: string): Set<string> {
  const words = wordsOf(text);
  return new Set(words.slice(2).map((word, index) => `${words[index]} ${words[index + 1]} ${word}`));
}

/** The share of `wanted` that is found in any of `others`. */
export function coverage(wanted: ReadonlySet<string>, others: readonly ReadonlySet<string>[]): number {
  const found = [...wanted].filter((item) => others.some((other) => other.has(item)));
  return wanted.size === 0 ? 0 : found.length / wanted.size;
}

/** The share of a claim's subject words that these texts hold between them. */
export function supportOf(stems: ReadonlySet<string>, texts: readonly Worded[]): number {
  return coverage(
    stems,
    texts.map((text) => text.stems()),
  );
}

/** Those of `others` that a claim follows, and clearly more than it follows what it cites. */
export function followsBetter<Text extends Worded>(
  stems: ReadonlySet<string>,
  cited: readonly Text[],
  others: readonly Text[],
): Text[] {
  const least = Math.max(stems.size < LONG_CLAIM ? FOLLOWS : LOOSELY_FOLLOWS, supportOf(stems, cited) + CLEAR_LEAD);
  return stems.size < FEWEST_STEMS || least > 1 ? [] : others.filter((other) => supportOf(stems, [other]) >= least);
}
