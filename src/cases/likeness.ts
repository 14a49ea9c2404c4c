/** How many of each word's latest uses are looked at. It bounds the work, however long the record grows. */
export const USES_A_WORD = 100;
const WORDS_LOOKED_UP = 24;
const COMMON = new Set(
  'about and any are but can could does for from has have how its may not our please should that the their there this was what when which who will with would you'.split(
    ' ',
  ),
);

/** Figures are left out: the same question with other numbers is the closest of all. */
export function subjectWords(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{M}]{3,}/gu) ?? [];
  return new Set(words.filter((word) => !COMMON.has(word)));
}

/** The share of the two questions' words that they have in common, from 0 to 1. */
export function likeness(question: string, other: string): number {
  const [a, b] = [subjectWords(question), subjectWords(other)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

/** The numbers of the rows that share the most and the rarest words with a question, the newest first among equals. */
export function likeliest(question: string, latestWith: (word: string) => number[], limit: number): number[] {
  const scores = new Map<number, number>();
  for (const word of [...subjectWords(question)].slice(0, WORDS_LOOKED_UP)) {
    const rows = latestWith(word);
    const weight = Math.log(1 + USES_A_WORD / rows.length);
    for (const row of rows) scores.set(row, (scores.get(row) ?? 0) + weight);
  }
  return [...scores]
    .sort(([rowA, a], [rowB, b]) => b - a || rowB - rowA)
    .slice(0, limit)
    .map(([row]) => row);
}
