import { messageOf, PlainError } from '../../domain/errors.js';
import { dateOf, statusOf } from './facts.js';
import { type Format, formatOf, MAX_FILE_BYTES, READABLE_EXTENSIONS } from './formats.js';
import type { Content, Reading, ReadOptions } from './reading.js';
import { checkSignature } from './signature.js';

/** Turns a file into pages. A file that cannot be read throws a PlainError that names the cause. */
export async function readFile(name: string, bytes: Uint8Array, options: ReadOptions = {}): Promise<Reading> {
  const format = formatOf(name);
  if (!format) throw new PlainError(`This kind of file is not read. These are: ${READABLE_EXTENSIONS.join(', ')}.`);
  if (bytes.length === 0) throw new PlainError('The file is empty.');
  if (bytes.length > MAX_FILE_BYTES) {
    throw new PlainError(`The file is too large: the limit is ${MAX_FILE_BYTES / 2 ** 20} MB. Split it.`);
  }
  checkSignature(format, bytes);
  try {
    if (format === 'delimited' || format === 'xlsx') {
      return await (await import('../tables/outline.js')).outlineTable(name, bytes);
    }
    return withFacts(await readContent(format, bytes, options));
  } catch (error) {
    if (error instanceof PlainError) throw error;
    throw new PlainError(`The file is damaged and cannot be read: ${messageOf(error)}`, { cause: error });
  }
}

/** Each parser is loaded on first use: together they take a second to start. */
async function readContent(format: Format, bytes: Uint8Array, options: ReadOptions): Promise<Content> {
  if (format === 'pdf') return (await import('./pdf/read-pdf.js')).readPdf(bytes, options);
  if (format === 'docx') return (await import('./docx.js')).readDocx(bytes);
  if (format === 'html') return (await import('./html.js')).readHtml(bytes);
  if (format === 'markdown') return (await import('./markdown.js')).readMarkdown(bytes);
  return (await import('./plain-text.js')).readPlainText(bytes);
}

function withFacts(content: Content): Reading {
  const texts = content.pages.map((page) => page.text);
  return {
    ...content,
    kind: 'text',
    date: content.date ?? dateOf(texts),
    status: content.status ?? statusOf(content.title, texts[0] ?? ''),
    sheets: [],
  };
}
