const COMMON = new Set(
  (
    'about above according after also and any are because been before being below between both but can could does ' +
    'document documents each every for from had has have here into its least may more most must need needs not only ' +
    'other our over page per said same says shall should states such than that the their them then there these they ' +
    'this those under until upon was were what when where which while who will with within would yes you your'
  ).split(' '),
);
const STEM_LENGTH = 5;

/** Marks a sentence that lays down a rule. */
export const RULE_WORD =
  /\b(?:minimum|maximum|limit|cap|ceiling|floor|threshold|allowance|entitlement|deadline|require\w*|must|shall)\b/i;

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}]+|\d+(?:[.,]\d+)*/gu) ?? [];
}

/** The words that carry a text's subject, cut short so that "report" meets "reporting". */
export function stemsOf(text: string): Set<string> {
  const words = wordsOf(text).filter((word) => word.length > 2 && !COMMON.has(word) && !/^\d/.test(word));
  return new Set(words.map((word) => word.replace(/s$/, '').slice(0, STEM_LENGTH)));
}

/** The share of `stems` that is found in any of `others`. */
export function coverage(stems: ReadonlySet<string>, others: readonly ReadonlySet<string>[]): number {
  const found = [...stems].filter((stem) => others.some((other) => other.has(stem)));
  return stems.size === 0 ? 0 : found.length / stems.size;
}

/** Computes a value at first use, and keeps it. */
export function lazy<T extends object>(make: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= make();
    return value;
  };
}
