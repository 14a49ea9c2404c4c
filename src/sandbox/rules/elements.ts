import { z } from 'zod';

export const upTo = (max: number): z.ZodString => z.string().min(1).max(max);

export function plainText(max: number) {
  return z.strictObject({ type: z.literal('plain_text'), text: upTo(max), emoji: z.boolean().optional() });
}

export function anyText(max: number) {
  const mrkdwn = z.strictObject({ type: z.literal('mrkdwn'), text: upTo(max), verbatim: z.boolean().optional() });
  return z.discriminatedUnion('type', [plainText(max), mrkdwn]);
}

const buttonStyle = z.enum(['primary', 'danger']).optional();
const confirm = z.strictObject({
  title: plainText(100).optional(),
  text: anyText(300),
  confirm: plainText(30).optional(),
  deny: plainText(30).optional(),
  style: buttonStyle,
});

const option = z.strictObject({ text: plainText(75), value: upTo(150), description: plainText(75).optional() });
const richOption = option.extend({ text: anyText(75), description: anyText(75).optional() });
const options = z.array(option).min(1).max(100);
const richOptions = z.array(richOption).min(1).max(10);

function control<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  const common = { action_id: upTo(255).optional(), confirm: confirm.optional() };
  return z.strictObject({ type: z.literal(type), ...common, ...shape });
}

const focus = { focus_on_load: z.boolean().optional() };
const field = { ...focus, placeholder: plainText(150).optional() };
const inputLength = z.number().int().min(0).max(3000).optional();
const conversationFilter = z.strictObject({
  include: z.array(z.enum(['im', 'mpim', 'private', 'public'])).optional(),
  exclude_external_shared_channels: z.boolean().optional(),
  exclude_bot_users: z.boolean().optional(),
});

export const button = control('button', {
  text: plainText(75),
  value: upTo(2000).optional(),
  url: z.url().max(3000).optional(),
  style: buttonStyle,
  accessibility_label: upTo(75).optional(),
});

export const overflow = control('overflow', {
  options: z
    .array(option.extend({ url: z.url().max(3000).optional() }))
    .min(1)
    .max(5),
});

export const textInput = control('plain_text_input', {
  ...field,
  initial_value: z.string().max(3000).optional(),
  multiline: z.boolean().optional(),
  min_length: inputLength,
  max_length: inputLength,
  dispatch_action_config: z.looseObject({}).optional(),
}).refine((input) => (input.initial_value?.length ?? 0) <= (input.max_length ?? 3000), {
  message: 'initial_value is longer than max_length',
});

export const fileInput = control('file_input', {
  filetypes: z.array(z.string()).optional(),
  max_files: z.number().int().min(1).max(10).optional(),
});

const staticSelect = control('static_select', {
  ...field,
  options: options.optional(),
  option_groups: z
    .array(z.strictObject({ label: plainText(75), options }))
    .max(100)
    .optional(),
  initial_option: option.optional(),
}).refine((select) => Boolean(select.options) !== Boolean(select.option_groups), {
  message: 'must have either options or option_groups',
});

export const pickers = [
  staticSelect,
  control('users_select', { ...field, initial_user: z.string().optional() }),
  control('conversations_select', {
    ...field,
    initial_conversation: z.string().optional(),
    default_to_current_conversation: z.boolean().optional(),
    filter: conversationFilter.optional(),
  }),
  control('datepicker', { ...field, initial_date: z.iso.date().optional() }),
  control('checkboxes', { ...focus, options: richOptions, initial_options: richOptions.optional() }),
  control('radio_buttons', { ...focus, options: richOptions, initial_option: richOption.optional() }),
] as const;

export const image = z.strictObject({
  type: z.literal('image'),
  alt_text: upTo(2000),
  image_url: z.url().max(3000).optional(),
  slack_file: z.strictObject({ id: z.string().optional(), url: z.string().optional() }).optional(),
});
