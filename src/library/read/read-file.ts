import { PlainError } from '../../domain/errors.js';
import { decodeText } from './decode.js';
import { dateOf, statusOf } from './facts.js';
import { formatOf } from './formats.js';
import type { Reading, ReadOptions } from './reading.js';

export async function readFile(name: string, bytes: Uint8Array, options: ReadOptions = {}): Promise<Reading> {
  if (bytes.length === 0) throw new PlainError('The file is empty.');
  const content =
    formatOf(name) === 'pdf'
      ? await (await import('./pdf/read-pdf.js')).readPdf(bytes, options)
      : {
          title: null,
          pages: decodeText(bytes)
            .split('\f')
            .map((text) => ({ text, printedPage: null, headings: [], ocr: false })),
        };
  const texts = content.pages.map((page) => page.text);
  return { kind: 'text', ...content, date: dateOf(texts), status: statusOf(content.title, texts[0] ?? ''), sheets: [] };
}
