/** A piece of a page that can stand alone: a short paragraph, a sentence of a long one, or a row of a table. */
export interface Excerpt {
  text: string;
  /** The nearest heading above it. */
  heading: string;
  /** For a row whose table has a header row that fits it. */
  columns: string[] | null;
  isRow: boolean;
}

export const CELL_BREAK = ' | ';
const WHOLE_PARAGRAPH = 420;
const LONGEST_EXCERPT = 700;
const LONGEST_HEADING = 90;

/** A full stop ends a sentence unless it follows an initial, a short form or a paragraph's number. */
const SENTENCE_BREAK =
  /(?<=[.?!]["”)]?)(?<!\b(?:\p{L}|Rs|Nos?|Mr|Ms|Dr|Ltd|Inc|Co|viz|etc|vs|para)\.|^[\d.]+) (?=["“(]?[\p{Lu}\d])/u;

export function excerptsOf(page: string): Excerpt[] {
  const excerpts: Excerpt[] = [];
  let heading = '';
  let header: string[] | null = null;
  for (const block of blocksOf(page)) {
    if (block.includes(CELL_BREAK)) {
      const cells = cellsOf(block);
      const columns: string[] | null = header?.length === cells.length ? header : null;
      if (header === null && isHeaderRow(cells)) header = cells;
      else excerpts.push({ text: block, heading, columns, isRow: true });
      header ??= [];
      continue;
    }
    header = null;
    if (isHeading(block)) heading = block;
    else excerpts.push(...piecesOf(block).map((text) => ({ text, heading, columns: null, isRow: false })));
  }
  return excerpts;
}

export function cellsOf(row: string): string[] {
  return row.split(CELL_BREAK);
}

export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_BREAK);
}

/** Paragraphs with their lines joined, and each row of a table by itself. */
function blocksOf(page: string): string[] {
  return page
    .replace(/^.* \| .*$/gm, '\n$&\n')
    .split(/\n\s*\n/)
    .map((block) => block.replace(/\s+/g, ' ').trim())
    .filter((block) => block !== '');
}

function isHeaderRow(cells: readonly string[]): boolean {
  return cells.every((cell) => /\p{L}/u.test(cell) && cell.length <= 40 && !/\d{3}|%$/.test(cell));
}

function isHeading(block: string): boolean {
  return block.length <= LONGEST_HEADING && !/[.;,?!]["”)]?$|\b(?:and|or)$/.test(block) && !/^\(?\p{Ll}/u.test(block);
}

function piecesOf(paragraph: string): string[] {
  if (paragraph.length <= WHOLE_PARAGRAPH) return [paragraph];
  const pieces: string[] = [];
  for (const sentence of sentencesOf(paragraph)) {
    const last = pieces.at(-1);
    if (last !== undefined && last.length + sentence.length < WHOLE_PARAGRAPH)
      pieces[pieces.length - 1] = `${last} ${sentence}`;
    else
      pieces.push(
        sentence.length > LONGEST_EXCERPT ? `${sentence.slice(0, LONGEST_EXCERPT).replace(/ \S*$/, '')} …` : sentence,
      );
  }
  return pieces;
}
