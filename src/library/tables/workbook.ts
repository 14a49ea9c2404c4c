import { createRequire } from 'node:module';
import type * as SheetJs from '@e965/xlsx';
import { zipSync } from 'fflate';
import { messageOf, PlainError } from '../../domain/errors.js';
import { asBuffer, containerOf, decodeText, markupOf } from '../read/bytes.js';
import { Flow, plain } from '../read/flow.js';
import { HtmlPage } from '../read/html/render.js';
import { formatNumber, type NumberFormat, parseFormat } from '../read/office/number-format.js';
import { OfficePackage } from '../read/office/package.js';
import { struckOut, UNREAD } from '../read/page-text.js';
import type { ReadJob } from '../read/read-file.js';
import type { Content } from '../read/reading.js';
import { readDelimited } from './delimited.js';
import { htmlGrids } from './html-table.js';
import { outline } from './outline.js';
import { checkWidth, Grid } from './sheet.js';
import { type SheetExtras, sheetExtras } from './workbook-extras.js';

// Only its CommonJS build brings the code pages that an old .xls needs.
const XLSX: typeof SheetJs = createRequire(import.meta.url)('@e965/xlsx');

const NOT_A_WORKBOOK = 'The file is not an Excel workbook: it has no sheets. Check its extension.';
/** How many days later a workbook from an old Mac starts to count. */
const DAYS_TO_1904 = 1462;
/** A formula that only adds up, nets or summarises cells, once their addresses are taken out. */
const SUMMARY = /^(?:(?:SUM|AVERAGE|MEDIAN|MAX|MIN|COUNTA?)\(|SUBTOTAL\(\d+|[-+,;() ])+$/i;
const ADDRESSES = /\$?\b[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?/gi;

export async function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  return outline(await readGrids(bytes, job));
}

/** Goes by what the file holds: banks' systems export web pages and tabbed text under the name .xls. */
export async function readGrids(bytes: Uint8Array, job: ReadJob): Promise<Grid[]> {
  const [container, markup] = [containerOf(bytes), markupOf(bytes)];
  if (markup === 'html' || markup === 'mime') return htmlGrids(bytes);
  if (markup === 'excel xml') return gridsOf(open(decodeText(bytes)), new Map());
  if (container === 'compound') return gridsOf(open(asBuffer(bytes)), new Map());
  if (container !== 'zip') {
    const grid = readDelimited(bytes);
    if (grid.length > 1 && grid.filled(grid.length >> 1) > 1) return [grid];
    throw new PlainError(NOT_A_WORKBOOK);
  }
  const file = new OfficePackage(bytes, job);
  const parts = Object.entries(file.parts).filter(([path]) => !/\/(?:media|embeddings)\//.test(path));
  if (!parts.some(([path]) => /workbook[^/]*\.(?:xml|bin)$|^content\.xml$/i.test(path))) {
    throw new PlainError(NOT_A_WORKBOOK);
  }
  const extras = sheetExtras(file);
  // Packed again without compression, so that SheetJS unpacks nothing that has not been measured.
  return gridsOf(open(asBuffer(zipSync(Object.fromEntries(parts), { level: 0 }))), extras);
}

function open(data: Buffer | string): SheetJs.WorkBook {
  try {
    const type = typeof data === 'string' ? 'string' : 'buffer';
    return XLSX.read(data, { type, dense: true, cellNF: true, cellText: false, UTC: true });
  } catch (error) {
    if (!/password|encrypt/i.test(messageOf(error))) throw error;
    throw new PlainError('The file needs a password. Save a copy without one.', { cause: error });
  }
}

/** Every visible sheet, with each formula as its last saved result. */
function gridsOf(workbook: SheetJs.WorkBook, extras: Map<string, SheetExtras>): Grid[] {
  const epochDays = workbook.Workbook?.WBProps?.date1904 ? DAYS_TO_1904 : 0;
  return workbook.SheetNames.map((name, index) => {
    const grid = new Grid(name);
    const [sheet, own] = [workbook.Sheets[name], extras.get(name)];
    if (workbook.Workbook?.Sheets?.[index]?.Hidden || own?.hidden) grid.unread.push('a hidden sheet');
    else if (!sheet) grid.unread.push(`the damaged sheet "${name}"`);
    else if (sheet['!type'] === 'chart') grid.unread.push(UNREAD.chart);
    else new SheetCopy(grid, sheet, epochDays, own).copy();
    delete workbook.Sheets[name];
    return grid;
  });
}

/** Copies one worksheet into a grid. */
class SheetCopy {
  private readonly rows: (SheetJs.CellObject | undefined)[][];
  private readonly formats = new Map<string | number | undefined, NumberFormat>();
  /** The columns whose numbers are not all shown with the same words beside them. */
  private readonly mixed = new Set<number>();

  constructor(
    private readonly grid: Grid,
    private readonly sheet: SheetJs.WorkSheet,
    private readonly epochDays: number,
    private readonly extras: SheetExtras | undefined,
  ) {
    this.rows = sheet['!data'] ?? [];
  }

  copy(): void {
    const { grid, rows, extras } = this;
    grid.unread.push(...(extras?.unread ?? []));
    grid.margins.push(...(extras?.margins ?? []));
    const width = this.survey();
    checkWidth(width);
    const merges = this.sheet['!merges']?.toSorted((a, b) => b.s.r - a.s.r) ?? [];
    let open: SheetJs.Range[] = [];
    rows.forEach((row, r) => {
      // A sheet has no ragged rows: a value under no heading is a column without a name.
      const cells = Array.from({ length: width }, (_, c) => this.textAt(r, c));
      while ((merges.at(-1)?.s.r ?? r + 1) <= r) open.push(...merges.splice(-1));
      open = open.filter(({ e }) => e.r >= r);
      if (!cells.some(Boolean)) return;
      for (const { s, e } of open.filter((merge) => merge.s.c < width)) {
        cells.fill('', s.c, e.c + 1)[s.c] = this.textAt(s.r, s.c);
        grid.merge(r + 1, s.c, e.c - s.c + 1, r > s.r);
      }
      if (row.some((cell, c) => cell?.f && totalsOwnColumn(cell.f, r, c))) grid.totalLines.add(r + 1);
      grid.add(r + 1, cells);
    });
  }

  /** Notes what each column's number formats do, and gives the width. */
  private survey(): number {
    const { grid } = this;
    const used = new Map<number, Set<NumberFormat>>();
    let width = 0;
    this.rows.forEach((row) => {
      row.forEach((cell, column) => {
        if (cell?.c && !grid.unread.includes(UNREAD.comments)) grid.unread.push(UNREAD.comments);
        if (cell && (cell.t === 'e' || (cell.v ?? '') !== '')) width = Math.max(width, column + 1);
        if (cell?.t !== 'n') return;
        if (!Number.isInteger(cell.v)) grid.decimalMark = 'point';
        const format = this.formatOf(cell);
        if (format.kind === 'number' && (format.power > 0 || (format.label && format.label !== '%'))) {
          used.set(column, (used.get(column) ?? new Set<NumberFormat>()).add(format));
        }
      });
    });
    for (const [column, formats] of used) {
      const notes = new Set([...formats].map(noteOn));
      if (notes.size > 1) this.mixed.add(column);
      const several = 'has several number formats. Its figures are given as they are stored, not as they show.';
      grid.formatNotes.set(column, notes.size > 1 ? several : ([...notes][0] ?? ''));
    }
    return width;
  }

  private formatOf({ z }: SheetJs.CellObject): NumberFormat {
    const format =
      this.formats.get(z) ?? parseFormat(typeof z === 'number' ? (XLSX.SSF.get_table()[z] ?? '') : (z ?? ''));
    this.formats.set(z, format);
    return format;
  }

  private textAt(r: number, c: number): string {
    const mark = this.extras?.cells.size ? this.extras.cells.get(XLSX.utils.encode_cell({ r, c })) : undefined;
    if (typeof mark === 'object') return mark.text;
    if (mark === 'uncalculated') return '#UNCALCULATED';
    const cell = this.rows[r]?.[c];
    const text = cell ? this.valueOf(cell, c) : '';
    return mark === 'struck' && text ? struckOut(text) : text;
  }

  private valueOf(cell: SheetJs.CellObject, column: number): string {
    const { t: type, v: value, h: html } = cell;
    if (type === 'e') return XLSX.utils.format_cell(cell) || '#ERROR';
    if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
    if (value instanceof Date) return value.toJSON().slice(0, 19).replace('T00:00:00', '').replace('T', ' ');
    if (typeof value === 'number') {
      const format = this.formatOf(cell);
      if (!this.mixed.has(column)) return formatNumber(value, format, this.epochDays);
      // Words that differ from row to row, such as Dr and Cr, are kept, so that such figures are never added.
      const label = format.power === 0 && format.kind === 'number' ? format.label : '';
      return `${formatNumber(value, { ...format, power: 0 }, this.epochDays)} ${label}`.trim();
    }
    if (html && /<(?:s|sup)>/.test(html)) return plain(new HtmlPage(html, new Flow()).render());
    return (value ?? '').trim();
  }
}

function noteOn({ power, label }: NumberFormat): string {
  const divisor = (10 ** power).toLocaleString('en');
  if (power === 0) return `is shown in the sheet with "${label}" beside each figure.`;
  return label
    ? `is given in full. The sheet's number format shows it divided by ${divisor}, with "${label}".`
    : `is given as the sheet shows it: its number format divides the stored figures by ${divisor}.`;
}

/** A running total, whose stretch is in another column or includes its own row, is not one. Nor is a balancing figure. */
function totalsOwnColumn(formula: string, r: number, c: number): boolean {
  if (!SUMMARY.test(formula.replace(ADDRESSES, ''))) return false;
  const ranges = (formula.toUpperCase().match(ADDRESSES) ?? []).map((range) =>
    XLSX.utils.decode_range(range.replaceAll('$', '')),
  );
  const cells = ranges.reduce((count, { s, e }) => count + e.r - s.r + 1, 0);
  const isOnOneSide = ranges.every(({ e }) => e.r < r) || ranges.every(({ s }) => s.r > r);
  return cells > 1 && isOnOneSide && ranges.every(({ s, e }) => s.c === c && e.c === c);
}
