// Writes out a table whose cells are known, from the PDF's tags or from its ruled lines.
import { CELL_SEPARATOR } from '../page-text.js';
import { cellsOf, glueBetween } from './cells.js';
import { commonest, type Fragment, isFigure, isListMarker, type Row, rowsOf } from './fragment.js';
import type { Block, Line } from './layout.js';
import { phrasesOf, soleFont } from './phrases.js';
import { inReadingOrder } from './right-to-left.js';
import { settleSuperscripts } from './superscripts.js';
import { areRowsOfTheirOwn, joinLines, stacksFigures } from './wrapped-cells.js';

/** A longer cell is not repeated in each row that it spans. */
const LONGEST_REPEAT = 150;

export interface KnownCell {
  column: number;
  fragments: Fragment[];
  /** It began in an earlier row. */
  repeated?: boolean;
}

interface Cell {
  column: number;
  phrases: Fragment[];
  repeated: boolean;
}

/** Null where the cells only lay out a page or a list, or hold columns of their own. */
export function blockOf(known: KnownCell[][]): Block | null {
  const rows = known
    .map((row) => row.filter(({ fragments }) => fragments.length > 0).map(readCell))
    .filter((row) => row.some(({ repeated }) => !repeated));
  const own = rows.flat().filter(({ repeated }) => !repeated);
  const isPair = (row: Cell[]): boolean => row.length > 1 && !(row.length === 2 && isMarker(row[0]));
  if (!rows.some(isPair) || own.filter(holdsColumns).length > 0.1 * own.length) return null;
  const lines = rows.flatMap(linesOfRow).map(withSignsJoined);
  const used = [...new Set(lines.flatMap((line) => [...line.keys()]))].sort((a, b) => a - b);
  const fragments = known.flat().flatMap((cell) => (cell.repeated ? [] : cell.fragments));
  return {
    left: fragments.reduce((least, { left }) => Math.min(least, left), Number.POSITIVE_INFINITY),
    right: fragments.reduce((most, { right }) => Math.max(most, right), Number.NEGATIVE_INFINITY),
    y: fragments.reduce((least, { y }) => Math.min(least, y), Number.POSITIVE_INFINITY),
    fragments,
    lines: lines.map((line, index) => lineOf(line, used, index === 0)),
  };
}

function readCell({ column, fragments, repeated = false }: KnownCell): Cell {
  const phrases = fragments.length === 1 ? fragments : phrasesOf(rowsOf(settleSuperscripts(fragments)));
  return { column, repeated, phrases: rowsOf(phrases).flatMap(cellsOf) };
}

function isMarker(cell: Cell | undefined): boolean {
  return cell?.phrases.every(({ text }) => isListMarker(text)) ?? false;
}

function holdsColumns({ phrases }: Cell): boolean {
  return phrases.length > 1 && rowsOf(phrases).some((line) => line.slice(1).some(({ text }) => isFigure(text)));
}

/** By column. A row is one line, unless its cells hold several rows with no line or tag between them. */
function linesOfRow(row: Cell[]): Map<number, Fragment>[] {
  const filled = row.filter(({ phrases }) => phrases.length > 0);
  const own = filled.filter(({ repeated }) => !repeated);
  const columns = own.map(({ phrases }) => phrases as Row);
  const tall = columns.filter((column) => rowsOf(column).length > 1);
  if (tall.length < 2 || !(tall.some(stacksFigures) || areRowsOfTheirOwn(columns))) {
    const cells = filled.map(({ column, phrases, repeated }) => ({
      column,
      repeated,
      cell: joinLines(phrases as Row),
    }));
    const shown = cells.filter(({ cell, repeated }) => !repeated || cell.text.length <= LONGEST_REPEAT);
    return [new Map(shown.map(({ column, cell }) => [column, cell]))];
  }
  return rowsOf(columns.flat()).map((line) => {
    const cells = own.map(({ column, phrases }) => ({ column, here: line.filter((each) => phrases.includes(each)) }));
    return new Map(
      cells.filter(({ here }) => here.length > 0).map(({ column, here }) => [column, joinLines(here as Row)]),
    );
  });
}

/** Filings give a currency sign, or a closing bracket, a cell of its own. */
function withSignsJoined(line: Map<number, Fragment>): Map<number, Fragment> {
  const joined: [number, Fragment][] = [];
  for (const [column, cell] of line) {
    const [lastColumn = 0, last] = joined.at(-1) ?? [];
    const glue = last ? glueBetween(last.text, cell.text, false) : null;
    if (!last || glue === null) joined.push([column, cell]);
    else
      joined[joined.length - 1] = [
        /\d/.test(last.text) ? lastColumn : column,
        { ...cell, text: last.text + glue + cell.text },
      ];
  }
  return new Map(joined);
}

function lineOf(line: Map<number, Fragment>, columns: number[], opensParagraph: boolean): Line {
  const cells = [...line.values()];
  const texts = columns.map((column) => line.get(column)?.text ?? '');
  const shown = texts.slice(0, texts.findLastIndex(Boolean) + 1);
  return {
    text: inReadingOrder(shown).join(CELL_SEPARATOR).replace(/ {2}/g, ' ').trim(),
    size: commonest(cells, (cell) => cell.size) ?? 1,
    font: soleFont(cells),
    isTableRow: shown.length > 1,
    opensParagraph,
  };
}
