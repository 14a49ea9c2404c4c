import { PlainError } from '../../domain/errors.js';
import { group } from './group.js';
import { isNumeric } from './numeric.js';
import type { TableQuery } from './query.js';
import type { Table } from './read-table.js';
import { findColumn, indexOfName, type Sheet } from './sheet.js';
import { describe, list, missing, top } from './summaries.js';
import { parseWhere } from './where.js';
import { counted, shown } from './wording.js';

const OPERATIONS = { group, missing, describe, top, list };

/** The result in words and rows, ending with what it was worked out from. The same input gives the same text. */
export function analyse(table: Table, query: TableQuery): string {
  const sheet = (query.sheet ? undefined : obviousSheet(table, query)) ?? sheetNamed(table, query.sheet);
  const filter = query.where ? parseWhere(sheet, query.where) : null;
  const rows = filter ? sheet.rows.filter(filter.test) : sheet.rows;
  const result = rows.length > 0 ? OPERATIONS[operationOf(query)](sheet, rows, query) : ['No rows match.'];
  const place = table.sheets.length > 1 ? ` of sheet "${sheet.name}"` : '';
  const all = counted(sheet.rows.length, 'row') + place;
  const basis = filter ? `From ${rows.length} of ${all}, where ${query.where}.` : `From ${all}.`;
  const parted = result.at(-1)?.includes(' | ') ? [...result, ''] : result;
  return [
    ...parted,
    ...new Set(filter?.notes),
    ...columnNotes(sheet, query),
    ...leftOutNote(sheet),
    ...sheet.notes,
    basis,
  ].join('\n');
}

/** The top regions by total deposits are groups, not rows. */
function operationOf({ operation, by, aggregate }: TableQuery): TableQuery['operation'] {
  return operation === 'top' && by && aggregate && !['min', 'max'].includes(aggregate) ? 'group' : operation;
}

/** The only sheet that has the columns asked for. One of a single column is taken for notes. */
function obviousSheet({ sheets }: Table, { column, by }: TableQuery): Sheet | undefined {
  const has = (sheet: Sheet) => [column, by].every((name) => !name || findColumn(sheet, name));
  const tables = sheets.filter((sheet) => sheet.columns.length > 1 && sheet.rows.length > 0);
  return [sheets, sheets.filter(has), tables].find((choice) => choice.length === 1)?.[0];
}

function sheetNamed({ sheets, unread }: Table, name: string | undefined): Sheet {
  const all = [...sheets, ...unread];
  const names = all.map((sheet) => sheet.name);
  const found = name ? all[indexOfName(names, name)] : undefined;
  if (found && 'problem' in found) throw new PlainError(found.problem);
  if (found) return found;
  const problem = name ? `There is no sheet "${name}".` : 'The file has several sheets or tables, so give `sheet`.';
  throw new PlainError(`${problem} The sheets are: ${names.join(', ')}.`);
}

/** On the columns that the query names, or on all where the result shows them all. */
function columnNotes(sheet: Sheet, { operation, column, by, where }: TableQuery): string[] {
  const named = [column, by].map((name) => (name ? findColumn(sheet, name) : undefined));
  const text = `${column} ${by} ${where}`.toLowerCase();
  const showsAll = operation === 'top' || (operation !== 'group' && !column);
  return sheet.columns
    .filter((each) => showsAll || named.includes(each) || text.includes(each.name.toLowerCase()))
    .flatMap((each) => {
      const addsMerged = each === named[0] && each.repeats && isNumeric(sheet, each) && sheet.rows.some(each.repeats);
      return [each.note, addsMerged && `A merged figure in ${each.name} counts once, on its first row.`];
    })
    .filter((note) => typeof note === 'string');
}

function leftOutNote({ grid, leftOut }: Sheet): string[] {
  const examples = leftOut.slice(0, 3).map((row) => `line ${grid.lineOf(row)}, "${shown(grid.labelOf(row))}"`);
  return leftOut.length > 0
    ? [`Left out as totals or notes: ${counted(leftOut.length, 'row')} (${examples.join('; ')}).`]
    : [];
}
