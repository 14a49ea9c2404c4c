import { z } from 'zod';

const style = z.partialRecord(z.enum(['bold', 'italic', 'strike', 'code', 'underline']), z.boolean()).optional();
const word = z.string().min(1);

const inline = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: word, style }),
  z.strictObject({ type: z.literal('link'), url: word, text: word.optional(), unsafe: z.boolean().optional(), style }),
  z.strictObject({ type: z.literal('user'), user_id: word, style }),
  z.strictObject({ type: z.literal('usergroup'), usergroup_id: word, style }),
  z.strictObject({ type: z.literal('channel'), channel_id: word, style }),
  z.strictObject({ type: z.literal('emoji'), name: word, unicode: word.optional(), style }),
  z.strictObject({ type: z.literal('broadcast'), range: z.enum(['here', 'channel', 'everyone']), style }),
  z.strictObject({ type: z.literal('date'), timestamp: z.number(), format: word, fallback: word.optional(), style }),
]);

const elements = z.array(inline);
const border = z.literal([0, 1]).optional();
const section = z.strictObject({ type: z.literal('rich_text_section'), elements });

export const richTextPart = z.discriminatedUnion('type', [
  section,
  z.strictObject({ type: z.literal('rich_text_quote'), elements, border }),
  z.strictObject({ type: z.literal('rich_text_preformatted'), elements, border, language: word.optional() }),
  z.strictObject({
    type: z.literal('rich_text_list'),
    style: z.enum(['bullet', 'ordered']),
    elements: z.array(section).min(1),
    indent: z.number().int().min(0).max(8).optional(),
    offset: z.number().int().min(0).optional(),
    border,
  }),
]);
