import { PlainError } from '../../domain/errors.js';
import { type Block, checkIsHeader, repeatsRow, rowsBetween } from './header.js';
import { isNumber } from './numeric.js';
import { type Column, type Grid, indexOfName, type Row, type Sheet, unmarked } from './sheet.js';
import { findTotals } from './totals.js';
import { shown } from './wording.js';

/** A title may be the only place that gives the figures' scale. */
const SCALE = /\b(?:thousand|million|billion|lakh|lac|crore|mn|bn)s?\b|['’]000/i;

/** Finds the data among a table's totals, notes and names of sections. */
export function sheetOf(grid: Grid, block: Block, name: string): Sheet {
  checkIsHeader(grid, block);
  const { start, first, last, end, names } = block;
  const headers = rowsBetween(first, last + 1).map((row) => grid.cells(row));
  const all = rowsBetween(last + 1, end);
  const repeated = new Set(all.filter((row) => headers.some((cells) => repeatsRow(grid, row, cells))));
  const body = without(all, repeated);
  const isWide = names.filter(Boolean).length > 1;
  const isLone = (row: Row): boolean => isWide && grid.filled(row, 2) === 1 && !isNumber(grid.labelOf(row));
  const notes = notesIn(grid, body, isLone, repeated);
  const sections = sectionsIn(grid, without(body, notes), isLone, names);
  const entries = without(without(body, notes), sections);
  const titles = rowsBetween(start, first).map((row) => grid.cells(row).filter(Boolean).join(' '));
  const preamble = start === 0 ? titles.concat(grid.prose) : titles;
  const sheet = {
    name,
    grid,
    preamble,
    columns: columnsOf(grid, names, entries),
    rows: entries,
    leftOut: [],
    notes: [],
  };
  const { totals, doubts } = findTotals(sheet, sections);
  const rows = without(entries, totals);
  checkWidths(grid, block, rows);
  const rejoined = [...repeated].find((row) => grid.followsGap(row) && !grid.followsGap(row + 1));
  return {
    ...sheet,
    columns: [...withLabelsCarriedDown(sheet.columns, rows), ...sectionColumn(sheet, sections)],
    rows,
    leftOut: [...notes, ...sections, ...totals].sort((a, b) => a - b),
    notes: [
      ...preamble
        .filter((line) => SCALE.test(line))
        .slice(-2)
        .map((line) => `With the table: "${shown(line)}".`),
      ...doubts,
      ...(rejoined ? [`The header comes again on line ${grid.lineOf(rejoined)}. The rows after it are included.`] : []),
    ],
  };
}

function without(rows: Row[], unwanted: Set<Row>): Row[] {
  return unwanted.size === 0 ? rows : rows.filter((row) => !unwanted.has(row));
}

function columnsOf(grid: Grid, headings: string[], rows: Row[]): Column[] {
  const used = [...headings.keys()].filter((index) => headings[index] || rows.some((row) => grid.cell(row, index)));
  const names = used.map((index, place) => headings[index]?.replace(/\s+/g, ' ') || `column ${place + 1}`);
  return used.map((index, place) => {
    const own = names[place] ?? '';
    const name = names.indexOf(own) === place ? own : `${own} (column ${place + 1})`;
    const [repeats, format] = [grid.repeats.get(index), grid.formatNotes.get(index)];
    return {
      name,
      cell: (row) => grid.cell(row, index),
      repeats: repeats && ((row) => repeats.has(grid.lineOf(row))),
      note: format && `${name} ${format}`,
    };
  });
}

function notesIn(grid: Grid, body: Row[], isLone: (row: Row) => boolean, repeatedHeaders: Set<Row>): Set<Row> {
  const found = body.filter((row, index) => {
    if (index === 0 && isUnitsRow(grid, row, body[1])) return true;
    const label = grid.labelOf(row);
    if (label.startsWith('#')) return label.startsWith('# ') || (grid.widthOf(row) === 1 && isLone(row));
    if (label.startsWith('[struck out: ')) return !grid.cells(row).some(unmarked);
    // A printed report repeats its title above each page's header.
    return repeatedHeaders.size > 0 && isLone(row) && [1, 2].some((ahead) => repeatedHeaders.has(row + ahead));
  });
  // A last row with only a name may be data with its figures missing, so a note must also stand apart or read as one.
  const tail = body.slice(body.findLastIndex((row) => !isLone(row)) + 1);
  const apart = tail[0] !== undefined && grid.followsGap(tail[0]);
  const notes = tail.filter((row) => apart || grid.widthOf(row) === 1 || /^[*(]|:| .* .* /.test(grid.labelOf(row)));
  return new Set([...found, ...notes]);
}

/** Under the header, a row that gives each column's unit, such as "(₹ crore)", above where the numbers begin. */
function isUnitsRow(grid: Grid, row: Row, next: Row | undefined): boolean {
  const cells = grid.cells(row);
  if (next === undefined || cells.some(isNumber)) return false;
  const aboveNumbers = cells.filter((_, column) => isNumber(grid.cell(next, column)));
  const bracketed = cells.every((cell) => /^(?:|[([].*[)\]])$/.test(cell));
  return bracketed || (cells[0] === '' && aboveNumbers.some(Boolean));
}

/** Rows that only name the rows beneath. A name with its figures missing looks the same, so more is needed. */
function sectionsIn(grid: Grid, rows: Row[], isLone: (row: Row) => boolean, names: string[]): Set<Row> {
  const lone = rows.filter(isLone);
  if (lone.length === 0 || lone.length > rows.length / 2) return new Set();
  const isCapitals = (row: Row): boolean => /^\P{Ll}*\p{Lu}{3}\P{Ll}*$/u.test(grid.labelOf(row));
  const entries = rows.slice(0, 200).filter((row) => !isLone(row));
  const capitalsStandOut = entries.filter(isCapitals).length < entries.length / 2;
  const columnOf = (row: Row): number => grid.cells(row).findIndex(Boolean);
  const leads = (row: Row, count: number): boolean =>
    rowsBetween(row + 1, row + 1 + count).every((below) => below <= (rows.at(-1) ?? 0) && !isLone(below));
  // From the very top, each of several names leads some rows.
  const fewest = names.filter(Boolean).length > 2 ? 1 : 2;
  const isPattern =
    lone[0] === rows[0] && lone.length > 1 && lone.every((row) => leads(row, fewest) || leads(row + 1, fewest));
  const isSection = (row: Row): boolean => {
    if (grid.repeats.get(columnOf(row))?.has(grid.lineOf(row))) return true;
    if (grid.spans.has(grid.lineOf(row)) || grid.labelOf(row).endsWith(':')) return true;
    const hasOwnColumn = entries.every((entry) => !grid.cell(entry, columnOf(row)));
    const standsApart = grid.followsGap(row) && !grid.followsGap(row + 1);
    return row !== rows.at(-1) && (isPattern || hasOwnColumn || standsApart || (capitalsStandOut && isCapitals(row)));
  };
  return new Set(lone.filter(isSection));
}

/** Lets a question group or filter by the section that a row is in. */
function sectionColumn({ grid, columns }: Sheet, sections: Set<Row>): Column[] {
  const taken = columns.map(({ name }) => name);
  if (sections.size === 0 || indexOfName(taken, 'section') !== -1) return [];
  const labels: string[] = [];
  const [first = 0] = sections;
  const cell = (row: Row): string => {
    for (let at = first + labels.length; at <= row; at++) {
      labels.push(sections.has(at) ? grid.labelOf(at).replace(/:$/, '') : (labels.at(-1) ?? ''));
    }
    return labels[row - first] ?? '';
  };
  return [{ name: 'section', cell }];
}

/** Saved as CSV, a merged cell leaves its name on its first row and blanks beneath. So does a pivot table. */
function withLabelsCarriedDown(columns: Column[], rows: Row[]): Column[] {
  const [first, second, ...rest] = columns;
  if (!first || !second || first.repeats || !first.cell(rows[0] ?? 0)) return columns;
  const blanks = rows.reduce((count, row) => count + Number(first.cell(row) === ''), 0);
  if (blanks < Math.max(2, rows.length / 3) || !rows.every(second.cell)) return columns;
  const labels = rows.map(first.cell).filter(Boolean);
  if (labels.length < 2 || new Set(labels).size < labels.length || labels.some(isNumber)) return columns;
  const carried = new Map<Row, string>();
  for (const [index, row] of rows.entries())
    carried.set(row, first.cell(row) || (carried.get(rows[index - 1] ?? 0) ?? ''));
  const note = `${first.name} is blank in ${blanks} rows, which are taken to continue the value above.`;
  return [{ name: first.name, cell: (row) => carried.get(row) ?? '', note }, second, ...rest];
}

function checkWidths(grid: Grid, { names, last }: Block, rows: Row[]): void {
  const width = names.length;
  const wide = rows.find((row) => grid.widthOf(row) > width && grid.cells(row).slice(width).some(Boolean));
  if (wide === undefined) return;
  throw new PlainError(
    `Line ${grid.lineOf(wide)} has ${grid.widthOf(wide)} cells, but the header on line ${grid.lineOf(last)} has ${width}. ` +
      'Put quotes around any value that holds the separator, such as "1,350".',
  );
}
