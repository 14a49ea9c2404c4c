import type { Line } from './layout.js';

/** A word that a line break cut at a hyphen. */
interface Cut {
  line: Line;
  next: Line;
  start: string;
  end: string;
}

/**
 * Rejoins cut words, in place. The rest of the document says whether the hyphen belongs,
 * so "regu-lation" is mended and "risk-weighted" is kept.
 */
export function rejoinWords(pages: Line[][]): void {
  const cuts = pages.flatMap(cutsOn);
  if (cuts.length === 0) return;
  const words = wholeWords(pages);
  const speltWhole = ({ start, end }: Cut) => words.has((start + end).toLowerCase());
  const breaksSyllables = cuts.filter(speltWhole).length > Math.max(2, cuts.length / 3);
  for (const cut of cuts) {
    const { line, next, end } = cut;
    const soft = line.text.endsWith('\u00ad') || speltWhole(cut) || (breaksSyllables && !words.has(end));
    const [rest = '', ...others] = next.text.split(' ');
    if (line.text === '') continue;
    line.text = (soft ? line.text.slice(0, -1) : line.text) + rest;
    next.text = others.join(' ');
  }
}

function cutsOn(lines: Line[]): Cut[] {
  return lines.flatMap((line, index) => {
    const next = lines[index + 1];
    if (!next || !/[-\u00ad\u2010]$/.test(line.text) || line.isTableRow || next.isTableRow) return [];
    const start = /(\p{L}+).$/u.exec(line.text.slice(-40))?.[1];
    const end = /^\p{Ll}+(?![\p{L})])/u.exec(next.text)?.[0];
    return start && end && !/^(and|or|to)$/.test(end) ? [{ line, next, start, end }] : [];
  });
}

function wholeWords(pages: Line[][]): Set<string> {
  const text = pages.flatMap((lines) => lines.map((line) => line.text)).join('\n');
  return new Set(
    text
      .toLowerCase()
      .replace(/-\n[a-z]+/g, '')
      .match(/[a-zà-ÿ]{3,}/g),
  );
}
