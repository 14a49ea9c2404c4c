import { z } from 'zod';
import { PlainError } from './errors.js';
import { label, quoting } from './fields.js';

/** What one question may bring with it. The files of its thread count too. */
export const ATTACHMENT_LIMITS = { files: 10, megabytes: 20, pages: 200 };

export function checkSize(bytes: number, megabytes: number): void {
  if (bytes > megabytes * 2 ** 20) throw new PlainError(`It is too large: the limit is ${megabytes} MB.`);
}

/** A file that has yet to be fetched. Only a `hosted` one can be. */
const remoteFile = z.object({
  id: label,
  name: z.string(),
  state: z.enum(['hosted', 'external', 'hidden', 'deleted']),
  /** Null where Slack must be asked for it. In a terminal, the file's path. */
  url: z.string().nullable(),
  /** In bytes, as its sender gives it. */
  size: z.number().nullable(),
});
export type RemoteFile = z.infer<typeof remoteFile>;

/** Pasted cells or a forwarded message, which arrive whole. `name` ends in the extension of the reader for `text`. */
const inlineFile = z.object({ id: label, name: z.string(), text: z.string(), forwarded: z.boolean() });

export const attachment = z.union([remoteFile, inlineFile]);
export type Attachment = z.infer<typeof attachment>;

/** A file that was read. It is kept in the folder of the case `keptBy`, and goes when that case is erased. */
const keptFile = z.object({
  id: label,
  /** The name by which it is cited. */
  doc: quoting(z.string()),
  sha256: label,
  keptBy: label,
  /** Null for a table. */
  pages: z.number().nullable(),
});
export type KeptFile = z.infer<typeof keptFile>;

/** A message in the thread that is neither a question to the bot nor one of the bot's own. */
const threadMessage = z.object({ ts: label, user: label, author: z.string(), text: z.string() });
export type ThreadMessage = z.infer<typeof threadMessage>;

/** What a run was given besides the question and the earlier questions. */
export const caseContext = z.object({
  files: z.array(keptFile),
  messages: z.array(threadMessage),
  /** What was not read, and why, in words for the asker. */
  unread: z.array(quoting(z.string())),
});
export type CaseContext = z.infer<typeof caseContext>;

/** Never cuts inside a number: half of one is a wrong figure, or an account number that masking cannot tell. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  let end = length - 1;
  while (end > 0 && !/\p{L}/u.test(text.charAt(end - 1))) end--;
  return `${text.slice(0, end)}…`;
}
