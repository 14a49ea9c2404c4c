// Word, PowerPoint, HTML and mail have no fixed pages. Their readers write one string with these functions, and
// `Flow.toPages` cuts it up. Structure travels in the string as noncharacters, which Unicode sets aside for such use.
import { PlainError } from '../../domain/errors.js';
import {
  CELL_SEPARATOR,
  pageOf,
  paginate,
  splitPages,
  struckOut,
  superscript,
  UNREAD,
  withUnread,
} from './page-text.js';
import type { ReadJob } from './read-file.js';
import type { ReadPage } from './reading.js';

const PARAGRAPH = '\ufdd0';
const LINE = '\ufdd1';
const TABLE = '\ufdd2';
export const PAGE_BREAK = '\ufdd3';
const ASIDE = /\ufdd4(\d+)\ufdd5/g;
const STYLED = { raised: '\ufdd6', lowered: '\ufdd7', struck: '\ufdd8' };
const END_STYLE = '\ufdd9';
const STYLED_RUN = /([\ufdd6-\ufdd8])([^\ufdd9]*)\ufdd9(?: *\1[^\ufdd9]*\ufdd9)*/g;
/** A raised numerator is no footnote mark. */
const FRACTION = /\ufdd6(\d{1,3})\ufdd9[/⁄]\ufdd7(\d{1,3})\ufdd9/g;
const BREAKS = /[\s\ufdd0-\ufdd3]+/g;

/** A longer row is a page laid out with a table, and keeps its paragraphs. */
const LONGEST_ROW = 2000;
/** A longer cell is not repeated in each row that it spans. */
const LONGEST_REPEAT = 300;
const WIDEST_SPAN = 100;
const MAX_CELLS = 20_000_000;
/** No printed page holds this much, so the file marks only some of its page breaks. */
const LONGEST_PAGE = 30_000;

export type TextStyle = keyof typeof STYLED;

/** A document's own text, which must not pass for structure. */
export function words(text: string, style?: TextStyle): string {
  const clean = text.replace(/[\ufdd0-\ufdd9\u200b\u00ad]|[^\P{Cc}\s]/gu, '').replace(/[^\S\n]+/g, ' ');
  return style && clean.trim() ? STYLED[style] + clean + END_STYLE : clean;
}

export function paragraph(text: string): string {
  return PARAGRAPH + text + PARAGRAPH;
}

export function line(text: string): string {
  return LINE + text + LINE;
}

/** Puts something on the same line and page as a text's first words. */
export function atStart(added: string, text: string): string {
  return text.replace(/^[\s\ufdd0-\ufdd3]*/, (opening) => opening + added);
}

export function atEnd(added: string, text: string): string {
  let end = text.length;
  while (end > 0 && /[\s\ufdd0-\ufdd3]/.test(text.charAt(end - 1))) end--;
  return text.slice(0, end) + added + text.slice(end);
}

/** Texts that stand side by side outside any table. */
export function sideBySide(texts: string[]): string {
  return rowText(texts.map((text) => ({ text, columnSpan: 1, rowSpan: 1, repeated: false })));
}

export function labelled(label: string, text: string): string {
  return atStart(`${label} `, text);
}

export function linesIn(text: string): string[] {
  return withLineBreaks(text)
    .split(/[\n\f]/)
    .map(plain)
    .filter(Boolean);
}

/** On one line, with nothing but what a page would show. */
export function plain(text: string): string {
  return oneLine(text).replace(ASIDE, '').trim();
}

function oneLine(text: string): string {
  return settleStyles(text).replace(BREAKS, ' ').trim();
}

/** One figure is often saved as several runs, so neighbours in one style are marked together. */
function settleStyles(flowed: string): string {
  const text = flowed.replace(FRACTION, ' $1/$2');
  return text.replace(STYLED_RUN, (run: string, style: string, _, at: number) => {
    const inner = run.replace(/[\ufdd6-\ufdd9]/g, '');
    const core = inner.trim().replace(/\s+/g, ' ');
    const joinsFigure = /\d\d/.test(text.charAt(at - 1) + inner.charAt(0));
    const marked = style === STYLED.struck ? struckOut(core) : style === STYLED.raised ? superscript(core) : core;
    const [before, after] = [/^\s/.test(inner) ? ' ' : '', /\s$/.test(inner) ? ' ' : ''];
    return before + (style === STYLED.lowered && joinsFigure ? '_' : '') + marked + after;
  });
}

export interface Cell {
  text: string;
  columnSpan?: number;
  rowSpan?: number;
}

/** A cell in the place where it shows. One that spans rows is in each of them. */
export interface PlacedCell extends Required<Cell> {
  /** It began in an earlier row. */
  repeated: boolean;
}

/** Gives each cell its column, past those that are taken by spans. */
export function placeCells(rows: Cell[][]): (PlacedCell | undefined)[][] {
  const placed: (PlacedCell | undefined)[][] = [];
  let size = 0;
  for (const cells of rows) {
    const row = (placed.at(-1) ?? []).map((above) =>
      above && above.rowSpan > 1 ? { ...above, rowSpan: above.rowSpan - 1, repeated: true } : undefined,
    );
    let column = 0;
    for (const { text, columnSpan = 1, rowSpan = 1 } of cells) {
      for (let taken = row[column]; taken; taken = row[column]) column += taken.columnSpan;
      const span = Math.min(Math.max(Math.floor(columnSpan) || 1, 1), WIDEST_SPAN);
      row[column] = { text, columnSpan: span, rowSpan, repeated: false };
      column += span;
    }
    size += row.length;
    if (size > MAX_CELLS) throw new PlainError(`A table has more than ${MAX_CELLS} cells. Split it.`);
    placed.push(Array.from(row));
  }
  return placed;
}

export function table(rows: Cell[][]): string {
  return paragraph(TABLE + placeCells(rows).map(rowText).join(''));
}

function rowText(row: (PlacedCell | undefined)[]): string {
  const own = row.flatMap((cell) => (cell && !cell.repeated ? [cell.text] : []));
  const whole = own.join(LINE);
  if (whole.length > LONGEST_ROW || whole.includes(TABLE)) return line(whole);
  const shown = (cell: PlacedCell | undefined): string => {
    if (!cell?.repeated) return oneLine(cell?.text ?? '');
    return cell.text.length > LONGEST_REPEAT ? '' : plain(cell.text);
  };
  const cells = own.some((text) => oneLine(text)) ? row.map(shown) : [];
  const text = cells.slice(0, cells.findLastIndex(Boolean) + 1).join(CELL_SEPARATOR);
  return (whole.includes(PAGE_BREAK) ? PAGE_BREAK : '') + line(text);
}

/** In an equation, a part with an operator in it needs brackets once it is written on one line. */
export function bracketed(term: string): string {
  const text = plain(term);
  return /^[\p{L}\p{N} .,_%']*$|^\([^()]*\)$/u.test(text) ? text : `(${text})`;
}

export function fraction(numerator: string, denominator: string): string {
  return ` (${bracketed(numerator)} / ${bracketed(denominator)}) `;
}

/** What belongs to a place in the text without being in it. */
type Aside = { unread: string } | { footnote: string } | { scanned: true } | { later(job: ReadJob): Promise<string> };

/** One document's headings and asides. */
export class Flow {
  readonly headings: string[] = [];
  private readonly asides: Aside[] = [];

  heading(text: string): string {
    if (text.includes(TABLE)) return paragraph(text);
    if (plain(text)) this.headings.push(plain(text));
    const [before, after] = [/^[\s\ufdd0-\ufdd2]*\ufdd3/.test(text), text.includes(PAGE_BREAK)];
    return (before ? PAGE_BREAK : '') + paragraph(oneLine(text)) + (after && !before ? PAGE_BREAK : '');
  }

  unread(what: string): string {
    return this.add({ unread: what });
  }

  /** Goes at the foot of the page that this place falls on. */
  footnote(text: string): string {
    return this.add({ footnote: text });
  }

  /** The words in a picture, or else a note that it was not read. */
  picture(bytes: Uint8Array | undefined): string {
    return this.add({
      later: async (job) => {
        return bytes ? this.insert(await job.readPicture(bytes)) : this.unread(UNREAD.picture);
      },
    });
  }

  /** A file that shows inside this one, read in its place. */
  embedded(name: string, bytes: Uint8Array): string {
    return this.add({
      later: async (job) => {
        const reading = await job.readInside(name, bytes);
        if ('problem' in reading) return this.unread(`the embedded file ${name} (${reading.problem})`);
        return reading.pages.map((page) => this.insert(page)).join('');
      },
    });
  }

  /** Page breaks with nothing between them count as one, since files often mark the same break twice. */
  async toPages(flowed: string, job: ReadJob): Promise<ReadPage[]> {
    const text = this.withoutHiddenPages(withLineBreaks(await this.fillIn(flowed, job)));
    const pieces = splitPages(text).flatMap((page) => (page.length > LONGEST_PAGE ? paginate(page) : [page]));
    job.checkPages(pieces.length);
    const headings = new Set(this.headings);
    return keepAsidesWhole(pieces).map((piece) => this.pageOf(piece, headings));
  }

  /** For a slide: exactly one page, whatever it holds. */
  async toPage(flowed: string, job: ReadJob): Promise<ReadPage> {
    return this.pageOf(withLineBreaks(await this.fillIn(flowed, job)), new Set(this.headings));
  }

  private insert({ text, ocr, headings, unread = [] }: ReadPage): string {
    this.headings.push(...headings);
    const notes = unread.map((what) => this.unread(what)).join('');
    return text ? paragraph((ocr ? this.add({ scanned: true }) : '') + words(text) + notes) : notes;
  }

  /** Hidden text between two page breaks makes no page. */
  private withoutHiddenPages(text: string): string {
    const isHidden = (aside: Aside): boolean => 'unread' in aside && aside.unread === UNREAD.hidden;
    const pieces = text.split('\f').map((piece, index, { length }) => {
      const isEmpty = piece.replace(ASIDE, '').trim() === '' && this.asidesIn(piece).every(isHidden);
      return isEmpty ? piece : piece + (index < length - 1 ? '\f' : '');
    });
    return pieces.join('');
  }

  private add(aside: Aside): string {
    return `\ufdd4${this.asides.push(aside) - 1}\ufdd5`;
  }

  private asidesIn(text: string): Aside[] {
    return [...text.matchAll(ASIDE)].flatMap(([, index]) => this.asides[Number(index)] ?? []);
  }

  private async fillIn(text: string, job: ReadJob): Promise<string> {
    const filled = new Map<Aside | undefined, string>();
    for (const aside of this.asidesIn(text)) {
      if ('later' in aside) filled.set(aside, await aside.later(job));
      if ('footnote' in aside) aside.footnote = await this.fillIn(aside.footnote, job);
    }
    return text.replace(ASIDE, (mark, index) => filled.get(this.asides[Number(index)]) ?? mark);
  }

  private pageOf(body: string, headings: Set<string>): ReadPage {
    const footnotes = this.asidesIn(body).flatMap((aside) => ('footnote' in aside ? [oneLine(aside.footnote)] : []));
    const whole = [body, ...footnotes].join('\n\n');
    const asides = this.asidesIn(whole);
    const text = whole
      .replace(ASIDE, '')
      .replace(/ {2,}/g, ' ')
      .replace(/^ | $/gm, '')
      .replace(/\n{3,}/g, '\n\n');
    const page = { ...pageOf(text, (each) => headings.has(each)), ocr: asides.some((aside) => 'scanned' in aside) };
    return withUnread(
      page,
      asides.flatMap((aside) => ('unread' in aside ? [aside.unread] : [])),
    );
  }
}

function withLineBreaks(text: string): string {
  return settleStyles(text).replace(/[\s\ufdd0-\ufdd3]{2,}|[\ufdd0-\ufdd3]/g, (run) => {
    if (run.includes(PAGE_BREAK)) return '\f';
    if (run.includes(PARAGRAPH) || /\n.*\n/s.test(run)) return '\n\n';
    return run.trim() || run.includes('\n') ? '\n' : ' ';
  });
}

/** A page that was cut in the middle of an aside's mark gives the rest of it back. */
function keepAsidesWhole(pieces: string[]): string[] {
  const rests = pieces.map((piece) => /^\d*\ufdd5/.exec(piece)?.[0] ?? '');
  return pieces.map((piece, index) => piece.slice(rests[index]?.length) + (rests[index + 1] ?? ''));
}
