import type { DocumentStatus } from '../../domain/documents.js';
import { statusOf } from './facts.js';
import type { ReadPage } from './reading.js';

export const CELL_SEPARATOR = ' | ';

/** Raised text that cannot be taken for part of a figure. */
const HARMLESS = /^(?:st|nd|rd|th|tm|sm|[^\p{L}\p{N}]+)$/iu;

/**
 * Raised text as a page shows it: "Tier 1" with footnote 1 is `Tier 1[^1]`.
 * Unicode's raised digits will not do, since normalising them for search gives "Tier 11" again.
 */
export function superscript(text: string): string {
  return text === '' || HARMLESS.test(text) ? text : `[^${text.replace(/^[([](\w+)[)\]]$/, '$1')}]`;
}

export function struckOut(text: string): string {
  return `[struck out: ${text}]`;
}

export function tickBox(ticked: boolean): string {
  return ticked ? '☒' : '☐';
}

/** What `superscript` and `struckOut` add to a text. */
export const MARKED = /\[(?:\^|struck out: )[^\]]*\]/g;

/** The names, in `ReadPage.unread`, of what several formats can hold. */
export const UNREAD = {
  hidden: 'hidden text',
  picture: 'a picture',
  chart: 'a chart',
  object: 'an embedded object',
  comments: 'comments',
  garbled: 'text in a font that maps to no letters',
  illegible: 'marks that OCR could not make out',
} as const;

/** A scan may carry this much real text: a stamp, a page number or a scanner's name. */
export const LONGEST_STAMP = 120;

/** The status that a page header, footer or watermark gives. There the word alone is enough, but for a demand draft. */
export function statusInMargins(lines: string[]): DocumentStatus | null {
  const stamps = lines.map((line) => line.replace(/\b(?:demand|bank(?:er)?'?s?) drafts?\b/gi, ''));
  if (stamps.some((stamp) => /\b(?:SUPERSEDED|WITHDRAWN)\b/.test(stamp))) return 'superseded';
  if (
    stamps.some((stamp) => /\b(?:DRAFT|D R A F T)\b|(?:^|[-–—|:([] ?)draft\b/.test(stamp.replace('Draft', 'draft')))
  ) {
    return 'draft';
  }
  return statusOf(null, stamps.join('\n'));
}

const LONGEST_UNBROKEN = 12_000;
const PAGE_CHARACTERS = 5000;

/**
 * A form feed ends a page, and an empty page keeps its number.
 * A long text with none is cut into pages, so that a citation points to somewhere in particular.
 */
export function splitPages(text: string): string[] {
  const texts = text.includes('\f') || text.length <= LONGEST_UNBROKEN ? text.split('\f') : paginate(text);
  if (texts.length > 1 && texts.at(-1)?.trim() === '') texts.pop();
  return texts;
}

export function pageOf(text: string, isHeading: (line: string) => boolean = () => false): ReadPage {
  const lines = text
    .trim()
    .split('\n')
    .map((line) => line.trimEnd());
  return { text: lines.join('\n'), printedPage: null, headings: lines.filter(isHeading), ocr: false };
}

export function withUnread(page: ReadPage, unread: readonly string[]): ReadPage {
  return unread.length > 0 ? { ...page, unread: [...new Set([...(page.unread ?? []), ...unread])] } : page;
}

/** Cuts after a paragraph if one ends in the second half of the page; failing that, after a line or a word. */
export function paginate(text: string): string[] {
  const pages: string[] = [];
  for (let start = 0; start < text.length; ) {
    const room = text.slice(start, start + PAGE_CHARACTERS);
    const breaks = room.length < PAGE_CHARACTERS ? [] : ['.\n\n', '\n\n', '\n', '. ', ' '];
    const ends = breaks.map((mark) => room.lastIndexOf(mark) + mark.length);
    const page = room
      .slice(
        0,
        ends.find((end) => end > PAGE_CHARACTERS / 2),
      )
      .replace(/(?<=.)[\ud800-\udbff]$/, '');
    pages.push(page);
    start += page.length;
  }
  return pages;
}
