import type { Passage } from '../../domain/documents.js';
import type { Shelf } from '../../library/shelf.js';
import { isRow, type Line, linesOf, nearbyPages, splitPage } from './page-body.js';

/** More lines than this with no row among them end a table. A wrapped cell takes fewer. */
const TABLE_GAP = 6;
/** How many pages back a table's headings are looked for. */
const TABLE_PAGES = 8;
const MAX_HEAD = 600;

const UNIT =
  /\b(?:in|of) (?:thousands?|millions?|billions?|lakhs?|crores?|per ?cent)\b|\((?:[^()]{0,25}\W)?(?:thousands?|millions?|billions?|lakhs?|crores?|['’]000s?)\b[^()]{0,60}\)|\bin (?:₹|rs\.?|\$|usd|inr) ?(?:thousand|million|billion|lakh|crore)/i;
const AMOUNT = /^[^\p{L}\d]*\d[^\p{L}]*$/u;
const YEAR = /\b(?:19|20)\d\d\b/;
const SUB_CLAUSE = /^(?:\(?(?:[a-z]|[ivx]+)[.)] |\(\d+\) |provided\b|explanation\b|•)/i;

/** Adds what a model cannot see from a passage alone: that it is cut, its table's headings, and what runs over a page. */
export function withSurroundings<Shown extends Passage>(passage: Shown, shelf: Shelf): Shown {
  const { doc, page, text } = passage;
  if (page === null) return passage;
  const pages = new PageBodies(shelf, doc);
  const start = pages.text(page).indexOf(text);
  if (start === -1) return passage;
  const body = pages.body(page);
  const inside = body.flatMap((line, index) => (line.end > start && line.start < start + text.length ? [index] : []));
  const [first = 0, last = -1] = [inside[0], inside.at(-1)];

  const all = linesOf(pages.text(page));
  const sides = [
    (all[0]?.start ?? 0) < start - 1 && 'before',
    (all.at(-1)?.end ?? 0) > start + text.length + 1 && 'after',
  ];
  const cut = sides.filter(Boolean).join(' and ');
  const inTableAtEnd = body
    .slice(last)
    .every((_, index, rest) => hasRow(rest.slice(Math.max(0, index - TABLE_GAP), index + TABLE_GAP)));
  const from = inside.length > 0 && first === 0 ? overflow(pages.body(page - 1), body) : null;
  const onto = inside.length > 0 ? overflow(body, pages.body(page + 1)) : null;
  const runsOn = last === body.length - 1 || (onto === 'table' && inTableAtEnd && hasRow(body.slice(first, last + 1)));
  const extent = [
    cut && `Cut: the page has more ${cut} this.`,
    from && `The first ${from} is continued from p.${page - 1}.`,
    onto && runsOn && `The last ${onto} continues on the next page, p.${page + 1}.`,
  ]
    .filter(Boolean)
    .join(' ');
  const tableHead = headOfTable(pages, page, start, start + text.length);
  return { ...passage, ...(extent && { extent }), ...(tableHead && { tableHead }) };
}

class PageBodies {
  private readonly texts = new Map<number, string>();
  private readonly bodies = new Map<number, Line[]>();
  private readonly count: number;

  constructor(
    private readonly shelf: Shelf,
    private readonly doc: string,
  ) {
    this.count = shelf.document(doc).pages;
  }

  /** Empty past either end. */
  text(page: number): string {
    if (page < 1 || page > this.count) return '';
    const text = this.texts.get(page) ?? this.shelf.page(this.doc, page).text;
    this.texts.set(page, text);
    return text;
  }

  body(page: number): Line[] {
    const nearby = (): string[] => nearbyPages(page, this.count).map((other) => this.text(other));
    const body = this.bodies.get(page) ?? splitPage(this.text(page), nearby()).body;
    this.bodies.set(page, body);
    return body;
  }
}

/** What runs over from the foot of one page to the head of the next. */
function overflow(above: readonly Line[], below: readonly Line[]): 'table' | 'clause' | null {
  const [last, next] = [above.at(-1), below[0]];
  if (!last || !next) return null;
  const rowsNear = (lines: readonly Line[]): boolean => lines.filter(isRow).length >= 2;
  const endsInTable = hasRow(above.slice(-3)) && rowsNear(above.slice(-2 * TABLE_GAP));
  const resumes =
    isRow(next) || /\bcont(?:inue)?d\b/i.test(next.text) || (/^\p{Ll}/u.test(next.text) && hasRow(below.slice(0, 3)));
  if (endsInTable && resumes) return 'table';
  if (isRow(last)) return null;
  const unfinished =
    /(?:[:;,—-]|\b(?:and|or))$/.test(last.text) ||
    (last.text.length > 50 && /[\p{Ll}\d]$/u.test(last.text) && !last.opensParagraph);
  return unfinished || /^\p{Ll}/u.test(next.text) || SUB_CLAUSE.test(next.text) ? 'clause' : null;
}

/** The caption, unit and headings of the first table in a stretch of a page, if they stand before it. */
function headOfTable(pages: PageBodies, page: number, start: number, end: number): string | null {
  // The whole page, since headings that are repeated on every page look like a running header.
  const lines = linesOf(pages.text(page));
  const opening = pages.body(page)[0]?.start ?? 0;
  const row = lines.findIndex((line) => isRow(line) && line.end > Math.max(start, opening) && line.start < end);
  if (row === -1) return null;
  let [at, above] = [page, lines.slice(0, row + 1)];
  let top = topOfTable(above);
  while (
    !isHeadingRow(above[top]) &&
    at > page - TABLE_PAGES &&
    overflow(pages.body(at - 1), pages.body(at)) === 'table'
  ) {
    const body = pages.body(at);
    if ((above[top]?.start ?? 0) > (body.find(isRow)?.start ?? 0)) break;
    at -= 1;
    const lastRow = pages.body(at).findLast(isRow)?.start ?? 0;
    above = linesOf(pages.text(at)).filter((line) => line.start <= lastRow);
    top = topOfTable(above);
  }
  const headings = isHeadingRow(above[top]) ? above.slice(top, top + 3).filter(isHeadingRow) : [];
  const headingsCut = headings.some((line) => at < page || line.end <= start);
  const caption = above
    .slice(Math.max(0, top - 2), top)
    .filter(({ text }) => headingsCut && text.length < 150 && !/\p{Ll}\.$/u.test(text));
  const unit = above.findLast(({ text }) => text.length < 200 && UNIT.test(text));
  const head = [...new Set([...(unit ? [unit] : []), ...caption, ...(headingsCut ? headings : [])])].sort(
    (a, b) => a.start - b.start,
  );
  if (head.every((line) => at === page && line.end > start)) return null;
  const text = head.map((line) => line.text.trim()).join(' / ');
  return (text.length > MAX_HEAD ? text.slice(0, text.lastIndexOf(' ', MAX_HEAD)) : text) || null;
}

/** Goes up from the last line, which is a row, to the table's first. A row of years heads a table of its own. */
function topOfTable(lines: readonly Line[]): number {
  let top = lines.length - 1;
  let dated = false;
  for (let index = top; index >= 0 && top - index <= (dated ? 1 : TABLE_GAP); index--) {
    const line = lines[index];
    if (!line || (dated && !isHeadingRow(line))) break;
    if (!isRow(line) && line.opensParagraph && line.text.length > 100 && /[.:]$/.test(line.text)) break;
    if (!isRow(line)) continue;
    top = index;
    dated ||= isHeadingRow(line) && cellsOf(line).filter((cell) => YEAR.test(cell)).length >= 2;
    // A running header may have cells too, and a blank line parts it from the table.
    if (isHeadingRow(line) && line.opensParagraph && !hasRow(lines.slice(Math.max(0, index - 1), index))) break;
  }
  return top;
}

function isHeadingRow(line: Line | undefined): boolean {
  if (!line || !isRow(line) || /^(?:\(?\w{1,4}[.)] |\p{Ll})/u.test(line.text.replace(/^Sl?r?\. /, ''))) return false;
  const cells = cellsOf(line);
  const isYear = (cell: string): boolean => /^(?:19|20)\d\d(?:[-–/]\d+)?(?:\[\^\w+\])?$/.test(cell);
  return cells.every((cell) => cell.length <= 60 && (isYear(cell) || !AMOUNT.test(cell)));
}

function cellsOf({ text }: Line): string[] {
  return text.split('|').map((cell) => cell.trim());
}

function hasRow(lines: readonly Line[]): boolean {
  return lines.some(isRow);
}
