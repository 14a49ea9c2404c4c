import type { Line } from './layout.js';

/**
 * Rejoins words that a line break cut, in place. The hyphen goes only if the document spells the word without one
 * elsewhere, so "regu-lation" is mended and "risk-weighted" is kept.
 */
export function rejoinWords(pages: Line[][]): void {
  let vocabulary: Set<string> | undefined;
  for (const lines of pages) {
    for (const [index, line] of lines.entries()) {
      const next = lines[index + 1];
      if (!next || !/[-\u00ad\u2010]$/.test(line.text) || line.isTableRow || next.isTableRow) continue;
      const start = /(\p{L}+).$/u.exec(line.text)?.[1];
      const [rest, end] = /^(\p{Ll}+)\S* ?/u.exec(next.text) ?? [];
      if (!start || !rest || !end || /^(and|or|to)$/.test(end)) continue;
      vocabulary ??= wordsOf(pages);
      const whole = line.text.endsWith('\u00ad') || vocabulary.has((start + end).toLowerCase());
      line.text = (whole ? line.text.slice(0, -1) : line.text) + rest.trim();
      next.text = next.text.slice(rest.length);
    }
  }
}

function wordsOf(pages: Line[][]): Set<string> {
  const text = pages.flatMap((lines) => lines.map((line) => line.text)).join(' ');
  return new Set(text.toLowerCase().match(/[a-zà-ÿ]{4,}/g));
}
