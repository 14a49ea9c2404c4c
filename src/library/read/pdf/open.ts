import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { messageOf, PlainError } from '../../../domain/errors.js';
import { asBuffer, refuseWebPage } from '../bytes.js';

const nativePush = Array.prototype.push;
const nativeParse = JSON.parse;

/** Opens a PDF for the length of `use`. */
export async function withPdf<T>(bytes: Uint8Array, use: (pdf: PDFDocumentProxy) => Promise<T>): Promise<T> {
  checkIsWholePdf(asBuffer(bytes));
  const { PDFParse } = await import('pdf-parse');
  const assets = pdfjsFolder();
  const parser = new PDFParse({
    // A copy, since pdf.js takes the buffer away from its owner.
    data: new Uint8Array(bytes),
    cMapUrl: `${assets}/cmaps/`,
    standardFontDataUrl: `${assets}/standard_fonts/`,
    wasmUrl: `${assets}/wasm/`,
    isEvalSupported: false,
  });
  try {
    // pdf-parse keeps pdf.js's document private, and only that gives positions. Its version is pinned for this.
    const pdf = await (parser as unknown as { load(): Promise<PDFDocumentProxy> }).load().catch(explain);
    restoreBuiltIns();
    return await use(pdf);
  } finally {
    await parser.destroy();
  }
}

function checkIsWholePdf(buffer: Buffer): void {
  refuseWebPage(buffer);
  if (!buffer.subarray(0, 2048).includes('%PDF-')) throw new PlainError('The file is not a PDF: it has no PDF header.');
  // pdf.js would salvage what it can, and the missing pages would go unnoticed.
  const end = buffer.lastIndexOf('%%EOF');
  if (end === -1 || buffer.includes(' 0 obj', end)) {
    throw new PlainError('The PDF is cut off: its end is missing. Download or copy it again.');
  }
}

function explain(error: unknown): never {
  if (error instanceof Error && error.name === 'PasswordException') {
    throw new PlainError('The PDF needs a password. Save a copy without one.', { cause: error });
  }
  throw new PlainError(`The PDF is damaged and cannot be opened: ${messageOf(error)}`, { cause: error });
}

function pdfjsFolder(): string {
  const pdfParse = createRequire(import.meta.url).resolve('pdf-parse');
  return dirname(createRequire(pdfParse).resolve('pdfjs-dist/package.json'));
}

/** pdf.js swaps these for slower polyfills across the whole thread, to mend corner cases that it never meets. */
function restoreBuiltIns(): void {
  Array.prototype.push = nativePush;
  JSON.parse = nativeParse;
}
