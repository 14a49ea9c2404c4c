import { readRows } from './script.js';

/** A piece of a page that can stand alone: some sentences, a table, or a table with the sentences that lead to it. */
export interface Excerpt {
  /** The nearest heading above it. */
  heading: string;
  text: string;
  rows: string[][];
}

const SHORT_PARAGRAPH = 420;
const LONGEST_SENTENCE = 700;
const LONGEST_HEADING = 90;

/** A full stop ends a sentence unless it follows an initial, a short form or a paragraph's number. */
export const SENTENCE_BREAK =
  /(?<=[.?!]["”)]?)(?<!\b(?:\p{L}|Rs|Nos?|Mr|Ms|Dr|Ltd|Inc|Co|viz|etc|vs|para)\.|^[\d.]+) (?=["“(]?[\p{Lu}\d])/u;
/** A line that starts a bullet or a numbered paragraph after one that has ended. */
const NEW_POINT = /\n(?=[•▪●] )|(?<=\.)\n(?=\d+(?:\.\d+)+ |\([a-z]{1,4}\) \p{Lu})/gu;
const TABLE = /(?:^.* \| .*(?:\n|$))+/gm;

export function splitExcerpts(page: string): Excerpt[] {
  const excerpts: Excerpt[] = [];
  let heading = '';
  const spaced = page.replace(NEW_POINT, '\n\n').replace(TABLE, '\n$&\n');
  for (const block of spaced.split(/\n\s*\n/)) {
    const paragraph = block.replace(/^\s*[•▪●]|\s+/g, ' ').trim();
    const [rows, last] = [readRows(block), excerpts.at(-1)];
    if (rows.length > 0 && last?.heading === heading && last.rows.length === 0) last.rows = rows;
    else if (rows.length > 0) excerpts.push({ heading, text: '', rows });
    else if (isHeading(paragraph)) heading = paragraph || heading;
    else excerpts.push(...splitParagraph(paragraph).map((text) => ({ heading, text, rows: [] })));
  }
  return excerpts;
}

function isHeading(paragraph: string): boolean {
  return paragraph.length <= LONGEST_HEADING && !/[.;,?!]["”)]?$|\b(?:and|or)$|^\(?\p{Ll}/u.test(paragraph);
}

function splitParagraph(paragraph: string): string[] {
  const pieces: string[] = [];
  for (const sentence of paragraph.split(SENTENCE_BREAK)) {
    const joined = `${pieces.at(-1)} ${sentence}`;
    if (pieces.length > 0 && joined.length <= SHORT_PARAGRAPH) pieces.splice(-1, 1, joined);
    else pieces.push(sentence.length > LONGEST_SENTENCE ? `${clip(sentence, LONGEST_SENTENCE)} …` : sentence);
  }
  return pieces;
}

/** Cuts between words. */
export function clip(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/ \S*$/, '').toWellFormed() : text;
}
