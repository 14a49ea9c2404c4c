import { z } from 'zod';
import type { Attachment } from '../domain/attachments.js';
import { slackFile } from './download.js';
import { unescaped } from './views/text.js';

/** One of `attachments[]`: pasted cells, a forwarded message, an app's card or a link's preview. */
const enclosure = z.object({
  is_share: z.boolean().catch(false),
  author_name: z.string().catch(''),
  text: z.string().catch(''),
  fallback: z.string().catch(''),
  files: z.array(slackFile).catch([]),
  blocks: z.array(z.unknown()).catch([]),
});

export const slackMessage = z.object({
  ts: z.string(),
  thread_ts: z.string().optional(),
  subtype: z.string().optional(),
  user: z.string().optional(),
  username: z.string().optional().catch(undefined),
  bot_id: z.string().nullish(),
  text: z.string().default(''),
  edited: z.object({ ts: z.string().optional() }).optional(),
  files: z.array(slackFile).catch([]),
  blocks: z.array(z.unknown()).catch([]),
  attachments: z.array(enclosure).catch([]),
});

export type SlackMessage = z.output<typeof slackMessage>;

/** The subtypes that are still a person speaking. */
export const SPOKEN = new Set([undefined, 'file_share', 'thread_broadcast', 'me_message']);

const table = z.object({ type: z.literal('table'), rows: z.array(z.array(z.unknown())) });

/** All that a message carries besides its words. A link's preview is left out: Slack added it, not the sender. */
export function attachmentsOf({ ts, files, blocks, attachments }: SlackMessage, botUser: string): Attachment[] {
  const shared = attachments.filter(({ is_share }) => is_share);
  const tables = [...blocks, ...attachments.flatMap((each) => each.blocks)].flatMap(
    (block) => table.safeParse(block).data ?? [],
  );
  const forwarded = shared.flatMap(({ author_name, text, fallback, files: own }) =>
    text || own.length === 0 ? { author: author_name, text: typedText(text || fallback, botUser) } : [],
  );
  return [
    ...[...files, ...shared.flatMap((each) => each.files)].map((file, index) => ({
      ...file,
      id: file.id || `${ts}/file/${index}`,
    })),
    ...tables.map(({ rows }, index) => ({
      id: `${ts}/table/${index}`,
      name: `pasted-table${suffix(index)}.csv`,
      text: rows.map((cells) => cells.map(csvCell).join(',')).join('\n'),
      forwarded: false,
    })),
    ...forwarded.map((message, index) => forwardedFile(`${ts}/forward/${index}`, message, index)),
  ];
}

export function forwardedFile(id: string, { author, text }: { author: string; text: string }, index = 0): Attachment {
  const byline = `Forwarded message${author && ` from ${author.toWellFormed()}`}`;
  return { id, name: `forwarded-message${suffix(index)}.txt`, text: `${byline}\n\n${text}`, forwarded: true };
}

function suffix(index: number): string {
  return index === 0 ? '' : `-${index + 1}`;
}

function csvCell(cell: unknown): string {
  const text = wordsIn(cell).toWellFormed();
  return /[",;\t\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The words in a cell, which is raw text, a number or rich text. */
function wordsIn(part: unknown): string {
  const { type, text, value, url, user_id, elements } = Object(part);
  if (!Array.isArray(elements)) return String(text ?? value ?? url ?? (user_id ? `@${user_id}` : ''));
  return elements.map(wordsIn).join(type === 'rich_text' || type === 'rich_text_list' ? '\n' : '');
}

/** A message's words. Many apps put theirs in a card. */
export function wordsOf({ text, bot_id, attachments }: SlackMessage, botUser: string): string {
  const cards = bot_id ? attachments.flatMap((card) => (card.is_share ? [] : card.text || card.fallback)) : [];
  return typedText([...new Set([text, ...cards])].filter(Boolean).join('\n'), botUser);
}

/** What the person typed, without Slack's encoding or the bot's own name. */
export function typedText(text: string, botUser: string): string {
  const decoded = text.replace(
    /<([^<>|]*)(?:\|([^<>]*))?>( ?)/g,
    (_, target: string, label: string | undefined, space: string) => {
      if (target === `@${botUser}`) return '';
      return `${tokenText(target, label)}${space}`;
    },
  );
  return unescaped(decoded)
    .replace(/^[\s,:]+/, '')
    .trim()
    .toWellFormed();
}

function tokenText(target: string, label: string | undefined): string {
  if (/^[@#]/.test(target)) return label ? `${target[0]}${label}` : target;
  if (target.startsWith('!')) return label ?? `@${target.slice(1)}`;
  // Slack links what looks like an address, even a file's name. Any other label is kept beside its target.
  if (!label) return target;
  return target.replace(/^(https?:\/\/|mailto:|tel:)/, '') === label || target === label
    ? label
    : `${label} (${target})`;
}
