import type { Page } from '../../library/shelf.js';
import { FOOTNOTE_MARK } from '../../library/text/terms.js';
import { isRow, type Line, splitPages } from './page-body.js';

/** A numbered paragraph, a list item, a table's row, a heading or a paragraph of prose. */
export interface Clause {
  /** One for each page that it runs over. */
  parts: { page: Page; start: number; end: number }[];
  /** "4.2" or "(a)"; empty if it has none. */
  number: string;
  /** Its words without the number, with differences of layout evened out. */
  wording: string;
  /** The wording of the heading above it. */
  heading: string;
  kind: 'heading' | 'text' | 'footnote';
}

/** A longer run of prose is cut at the end of a sentence. */
const LONG_CLAUSE = 1500;
const NUMBER =
  /^(?:\d{1,3}[A-Z]?(?:\.\d{1,3})+\.?(?= +(?:\| )?[\p{Lu}(“‘"'[])|\d{1,3}[A-Z]?[.)]|\(\w{1,4}\)|(?:[a-zA-Z]|[ivxl]{2,5})[.)]|[•▪*-])(?= )/u;
const SENTENCE_END = /(?:[.:;?!][”’")\]]*|; (?:and|or))(?:\[\^\w+\])?$/;
const CONTENTS_LINE = /\.{4,}|(?:\. ){4,}/;

export function splitClauses(pages: readonly Page[]): Clause[] {
  const clauses: Clause[] = [];
  const notes: Clause[] = [];
  const bodies = splitPages(pages.map(({ text }) => text));
  let [heading, previous] = ['', ''];
  for (const [index, page] of pages.entries()) {
    const { body = [], footnotes = [] } = bodies[index] ?? {};
    const headings = new Set(page.headings.map((text) => text.trim()));
    for (const line of body.filter(({ text }) => !CONTENTS_LINE.test(text))) {
      const isHeading = headings.has(line.text.trim());
      const open = clauses.at(-1);
      if (open && open.kind === 'text' && !isHeading && !opensClause(line, previous, open)) extend(open, page, line);
      else clauses.push(begin(page, line, isHeading ? '' : heading, isHeading ? 'heading' : 'text'));
      if (isHeading) heading = clauses.at(-1)?.wording ?? '';
      previous = line.text;
    }
    for (const line of footnotes) {
      const open = notes.at(-1);
      if (open && !line.text.startsWith('[^')) extend(open, page, line);
      else notes.push(begin(page, line, '', 'footnote'));
    }
  }
  return [...clauses, ...notes].filter(({ wording }) => /[\p{L}\p{N}]/u.test(wording));
}

function opensClause(line: Line, previous: string, open: Clause): boolean {
  const text = line.text.trim();
  const ended = SENTENCE_END.test(previous);
  // A wrapped line may begin with "(RBI)" or "2." by chance.
  if (NUMBER.test(text)) return ended || line.opensParagraph || !/^\(\p{Lu}{2}/u.test(text);
  if (/^\p{Ll}/u.test(text)) return open.wording.length > 4 * LONG_CLAUSE;
  if (isRow(line)) return ended || line.opensParagraph || isRow({ text: previous });
  if (line.opensParagraph) return ended || previous.length < 50 || isRow({ text: previous });
  return ended && open.wording.length > LONG_CLAUSE;
}

function begin(page: Page, { text, start, end }: Line, heading: string, kind: Clause['kind']): Clause {
  const number = NUMBER.exec(text.trim())?.[0] ?? '';
  return {
    parts: [{ page, start, end }],
    number,
    wording: evenOut(text.trim().slice(number.length)),
    heading,
    kind,
  };
}

function extend(clause: Clause, page: Page, { text, start, end }: Line): void {
  const part = clause.parts.at(-1);
  if (part?.page === page) part.end = end;
  else clause.parts.push({ page, start, end });
  clause.wording = `${clause.wording} ${evenOut(text)}`.trim();
}

function evenOut(text: string): string {
  return text
    .replace(FOOTNOTE_MARK, '')
    .normalize('NFKC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―]/g, '-')
    .replace(/[|\s]+/g, ' ')
    .trim();
}
