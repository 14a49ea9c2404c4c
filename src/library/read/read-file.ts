import { PlainError } from '../../domain/errors.js';
import { decodeText } from './decode.js';
import { formatOf } from './formats.js';
import type { Reading } from './reading.js';

export async function readFile(name: string, bytes: Uint8Array, _options: { ocr?: boolean } = {}): Promise<Reading> {
  if (bytes.length === 0) throw new PlainError('The file is empty.');
  const texts = formatOf(name) === 'pdf' ? await pdfPages(bytes) : decodeText(bytes).split('\f');
  const pages = texts.map((text) => ({ text, printedPage: null, headings: [], ocr: false }));
  return { kind: 'text', title: null, date: null, status: null, pages, sheets: [] };
}

async function pdfPages(bytes: Uint8Array): Promise<string[]> {
  const { PDFParse } = await import('pdf-parse');
  const parser = new PDFParse({ data: new Uint8Array(bytes) });
  try {
    return (await parser.getText()).pages.map((page) => page.text);
  } finally {
    await parser.destroy();
  }
}
