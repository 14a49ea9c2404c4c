import { CELL_SEPARATOR } from '../page-text.js';
import { regionsOf } from './columns.js';
import { commonest, type Fragment, quantile, type Row, rowsOf, startsListItem, startsMidSentence } from './fragment.js';
import { phrasesOf, soleFont } from './phrases.js';
import { inReadingOrder } from './right-to-left.js';
import { cellTexts, type RunningTable } from './sparse-rows.js';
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

/** A table or a picture that has been read already, and only needs its place among the rest. */
export interface Block extends Pick<Fragment, 'left' | 'right' | 'y'> {
  lines: Line[];
  /** The text that it was made from. */
  fragments: Fragment[];
}

/** One layer of a page, as lines in reading order. */
export function layOut(fragments: Fragment[], blocks: Block[] = [], running?: RunningTable): Line[] {
  const standIns = new Map<Fragment, Line[]>();
  for (const { left, right, y, lines, fragments: own } of blocks) {
    standIns.set({ left, right, y, text: '', size: own[0]?.size ?? 1, font: '', order: own[0]?.order ?? 0 }, lines);
  }
  const phrases = phrasesOf(rowsOf(settleSuperscripts(fragments)));
  return regionsOf([...phrases, ...standIns.keys()]).flatMap((region) => {
    const lines: Line[] = [];
    const waiting: Row[] = [];
    for (const row of region) {
      const text = row.filter((phrase) => !standIns.has(phrase));
      if (text.length > 0) waiting.push(text as Row);
      if (text.length < row.length)
        lines.push(...linesOf(waiting.splice(0), running), ...row.flatMap((each) => standIns.get(each) ?? []));
    }
    return [...lines, ...linesOf(waiting, running)];
  });
}

export function textOf(lines: Line[]): string {
  return lines.map((line, index) => (index > 0 && line.opensParagraph ? `\n${line.text}` : line.text)).join('\n');
}

function linesOf(region: Row[], running?: RunningTable): Line[] {
  const rows = joinWrappedCells(region).filter((row) => row.cells.length > 0);
  const [leading, texts] = [usualLeading(rows), cellTexts(rows, running)];
  return rows.map((row, index) => ({
    text: inReadingOrder(texts[index] ?? [])
      .join(CELL_SEPARATOR)
      .replace(/ {2}/g, ' ')
      .trim(),
    size: sizeOf(row),
    font: soleFont(row.cells),
    isTableRow: row.cells.length > 1,
    opensParagraph: opensParagraph(rows[index - 1], row, leading),
  }));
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
