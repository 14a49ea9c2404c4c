import { commonest, startsListItem, startsMidSentence } from './fragment.js';
import type { Line } from './layout.js';

const LONGEST_HEADING = 130;
const MOST_LINES = 3;

export interface Style {
  font: string;
  size: number;
}

/** The font and size in which most of this prose is set. */
export function bodyStyle(lines: Line[]): Style {
  const prose = lines.filter((line) => !line.isTableRow && line.font !== '');
  return {
    font: commonest(prose, (line) => line.font) ?? '',
    size: commonest(prose, (line) => Math.round(line.size * 2) / 2) ?? 0,
  };
}

/** Short lines that open a paragraph and stand out from the body. pdf.js names no weights, so any other font counts. */
export function headingsOf(lines: Line[], body: Style): string[] {
  const sentences = lines.filter((line) => startsMidSentence(line.text) && line.text.length > 50);
  const proseFonts = new Set([body.font, bodyStyle(sentences).font, '']);
  const standsOut = (line: Line) =>
    line.size > 1.15 * body.size ||
    (line.size > 0.88 * body.size && (!proseFonts.has(line.font) || /^[^a-z]*[A-Z]{4}[^a-z]*$/.test(line.text)));
  return lines
    .filter((line, index) => {
      if (line.isTableRow || !standsOut(line) || !looksLikeHeading(line.text)) return false;
      const above = lines[index - 1];
      if (above && !line.opensParagraph && sameStyle(above, line) && !startsListItem(line.text)) return false;
      const run = lines.slice(index + 1, index + 1 + MOST_LINES);
      const length = run.findIndex((next) => next.opensParagraph || !sameStyle(next, line));
      if (length === -1) return run.length < MOST_LINES && index < lines.length - 1;
      return length === 0 ? !startsMidSentence(run[0]?.text ?? '') : !/[.;,]$/.test(run[length - 1]?.text ?? '');
    })
    .map((line) => line.text);
}

function sameStyle(a: Line, b: Line): boolean {
  return a.font === b.font && Math.abs(a.size - b.size) < 0.5;
}

function looksLikeHeading(text: string): boolean {
  if (text.length > LONGEST_HEADING || !/\p{L}{3}/u.test(text) || startsMidSentence(text)) return false;
  if (/^(\[\^|•|\(.*\)$|page \d)/i.test(text) || /[;,]$/.test(text)) return false;
  return !text.endsWith('.') || text.split(' ').length <= 12;
}
