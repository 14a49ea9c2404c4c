import { PlainError } from '../../domain/errors.js';
import { MARKED } from '../read/page-text.js';

const MAX_COLUMNS = 2000;
const MAX_ROWS = 5_000_000;
const MAX_CELLS = 30_000_000;
const BLOCK = 8192;

/** A row's place among the rows of its grid that hold anything. */
export type Row = number;

/** Cells as a file holds them, before anything is known about its header. */
export class Grid {
  /** The attachment that it came from, as the start of a sheet's name. */
  file?: string;
  /** What 1,234 or 1.234 means when no other number in the sheet settles it. */
  decimalMark: 'point' | 'likely point' | 'unknown' = 'likely point';
  /** By line: how many columns each merged cell covers, by its first column. */
  readonly spans = new Map<number, Map<number, number>>();
  /** By column: the lines on which a merged cell repeats the value above. */
  readonly repeats = new Map<number, Set<number>>();
  /** Lines with a formula that adds up its own column. */
  readonly totalLines = new Set<number>();
  /** By column: what its number format does to the figures, in words that follow the column's name. */
  readonly formatNotes = new Map<number, string>();
  /** What the file holds beside its cells, such as "a chart". */
  readonly unread: string[] = [];
  /** Words from the printed page's header and footer. */
  readonly margins: string[] = [];
  /** What a web page says around its tables, which may give their unit or what they leave out. */
  readonly prose: string[] = [];

  // A string for each cell would take ten times the size of the file, so cells are joined into blocks.
  private readonly blocks: { text: string; ends: Uint32Array }[] = [];
  private pending: string[] = [];
  private readonly starts = [0];
  private readonly lines: number[] = [];

  constructor(readonly name: string) {}

  get length(): number {
    return this.lines.length;
  }

  /** `line` is the line of the file, or the row of the spreadsheet, from 1. A blank row is not kept. */
  add(line: number, cells: readonly string[]): void {
    if (!cells.some(Boolean)) return;
    const end = (this.starts.at(-1) ?? 0) + cells.length;
    checkWidth(cells.length);
    if (this.length >= MAX_ROWS || end > MAX_CELLS) {
      throw new PlainError(`The table has more than ${MAX_ROWS} rows or ${MAX_CELLS} cells. Split it.`);
    }
    for (const cell of cells) if (this.pending.push(cell) === BLOCK) this.pack();
    this.starts.push(end);
    this.lines.push(line);
  }

  /** Records a merged cell on one of the lines that it covers. */
  merge(line: number, column: number, width: number, repeated: boolean): void {
    if (width > 1) this.spans.set(line, (this.spans.get(line) ?? new Map()).set(column, width));
    if (repeated) this.repeats.set(column, (this.repeats.get(column) ?? new Set<number>()).add(line));
  }

  lineOf(row: Row): number {
    return this.lines[row] ?? 0;
  }

  widthOf(row: Row): number {
    return (this.starts[row + 1] ?? 0) - (this.starts[row] ?? 0);
  }

  cell(row: Row, column: number): string {
    if (column >= this.widthOf(row)) return '';
    const index = (this.starts[row] ?? 0) + column;
    const [block, at] = [this.blocks[Math.floor(index / BLOCK)], index % BLOCK];
    return block ? block.text.slice(block.ends[at], block.ends[at + 1]) : (this.pending[at] ?? '');
  }

  cells(row: Row): string[] {
    const cells = [];
    for (let column = 0; column < this.widthOf(row); column++) cells.push(this.cell(row, column));
    return cells;
  }

  /** The row's first cell that holds anything. */
  labelOf(row: Row): string {
    let label = '';
    for (let column = 0; !label && column < this.widthOf(row); column++) label = this.cell(row, column);
    return label;
  }

  /** How many of its cells hold anything, counted no further than `enough`. */
  filled(row: Row, enough = Number.POSITIVE_INFINITY): number {
    let count = 0;
    for (let column = 0; count < enough && column < this.widthOf(row); column++) if (this.cell(row, column)) count++;
    return count;
  }

  /** Whether a blank line parts the row from the one before. */
  followsGap(row: Row): boolean {
    return this.lineOf(row) > this.lineOf(row - 1) + 1;
  }

  private pack(): void {
    const ends = new Uint32Array(BLOCK + 1);
    for (const [at, cell] of this.pending.entries()) ends[at + 1] = (ends[at] ?? 0) + cell.length;
    this.blocks.push({ text: this.pending.join(''), ends });
    this.pending = [];
  }
}

export function checkWidth(columns: number): void {
  if (columns > MAX_COLUMNS) throw new PlainError(`The table has more than ${MAX_COLUMNS} columns.`);
}

export interface Column {
  name: string;
  cell(row: Row): string;
  /** Whether a merged cell only repeats the row above, so that its figure must not be added again. */
  repeats?(row: Row): boolean;
  /** Said in any result that uses the column. */
  note?: string;
}

/** One table of a grid. */
export interface Sheet {
  name: string;
  grid: Grid;
  /** The lines of text above the header. */
  preamble: string[];
  columns: Column[];
  rows: Row[];
  /** Totals, notes and the names of sections, which are not data. */
  leftOut: Row[];
  /** Said in every result. */
  notes: string[];
}

const MISSING = /^(?:|[-–—]+|\?|n\.?a\.?|n\/a|#n\/a|nan|null|none|\\n)$/i;

/** A cell without its footnote marks and struck-out parts. */
export function unmarked(cell: string): string {
  return cell.includes('[') ? cell.replace(MARKED, '').trim() : cell;
}

export function isMissing(cell: string): boolean {
  const text = unmarked(cell);
  return text.length <= 4 && MISSING.test(text);
}

/** Finds a name as people type it: `Total bill` finds `total_bill`. */
export function indexOfName(names: string[], wanted: string): number {
  const loose = (name: string) =>
    unmarked(name)
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s_"'`[\]-]+/g, '');
  return names.includes(wanted) ? names.indexOf(wanted) : names.map(loose).indexOf(loose(wanted));
}

export function columnNames({ columns }: Sheet): string[] {
  return columns.map((column) => column.name);
}

export function findColumn(sheet: Sheet, name: string): Column | undefined {
  return sheet.columns[indexOfName(columnNames(sheet), name)];
}

export function columnNamed(sheet: Sheet, name: string): Column {
  const column = findColumn(sheet, name);
  if (column) return column;
  throw new PlainError(`There is no column "${name}". The columns are: ${columnNames(sheet).join(', ')}.`);
}

/** One name, or several with commas. */
export function columnsNamed(sheet: Sheet, names: string): Column[] {
  const parts = findColumn(sheet, names) ? [names] : names.split(/,| and /);
  return parts.map((name) => columnNamed(sheet, name.trim()));
}
