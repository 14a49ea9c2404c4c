import { isBareKind } from '../facts.js';
import { commonest, startsListItem, startsMidSentence } from './fragment.js';
import { type Line, textOf } from './layout.js';

const LONGEST_HEADING = 200;
const MOST_LINES = 3;
/** More headings than this in a row, all in one style, are a list. */
const LONGEST_SERIES = 4;

/** "3.4 Interest Application": many regulators set these in the prose's own font. */
const NUMBERED_TITLE = /^(?!.* (?:is|are|has|have|may|will) )\d{1,3}(?:\.\d{1,2})+\.? \p{Lu}.{2,75}(?<![.:;,–-])$/u;
/** Words that make a line a sentence, or show that it is unfinished. */
const SENTENCE = /\b(?:shall|should|must|means|will be|may be)\b|\s(?:and|or|of|the|for|by|to|in|with|a|as)$/;

type Block = [Line, ...Line[]];

export interface Style {
  font: string;
  size: number;
  /** Most of it is in the Latin script. */
  latin: boolean;
}

/** The font and size in which most of this prose is set. */
export function bodyStyle(lines: Line[]): Style {
  const prose = lines.filter((line) => !line.isTableRow && line.font !== '');
  return {
    font: commonest(prose, (line) => line.font) ?? '',
    size: commonest(prose, (line) => Math.round(line.size * 2) / 2) ?? 0,
    latin: commonest(prose, (line) => isLatin(line.text)) ?? true,
  };
}

export function isLatin(text: string): boolean {
  return !/[^\P{L}\p{sc=Latin}\p{sc=Greek}]/u.test(text);
}

/** A page's text, with each heading on a line of its own. */
export function withHeadings(lines: Line[], body: Style): { text: string; headings: string[] } {
  const sentences = lines.filter((line) => startsMidSentence(line.text) && line.text.length > 50);
  const proseFonts = new Set([body.font, bodyStyle(sentences).font, '']);
  // pdf.js does not say which fonts are bold, so any font but the prose's counts.
  const standsOut = ({ size, font, text }: Line) =>
    size > 1.15 * body.size ||
    (size > 0.88 * body.size && (!proseFonts.has(font) || (!/[a-z]/.test(text) && /[A-Z]{4}/.test(text))));
  const blocks = blocksOf(lines);
  const candidates = blocks.map((block, index) => {
    const line = asOneLine(block);
    const next = blocks[index + 1]?.[0];
    const runsOn = !next || (!next.opensParagraph && startsMidSentence(next.text));
    const fits = block.length <= MOST_LINES && !line.isTableRow && !runsOn;
    const numbered = block.length === 1 && line.opensParagraph && NUMBERED_TITLE.test(line.text);
    const legible = !body.latin || isLatin(line.text);
    return fits && legible && (standsOut(line) || numbered) && looksLikeHeading(line.text) ? line : null;
  });
  const headings = candidates.map((line, index) => (line && !isInSeries(candidates, index, line) ? line : null));
  return {
    text: textOf(blocks.flatMap((block, index) => headings[index] ?? block)),
    headings: headings.flatMap((line) => line?.text ?? []),
  };
}

/** Runs of lines in one style, within one paragraph or list item. */
export function blocksOf(lines: Line[]): Block[] {
  const blocks: Block[] = [];
  for (const line of lines) {
    const block = blocks.at(-1);
    const opens = line.opensParagraph || line.isTableRow || startsListItem(line.text);
    if (block && !opens && !block[0].isTableRow && sameStyle(block[0], line)) block.push(line);
    else blocks.push([line]);
  }
  return blocks;
}

export function asOneLine(block: Block): Line {
  return { ...block[0], text: block.map((line) => line.text).join(' ') };
}

function isInSeries(candidates: (Line | null)[], index: number, line: Line): boolean {
  const alike = (other: Line | null | undefined) => other && sameStyle(other, line);
  let [from, to] = [index, index];
  while (alike(candidates[from - 1])) from--;
  while (alike(candidates[to + 1])) to++;
  return to - from >= LONGEST_SERIES;
}

function sameStyle(a: Line, b: Line): boolean {
  return a.font === b.font && Math.abs(a.size - b.size) < 0.5;
}

function looksLikeHeading(text: string): boolean {
  if (text.length > LONGEST_HEADING || !/\p{L}{3}/u.test(text) || startsMidSentence(text)) return false;
  if (/^(\[\^|[•“‘]|\(.*\)\.?$|page \d|notes? ?:?$|\S+\/\S+\d$)/i.test(text) || /[;,]$/.test(text)) return false;
  if (isBareKind(text) || (SENTENCE.test(text) && !/\?|^(?:annex|appendix|chapter|schedule|table)/i.test(text)))
    return false;
  return !text.endsWith('.') || text.split(' ').length <= 12;
}
