import { PlainError } from '../../domain/errors.js';
import { type Block, labelOf, optionsOf, type Upload, type View } from '../workspace/content.js';
import { newFile } from '../workspace/files.js';
import { type Wire, wireFile } from '../workspace/wire.js';
import type { Workspace } from '../workspace/workspace.js';

/** What a person put in a control: text, a date, an id, options by value or label, or files. `null` clears it. */
export type Entry = string | string[] | Upload[] | null;
/** Entries or errors by block id. */
export type ByBlock<T> = Record<string, T | undefined>;

/** For each plain control: the field that reports its value, and the field that sets it at first. */
const FIELDS: Record<string, [value: string, initial: string]> = {
  plain_text_input: ['value', 'initial_value'],
  datepicker: ['selected_date', 'initial_date'],
  users_select: ['selected_user', 'initial_user'],
  conversations_select: ['selected_conversation', 'initial_conversation'],
};

/** A control's state as Slack reports it. With no entry, it keeps its initial value. */
export function stateOf(workspace: Workspace, control: Block, entry: Entry | undefined): Wire {
  const given = [entry || []].flat();
  if (control.type === 'file_input') {
    const files = given.flatMap((each) => (typeof each === 'string' ? [] : newFile(each.name, each.bytes)));
    for (const file of files) workspace.addFile(file);
    return { files: files.map((file) => wireFile(workspace, file)) };
  }
  const fields = FIELDS[control.type ?? ''];
  if (fields) return { [fields[0]]: (entry === undefined ? control[fields[1]] : entry) || null };
  const initial = [control.initial_options ?? control.initial_option ?? []].flat();
  const chosen = entry === undefined ? initial : given.map((name) => optionNamed(control, String(name)));
  return control.type === 'checkboxes' ? { selected_options: chosen } : { selected_option: chosen[0] ?? null };
}

function optionNamed(control: Block, name: string): Block {
  const options = optionsOf(control);
  const option = options.find(({ value }) => value === name) ?? options.find((each) => labelOf(each) === name);
  if (!option) throw new PlainError(`There is no option "${name}". There are: ${options.map(labelOf).join(', ')}.`);
  return option;
}

/** A view's `state.values`, and the errors that Slack itself shows before it lets the app see them. */
export function fillForm(
  workspace: Workspace,
  view: View,
  entries: ByBlock<Entry>,
): { values: Wire; errors: Record<string, string> } {
  const values: Wire = {};
  const errors: Record<string, string> = {};
  for (const { block_id = '', element, optional } of view.blocks) {
    if (!element) continue;
    const state = stateOf(workspace, element, entries[block_id]);
    values[block_id] = { [element.action_id ?? '']: { type: element.type, ...state } };
    const error = errorIn(element, Object.values(state)[0], Boolean(optional));
    if (error) errors[block_id] = error;
  }
  return { values, errors };
}

function errorIn(control: Block, value: unknown, optional: boolean): string | undefined {
  const isEmpty = value === null || (Array.isArray(value) && value.length === 0);
  if (isEmpty) return optional ? undefined : 'Please complete this required field.';
  const most = Number(control.max_files ?? Number.POSITIVE_INFINITY);
  if (Array.isArray(value) && value.length > most) return `Choose no more than ${most}.`;
  if (control.type !== 'plain_text_input') return undefined;
  const { min_length = 0, max_length = 3000 } = control;
  if (String(value).length < min_length) return `Enter at least ${min_length} characters.`;
  return String(value).length > max_length ? `Enter no more than ${max_length} characters.` : undefined;
}
