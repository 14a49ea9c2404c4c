/** A piece of a page that can stand alone: a short paragraph, some sentences of a long one, or a row of a table. */
export interface Excerpt {
  text: string;
  /** The nearest heading above it. */
  heading: string;
  /** For a row of a regular table with a header. */
  columns: string[] | null;
  isRow: boolean;
}

export const CELL_BREAK = ' | ';
const SHORT_PARAGRAPH = 420;
const LONGEST_EXCERPT = 700;
const LONGEST_HEADING = 90;
const LONGEST_COLUMN_NAME = 40;

/** A full stop ends a sentence unless it follows an initial, a short form or a paragraph's number. */
const SENTENCE_BREAK =
  /(?<=[.?!]["”)]?)(?<!\b(?:\p{L}|Rs|Nos?|Mr|Ms|Dr|Ltd|Inc|Co|viz|etc|vs|para)\.|^[\d.]+) (?=["“(]?[\p{Lu}\d])/u;
/** A line that starts a bullet or a numbered paragraph after one that has ended. */
const NEW_POINT = /\n(?=[•▪●] )|(?<=\.)\n(?=\d+(?:\.\d+)+ |\([a-z]{1,4}\) \p{Lu})/gu;
const TABLE = /(?:^.* \| .*(?:\n|$))+/gm;

export function excerptsOf(page: string): Excerpt[] {
  const excerpts: Excerpt[] = [];
  let heading = '';
  for (const block of page
    .replace(TABLE, '\n$&\n')
    .replace(NEW_POINT, '\n\n')
    .split(/\n\s*\n/)) {
    const paragraph = oneLine(block).replace(/^[•▪●] /, '');
    if (block.includes(CELL_BREAK)) excerpts.push(...rowsOf(block, heading));
    else if (isHeading(paragraph)) heading = paragraph || heading;
    else excerpts.push(...piecesOf(paragraph).map((text) => ({ text, heading, columns: null, isRow: false })));
  }
  return excerpts;
}

export function cellsOf(row: string): string[] {
  return row.split(CELL_BREAK);
}

export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_BREAK);
}

/** In a ragged table, a cell could be given the name of the wrong column. */
function rowsOf(table: string, heading: string): Excerpt[] {
  const [first = '', ...rest] = table.trim().split('\n').map(oneLine);
  const header = cellsOf(first);
  const isName = (cell: string): boolean =>
    /\p{L}/u.test(cell) && cell.length <= LONGEST_COLUMN_NAME && !/\d{3}|%$/.test(cell);
  const regular = rest.length > 1 && header.every(isName) && rest.every((row) => cellsOf(row).length === header.length);
  const rows = regular ? rest : [first, ...rest];
  return rows.map((row) => ({ text: clip(row), heading, columns: regular ? header : null, isRow: true }));
}

function isHeading(paragraph: string): boolean {
  return paragraph.length <= LONGEST_HEADING && !/[.;,?!]["”)]?$|\b(?:and|or)$|^\(?\p{Ll}/u.test(paragraph);
}

function piecesOf(paragraph: string): string[] {
  const pieces: string[] = [];
  for (const sentence of sentencesOf(paragraph)) {
    const last = pieces.at(-1);
    if (last !== undefined && last.length + sentence.length < SHORT_PARAGRAPH)
      pieces.splice(-1, 1, `${last} ${sentence}`);
    else pieces.push(clip(sentence));
  }
  return pieces;
}

function clip(text: string): string {
  return text.length > LONGEST_EXCERPT
    ? `${text.slice(0, LONGEST_EXCERPT).replace(/ \S*$/, '').toWellFormed()} …`
    : text;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
