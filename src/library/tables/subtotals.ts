import type { Row } from './sheet.js';

const LONGEST_GROUP = 40;
/** Matching digits that rule out chance, for a row among the rest. */
export const SURE_INSIDE = 6;

/**
 * Rows that each add up the few below or above them. Round figures do so by chance, so they count only if the rest then
 * make the sheet's own total, or if with no total they account for every row.
 */
export function findSubtotals(entries: { row: Row; values: number[] }[], total: number[] | null): Row[] {
  const column = (total ?? entries[0]?.values ?? []).findIndex(Boolean);
  const amountOf = ({ values }: { values: number[] }): number => values[column] || 0;
  const isClose = (a: number, b: number): boolean => b !== 0 && Math.abs(a - b) <= 1e-9 * Math.abs(b);
  for (const list of [entries.toReversed(), entries]) {
    const found: typeof entries = [];
    let [run, covered] = [[] as number[], 0];
    for (const entry of list) {
      // The sums of the last two rows, the last three, and so on.
      const length = run.findIndex((sum, index) => index > 0 && isClose(sum, amountOf(entry))) + 1;
      if (length > 0) [run, covered] = [[], covered + length + 1];
      else run = [0, ...run.slice(0, LONGEST_GROUP)].map((sum) => sum + amountOf(entry));
      if (length > 0) found.push(entry);
    }
    const rest = entries.reduce((sum, entry) => sum + (found.includes(entry) ? 0 : amountOf(entry)), 0);
    const isWhole = covered === entries.length && found.length > 1 && digitsIn(found.map(amountOf)) >= SURE_INSIDE;
    if (total ? isClose(rest, total[column] ?? 0) : isWhole) return found.map(({ row }) => row);
  }
  return [];
}

/** The significant digits of the different figures among these. */
export function digitsIn(values: number[]): number {
  const digits = values.map((value) => String(value).replace(/\D/g, ''));
  return [...new Set(digits.map((each) => each.replace(/^0+|0+$/g, '')))].join('').length;
}
