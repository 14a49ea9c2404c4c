import { z } from 'zod';
import { SlackError } from '../slack-error.js';
import { type Block, controlsOf, labelOf, optionsOf } from '../workspace/content.js';
import { newId } from '../workspace/ids.js';
import { anyText, button, fileInput, image, overflow, pickers, plainText, textInput, upTo } from './elements.js';
import { richTextPart } from './rich-text.js';

const MAX_MARKDOWN = 12_000;
const blockId = upTo(255).optional();

function block<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.strictObject({ type: z.literal(type), block_id: blockId, ...shape });
}

const section = block('section', {
  text: anyText(3000).optional(),
  fields: z.array(anyText(2000)).min(1).max(10).optional(),
  accessory: z.discriminatedUnion('type', [button, overflow, image, ...pickers]).optional(),
  expand: z.boolean().optional(),
}).refine(({ text, fields }) => text ?? fields, { message: 'must have text or fields' });

const action = z.discriminatedUnion('type', [button, overflow, ...pickers]);
const contextElement = z.discriminatedUnion('type', [anyText(3000), image]);
const unchecked = z.looseObject({ type: z.string() });

const everywhere = [
  section,
  block('header', { text: plainText(150) }),
  block('divider', {}),
  block('actions', { elements: z.array(action).min(1).max(25) }),
  block('context', { elements: z.array(contextElement).min(1).max(10) }),
  block('rich_text', { elements: z.array(richTextPart).min(1) }),
  block('input', {
    label: plainText(2000),
    element: z.discriminatedUnion('type', [textInput, fileInput, ...pickers]),
    hint: plainText(2000).optional(),
    optional: z.boolean().optional(),
    dispatch_action: z.boolean().optional(),
  }),
  image.extend({ block_id: blockId, title: plainText(2000).optional() }),
] as const;

const messagesOnly = [
  block('markdown', { text: upTo(MAX_MARKDOWN) }),
  block('context_actions', { elements: z.array(unchecked).min(1).max(5) }),
  block('table', {
    rows: z.array(z.array(unchecked).max(20)).min(1).max(100),
    column_settings: z.array(z.unknown()).optional(),
  }),
] as const;

export const viewBlocks = z.array(z.discriminatedUnion('type', everywhere)).max(100);
export const messageBlocks = z.array(z.discriminatedUnion('type', [...everywhere, ...messagesOnly])).max(50);

/** Parses a value, or refuses it under Slack's name for the fault, pointing at each part that is wrong. */
export function parseOrRefuse<T>(schema: z.ZodType<T>, value: unknown, code: string, root = ''): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const details = result.error.issues.map(
    ({ message, path }) => `[ERROR] ${message} [json-pointer:${[root, ...path].join('/')}]`,
  );
  throw new SlackError(code, details);
}

/** Applies the rules that span elements and blocks, and gives an id to whatever came without one. */
export function settleBlocks(blocks: Block[], code: string): Block[] {
  const faults = [
    ...repeatsIn(blocks.map((each) => each.block_id)).map((id) => `block_id ${id} already exists`),
    ...blocks.flatMap(controlFaults),
  ];
  const markdown = blocks.filter((each) => each.type === 'markdown').map(labelOf);
  if (markdown.join('').length > MAX_MARKDOWN) faults.push(`markdown blocks exceed ${MAX_MARKDOWN} characters`);
  if (blocks.filter((each) => each.type === 'table').length > 1) faults.push('only_one_table_allowed');
  if (faults.length > 0) throw new SlackError(code, faults);

  for (const each of blocks) {
    each.block_id ??= newId('b');
    for (const control of controlsOf(each)) control.action_id ??= newId('a');
  }
  return blocks;
}

function controlFaults(block: Block): string[] {
  const controls = controlsOf(block);
  const faults = repeatsIn(controls.map((control) => control.action_id)).map((id) => `action_id ${id} already exists`);
  for (const control of controls) {
    const values = optionsOf(control).map((option) => option.value);
    const initial = [control.initial_option ?? control.initial_options ?? []].flat() as Block[];
    if (initial.some(({ value }) => !values.includes(value))) faults.push('an initial option is not among the options');
  }
  return faults;
}

function repeatsIn(ids: (string | undefined)[]): string[] {
  return ids.filter((id, index): id is string => id !== undefined && ids.indexOf(id) !== index);
}
