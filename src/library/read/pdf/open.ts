import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { messageOf, PlainError } from '../../../domain/errors.js';
import { asBuffer, refuseWebPage } from '../bytes.js';
import { pdfjs, startReadingWorker } from './pdfjs.js';

const ASSETS = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));

/** Opens a PDF for the length of `use`. Reading leaves pictures packed, since unpacking a scan takes a second a page. */
export async function withPdf<T>(
  bytes: Uint8Array,
  purpose: 'reading' | 'drawing',
  use: (pdf: PDFDocumentProxy) => Promise<T>,
): Promise<T> {
  checkIsWholePdf(asBuffer(bytes));
  const task = pdfjs.getDocument({
    // A copy, since pdf.js takes the buffer away from its owner.
    data: new Uint8Array(bytes),
    cMapUrl: `${ASSETS}/cmaps/`,
    standardFontDataUrl: `${ASSETS}/standard_fonts/`,
    wasmUrl: `${ASSETS}/wasm/`,
    isEvalSupported: false,
    verbosity: pdfjs.VerbosityLevel.ERRORS,
    enableXfa: true,
    ...(purpose === 'reading' && { maxImageSize: 0, worker: startReadingWorker() }),
  });
  try {
    return await use(await task.promise.catch(explain));
  } finally {
    await task.destroy();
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
