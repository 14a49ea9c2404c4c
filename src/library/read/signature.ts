import { PlainError } from '../../domain/errors.js';
import { decodeText } from './decode.js';
import type { Format } from './formats.js';

const OPENING_BYTES = 2048;
const ZIP = 'PK\x03\x04';
/** The container of Office files from before 2007, and of newer ones that have a password. */
const COMPOUND_FILE = '\xd0\xcf\x11\xe0';
const WEB_PAGE = /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|title|script|meta|h1)\b/i;

/** Refuses a file that is not what its name says, and says what it is instead. */
export function checkSignature(format: Format, bytes: Uint8Array): void {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const opening = buffer.toString('latin1', 0, OPENING_BYTES);
  const text = decodeText(bytes.subarray(0, OPENING_BYTES));
  if (!['html', 'markdown', 'text'].includes(format) && WEB_PAGE.test(text)) {
    throw new PlainError('The file holds an HTML page, probably an error or sign-in page. Download it again.');
  }
  if (format === 'pdf') checkPdf(opening, buffer);
  else if (format === 'docx' || format === 'xlsx') checkOffice(opening, format);
  else if (opening.startsWith('%PDF-')) throw new PlainError('The file is a PDF. Give it the extension .pdf.');
  else if (opening.startsWith(ZIP) || isBinary(text)) {
    throw new PlainError('The file holds binary data, not text. Check its extension.');
  }
}

/** An export may hold a stray zero byte, or be padded with them. */
function isBinary(text: string): boolean {
  const controls = text.replace(/\0+$/, '').match(/[^\P{Cc}\s]/gu)?.length ?? 0;
  return text.includes('\0') && controls > Math.max(2, text.length / 100);
}

function checkPdf(opening: string, buffer: Buffer): void {
  if (!opening.includes('%PDF-')) throw new PlainError('The file is not a PDF: it has no PDF header.');
  // pdf.js would salvage what it can, and the missing pages would go unnoticed.
  const end = buffer.lastIndexOf('%%EOF');
  if (end === -1 || buffer.includes(' 0 obj', end)) {
    throw new PlainError('The PDF is cut off: its end is missing. Download or copy it again.');
  }
}

function checkOffice(opening: string, format: Format): void {
  if (opening.startsWith(COMPOUND_FILE)) {
    throw new PlainError(
      `The file needs a password, or is in the old Office format. Save it as .${format} with no password.`,
    );
  }
  if (!opening.startsWith(ZIP)) throw new PlainError(`The file is not a real .${format} file. Check its extension.`);
}
