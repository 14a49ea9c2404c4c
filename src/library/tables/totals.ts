// A row is a total when its name says so, or when its figures are the sums of other rows' and that is no coincidence.

import { isYear } from './header.js';
import { isNumber, isNumeric, roughReader } from './numeric.js';
import { type Column, type Row, type Sheet, unmarked } from './sheet.js';
import { digitsIn, findSubtotals, SURE_INSIDE } from './subtotals.js';
import { shown } from './wording.js';

const TOTAL = /^(?:(?:grand|sub)[ -]?)?totals?:?$/i;
const HINT = /total|^all\b|\b(?:sum|overall|combined|consolidated|aggregate|whole)\b|gesamt|summe|totaal|合計|合计|कुल/i;
const AVERAGE = /^(?:average|avg\.?|mean):?$/i;
const STATISTIC = /^(?:average|avg|mean|median|max(?:imum)?|min(?:imum)?|highest|lowest|count)[.:]?$/i;
const PART_OF_ROW_ABOVE = /^[-–( ]*(?:of which|thereof|o\/w)\b/i;
const CARRIED = /^(?:balance |total )?(?:carried (?:forward|over|down)|c\/[fd])(?: to .*)?:?$/i;
const BROUGHT = /^(?:balance |total )?(?:brought (?:forward|down)|b\/[fd])\b/i;
const MOST_COLUMNS = 12;
/** How many earlier totals and sections a sum may start from, beside the top of the table. */
const MOST_STARTS = 6;
/** Statements with unnamed subtotals are short, and searching a longer table for them is slow. */
const MOST_RECONCILED = 5000;
/** Matching digits that rule out chance, for a row at the top or foot. */
const SURE_AT_EDGE = 3;
/** The same, at the foot, for a sum that is off by rounding. */
const SURE_ROUNDED = 4;

/** The sums of the entries above some row, and how many there are. */
interface Mark {
  sums: number[];
  count: number;
}

interface Match {
  /** The share of the row's figures that are sums. */
  share: number;
  /** The significant digits of those figures. */
  digits: number;
  count: number;
}

export function findTotals(sheet: Sheet, sections: Set<Row>): { totals: Set<Row>; doubts: string[] } {
  const { grid, rows } = sheet;
  const isAmounts = (column: Column): boolean => isNumeric(sheet, column) && !isYear(column.cell(rows[0] ?? 0));
  const amounts = sheet.columns.filter(isAmounts);
  const texts = sheet.columns.filter((column) => !amounts.includes(column));
  const readers = amounts.slice(0, MOST_COLUMNS).map((column) => roughReader(sheet, column));
  const valuesOf = (row: Row): number[] => readers.map((read) => read(row));
  const isNamedTotal = (row: Row): boolean => TOTAL.test(unmarked(grid.labelOf(row)).split(' ')[0] ?? '');
  const totals = new Set<Row>();
  const doubts = new Map<Row, string>();
  const here: Mark = { sums: readers.map(() => 0), count: 0 };
  const starts: Mark[] = [structuredClone(here)];
  const startAgain = (): void => {
    if (starts.push(structuredClone(here)) > MOST_STARTS + 1) starts.splice(1, 1);
  };

  const judge = (row: Row, values: number[], isEdge: boolean, from: Mark[]): void => {
    const label = unmarked(grid.labelOf(row));
    const isHinted = texts.some((column) => HINT.test(column.cell(row)));
    const isNamed = isHinted && (TOTAL.test(label) || label === `${grid.labelOf(row - 1)} Total`);
    if (grid.totalLines.has(grid.lineOf(row)) || (isNamed && grid.cells(row).some(isNumber)))
      return void totals.add(row);
    if (isEdge && AVERAGE.test(label) && isMean(values, here)) return void totals.add(row);
    if (repeatsOtherRows([grid.labelOf(row - 1), label, grid.labelOf(row + 1)], totals.has(row - 1)))
      return void totals.add(row);
    const match = bestMatch(values, here, from, isHinted);
    if (!match) {
      const rounded = isEdge ? bestMatch(values, here, from, true) : null;
      if (rounded && rounded.count > 2 && rounded.share >= 0.5 && rounded.digits >= SURE_ROUNDED) totals.add(row);
      else if (isEdge && isHinted && isNamedTotal(row))
        doubt(row, 'is named as a total but is not the sum of the rest');
      return;
    }
    const isUnnamed = texts.length > 0 && texts.every((column) => !column.cell(row) || column.repeats?.(row));
    // Two rows add up to a third by chance far more often than many do.
    const digits = match.digits - (match.count === 2 ? 2 : 0);
    const isSure = match.count > 1 && match.share >= 0.5 && digits >= (isEdge ? SURE_AT_EDGE : SURE_INSIDE);
    const looksIt = isUnnamed && match.count > 1 && match.share >= 0.5 && (isEdge || match.digits >= SURE_AT_EDGE);
    if ((isHinted && (match.count > 1 || /total/i.test(label))) || looksIt || isSure) totals.add(row);
    else if (isEdge && match.count > 2 && match.share >= 0.5)
      doubt(row, 'equals the sum of the rest, so it may be a total');
  };
  const doubt = (row: Row, why: string): void => {
    if (doubts.size < 3)
      doubts.set(row, `Line ${grid.lineOf(row)}, "${shown(grid.labelOf(row))}", ${why}. It is counted as data.`);
  };

  for (const [index, row] of rows.entries()) {
    if (sections.has(row - 1)) startAgain();
    const values = valuesOf(row);
    judge(
      row,
      values,
      index >= rows.length - 1 || sections.has(row + 1) || AVERAGE.test(grid.labelOf(row + 1)),
      starts,
    );
    if (totals.has(row)) startAgain();
    else {
      for (const [column, value] of values.entries()) here.sums[column] = (here.sums[column] ?? 0) + (value || 0);
      here.count++;
    }
  }
  // A total may also come first.
  const [top] = rows;
  if (top !== undefined && !totals.has(top) && here.count > 2) {
    const values = valuesOf(top);
    judge(top, values, true, [{ sums: values.map((value) => value || 0), count: 1 }]);
  }

  // The sheet's own last total is a check on all of the above.
  const last = rows.findLast((row) => !totals.has(row) || isNamedTotal(row));
  const foot = last !== undefined && isNamedTotal(last) && valuesOf(last).some(Boolean) ? last : null;
  const isSound =
    foot !== null && totals.has(foot) && (here.count === 0 || bestMatch(valuesOf(foot), here, starts, true));
  // With no total to go by, rows that have several labels are more likely a journal's, whose debits equal its credits.
  if (!isSound && rows.length <= MOST_RECONCILED && (foot !== null || texts.length === 1)) {
    const entries = rows.flatMap((row) => (row === foot || totals.has(row) ? [] : { row, values: valuesOf(row) }));
    const subtotals = findSubtotals(entries, foot === null ? null : valuesOf(foot));
    for (const row of [...subtotals, ...(subtotals.length > 0 && foot !== null ? [foot] : [])]) {
      totals.add(row);
      doubts.delete(row);
    }
    if (subtotals.length === 0 && foot !== null && totals.has(foot))
      doubts.set(foot, `The rows counted do not add up to the sheet's own total on line ${grid.lineOf(foot)}.`);
  }
  return { totals, doubts: [...doubts.values()] };
}

/** By its name and its neighbours': a part of that row, a page's running sum, or a statistic under a total. */
function repeatsOtherRows([above = '', label = '', below = '']: string[], followsTotal: boolean): boolean {
  if (PART_OF_ROW_ABOVE.test(label) || (CARRIED.test(label) && BROUGHT.test(below))) return true;
  return followsTotal && (STATISTIC.test(label) || (BROUGHT.test(label) && CARRIED.test(above)));
}

/** A row that is named as a total may differ from the sum by what its entries were rounded by. */
function bestMatch(values: number[], here: Mark, starts: Mark[], allowRounding: boolean): Match | null {
  let best: Match | null = null;
  for (const start of starts) {
    const count = here.count - start.count;
    const matched = values.filter((value, column) => {
      const gap = Math.abs((here.sums[column] ?? 0) - (start.sums[column] ?? 0) - value);
      const rounding = allowRounding ? Math.min(count * lastPlace(value), 0.005 * Math.abs(value)) : 0;
      return count > 0 && value !== 0 && gap <= rounding + 1e-11 * Math.abs(here.sums[column] ?? 0);
    });
    if (matched.length === 0) continue;
    const share = matched.length / values.filter(Boolean).length;
    const match = { share, count, digits: digitsIn(matched) };
    if (!best || (count > 1 && (best.count === 1 || share > best.share))) best = match;
  }
  return best;
}

function isMean(values: number[], { sums, count }: Mark): boolean {
  return values.some((value, column) => Math.abs((sums[column] ?? 0) / count - value) <= lastPlace(value) / 2);
}

function lastPlace(value: number): number {
  return 10 ** -(String(value).split('.')[1]?.length ?? 0);
}
