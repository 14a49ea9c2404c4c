import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { PlainError } from '../../domain/errors.js';
import type { Message } from './content.js';
import type { StoredFile } from './files.js';
import { newFile } from './files.js';
import type { Workspace } from './workspace.js';

const REWRITE_REST_MS = 2000;

const ref = { channel: z.string(), ts: z.string().regex(/^\d+\.\d{6}$/) };
const entrySchema = z.union([
  z.object({ message: z.looseObject({ ...ref, user: z.string(), text: z.string() }) }),
  z.object({ removed: z.object(ref) }),
  z.object({ file: z.object({ id: z.string(), name: z.string(), title: z.string(), base64: z.string() }) }),
]);
type Entry = z.infer<typeof entrySchema>;

/** Loads messages and files from a journal, a JSON line a change, and appends each later change as it happens. */
export function keepInFile(workspace: Workspace, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  if (existsSync(path)) for (const entry of readEntries(path)) replay(workspace, entry);

  // Each entry starts its own line, so one that a kill cut short spoils no other.
  const lineOf = (entry: Entry): string => `\n${JSON.stringify(entry)}`;
  const fileEntry = ({ id, name, title, bytes }: StoredFile): Entry => ({
    file: { id, name, title, base64: bytes.toString('base64') },
  });
  const append = (entry: Entry): void => appendFileSync(path, lineOf(entry), { mode: 0o600 });
  let rewriting: NodeJS.Timeout | undefined;
  // What the bot erases must not live on in the journal's earlier lines.
  const rewrite = (): void => {
    const messages = workspace.messages
      .all()
      .flatMap((message) => (message.visibleTo ? [] : { message: { ...message } }));
    writeFileSync(
      `${path}.new`,
      [...Array.from(workspace.files.values(), fileEntry), ...messages].map(lineOf).join(''),
      { mode: 0o600 },
    );
    renameSync(`${path}.new`, path);
  };
  workspace.on('message', (message: Message) => {
    if (!message.visibleTo) append({ message: { ...message } });
    rewriting?.refresh();
  });
  workspace.on('removed', ({ channel, ts }) => {
    append({ removed: { channel, ts } });
    clearTimeout(rewriting);
    rewriting = setTimeout(() => {
      rewriting = undefined;
      if (existsSync(path)) rewrite();
    }, REWRITE_REST_MS).unref();
  });
  workspace.on('file', (file) => append(fileEntry(file)));
}

function readEntries(path: string): Entry[] {
  const text = readFileSync(path, 'utf8');
  if (text !== '' && !/^\r?\n/.test(text)) {
    throw new PlainError(`${path} is not the sandbox's state file. Move it away to start with an empty workspace.`);
  }
  return text.split('\n').flatMap((line) => {
    try {
      return [entrySchema.parse(JSON.parse(line))];
    } catch {
      return [];
    }
  });
}

function replay(workspace: Workspace, entry: Entry): void {
  if ('message' in entry) workspace.messages.put(entry.message);
  else if ('removed' in entry) workspace.messages.delete(entry.removed);
  else {
    const { id, name, title, base64 } = entry.file;
    workspace.files.set(id, newFile(name, Buffer.from(base64, 'base64'), id, title));
  }
}
