import type { ReadPage } from '../read/reading.js';

/** A contents page lists at least this many entries. */
const MIN_ENTRIES = 6;
const ENTRY = /\p{L}.* \| (\d{1,4})$/u;
const CONTENTS_HEADING = /^\W*((table of )?contents|index)\b/im;

/**
 * The numbers of the contents pages. They name every subject and answer nothing, so their entries are not indexed.
 * One is headed as such or follows another, and its lines end in rising page numbers.
 */
export function contentsPages(pages: readonly ReadPage[]): Set<number> {
  const found = new Set<number>();
  for (const [index, { text }] of pages.entries()) {
    if (!found.has(index) && !CONTENTS_HEADING.test(text)) continue;
    const lines = text.split('\n').filter((line) => line.trim() !== '');
    const targets = lines.filter(isContentsEntry).map((line) => Number(line.slice(line.lastIndexOf(' '))));
    const rising = targets.filter((target, at) => target >= (targets[at - 1] ?? 0) && target <= pages.length).length;
    if (rising >= Math.max(MIN_ENTRIES, lines.length / 3, targets.length * 0.8)) found.add(index + 1);
  }
  return found;
}

export function isContentsEntry(line: string): boolean {
  return line.length < 300 && ENTRY.test(line);
}

export function runningLines(pages: readonly ReadPage[]): Set<string> {
  const counts = new Map<string, number>();
  for (const { text } of pages) {
    const lines = text.split('\n').filter((line) => line.trim() !== '');
    for (const line of new Set([...lines.slice(0, 2), ...lines.slice(-2)].map(shapeOf)))
      counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return new Set([...counts].filter(([, count]) => count >= Math.max(4, pages.length / 4)).map(([line]) => line));
}
export const shapeOf = (line: string): string => line.replace(/\d+/g, '0');
