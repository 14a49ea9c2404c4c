import { z } from 'zod';
import { SlackError } from '../slack-error.js';
import type { ViewContent } from '../workspace/content.js';
import { fromJson } from './arguments.js';
import { parseOrRefuse, settleBlocks, viewBlocks } from './blocks.js';
import { plainText } from './elements.js';

const MAX_VIEW_BYTES = 250_000;

const common = {
  blocks: viewBlocks,
  callback_id: z.string().max(255).optional(),
  private_metadata: z.string().max(3000).optional(),
  external_id: z.string().max(255).optional(),
};

const home = z.strictObject({ type: z.literal('home'), ...common });
const modal = z
  .strictObject({
    type: z.literal('modal'),
    ...common,
    title: plainText(24),
    submit: plainText(24).optional(),
    close: plainText(24).optional(),
    clear_on_close: z.boolean().optional(),
    notify_on_close: z.boolean().optional(),
  })
  .refine(({ submit, blocks }) => submit ?? blocks.every(({ type }) => type !== 'input'), {
    message: 'must define submit to use an input block in modals',
  });

const schemas = { home, modal, either: z.discriminatedUnion('type', [home, modal]) };

/** The view in an argument, if Slack would take it. */
export function readView(argument: unknown, type: keyof typeof schemas): ViewContent {
  const view = parseOrRefuse<ViewContent>(schemas[type], fromJson(argument), 'invalid_arguments', '/view');
  if (Buffer.byteLength(JSON.stringify(view)) > MAX_VIEW_BYTES) throw new SlackError('view_too_large');
  settleBlocks(view.blocks, 'invalid_arguments');
  return view;
}
