import { CELL_SEPARATOR } from '../page-text.js';
import { underColumns } from './cells.js';
import { regionsOf } from './columns.js';
import { commonest, type Fragment, isFigure, quantile, rowsOf, startsListItem, startsMidSentence } from './fragment.js';
import { inReadingOrder, phrasesOf, soleFont } from './phrases.js';
import { settleSuperscripts } from './superscripts.js';
import { joinWrappedCells, type TableRow } from './wrapped-cells.js';

export interface Line {
  text: string;
  size: number;
  /** Empty where the line mixes fonts. */
  font: string;
  isTableRow: boolean;
  opensParagraph: boolean;
}

/** How many rows above and below are searched for a table's full set of columns. */
const TABLE_REACH = 6;

/** One layer of a page, as lines in reading order. */
export function layOut(fragments: Fragment[]): Line[] {
  const phrases = phrasesOf(rowsOf(settleSuperscripts(fragments)));
  return regionsOf(phrases).flatMap((region) => linesOf(joinWrappedCells(region).filter((row) => row.cells.length)));
}

export function textOf(lines: Line[]): string {
  return lines.map((line, index) => (index > 0 && line.opensParagraph ? `\n${line.text}` : line.text)).join('\n');
}

function linesOf(rows: TableRow[]): Line[] {
  const leading = usualLeading(rows);
  return rows.map((row, index) => ({
    text: inReadingOrder(cellTexts(rows, index)).join(CELL_SEPARATOR).replace(/ {2}/g, ' ').trim(),
    size: sizeOf(row),
    font: soleFont(row.cells),
    isTableRow: row.cells.length > 1,
    opensParagraph: opensParagraph(rows[index - 1], row, leading),
  }));
}

function cellTexts(rows: TableRow[], index: number): string[] {
  const { cells, top } = rows[index] as TableRow;
  const texts = cells.map((cell) => cell.text);
  if (cells.length < 2 || !texts.slice(1).some(isFigure)) return texts;
  const fuller = rows
    .slice(Math.max(0, index - TABLE_REACH), index + TABLE_REACH + 1)
    .filter((row) => row.cells.length > cells.length && Math.abs(row.top - top) < 1.5 * TABLE_REACH * sizeOf(row))
    .sort((a, b) => b.cells.length - a.cells.length);
  return fuller.map((row) => underColumns(cells, row.cells)).find(Boolean) ?? texts;
}

function sizeOf(row: TableRow): number {
  return commonest(row.cells, (cell) => cell.size) ?? 1;
}

/** The distance between the lines of one sentence, in multiples of the font size. */
function usualLeading(rows: TableRow[]): number {
  const distances = rows.flatMap((row, index) => {
    const above = rows[index - 1];
    return above && startsMidSentence(row.cells[0]?.text ?? '') ? [(row.top - above.bottom) / sizeOf(row)] : [];
  });
  return Math.max(quantile(distances, 0.5) ?? 1.3, 1);
}

function opensParagraph(above: TableRow | undefined, row: TableRow, leading: number): boolean {
  const [last, first] = [above?.cells.at(-1), row.cells[0]];
  if (!above || !last || !first) return true;
  const size = sizeOf(row);
  const distance = (row.top - above.bottom) / size;
  if (above.cells.length > 1 && row.cells.length > 1) return distance > 4;
  if (startsMidSentence(first.text) && distance < 2.6 && !/[.:;]$/.test(last.text)) return false;
  if (distance > 1.25 * leading || Math.abs(sizeOf(above) - size) > 0.12 * size) return true;
  const indent = (first.left - last.left) / size;
  return /[.:]["”’)]?$/.test(last.text) && indent > 0.8 && indent < 5 && !startsListItem(last.text);
}
