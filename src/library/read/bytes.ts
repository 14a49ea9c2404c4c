import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import iconv from 'iconv-lite';
import type * as Detector from 'jschardet';
import { PlainError } from '../../domain/errors.js';

const OPENING_BYTES = 2048;
const WEB_PAGE = /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|title|script|meta|h1)\b/i;
const SIGN_IN =
  /type=["']?password|<(?:title|h1)[^<>]*>\s*(?:[45]\d\d\b|error\b|sign[ -]?in|log[ -]?in|access denied|forbidden|(?:page )?not found|session (?:has )?expired)/i;
export const FAILED_DOWNLOAD = 'The file holds an HTML page, probably an error or sign-in page. Download it again.';
/** Below this, the detector is guessing from a stray £ or é, and the text is Western. */
const LEAST_CONFIDENCE = 0.15;

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A declared encoding counts only when the bytes are not Unicode: editors save without updating it. */
export function decodeText(bytes: Uint8Array, declared?: string): string {
  const buffer = asBuffer(bytes);
  if (isUtf8(buffer) && !buffer.subarray(0, OPENING_BYTES).includes(0)) return iconv.decode(buffer, 'utf-8');
  // Loaded only here, since its model takes a tenth of a second to start.
  const { chardet }: typeof Detector = createRequire(import.meta.url)('jschardet');
  const { encoding, confidence } = chardet.detect(buffer, { encodingEra: chardet.EncodingEra.MODERN_WEB });
  const wide = /^utf-(?:16|32)/i.exec(encoding ?? '')?.[0];
  const legacy = declared ?? (confidence >= LEAST_CONFIDENCE ? encoding : null);
  const chosen = wide ?? (isUtf8(buffer) ? 'utf-8' : legacy);
  if (!chosen || (!wide && /^(?:utf-?8|utf-16|(?:us-)?ascii|iso-8859-1$|windows-1252)/i.test(chosen))) {
    return decodeWestern(buffer);
  }
  if (iconv.encodingExists(chosen)) return iconv.decode(buffer, chosen);
  throw new PlainError(`The file is in an encoding that is not read, "${chosen}". Save it as UTF-8.`);
}

/** Windows-1252, or UTF-8 with some of that pasted into it, which no decoder reads in one call. */
function decodeWestern(buffer: Buffer): string {
  const latin1 = buffer.toString('latin1');
  const runs = [...new Set(latin1.match(/[\x80-\xff]+/g))].map((run) => Buffer.from(run, 'latin1'));
  if (2 * runs.filter((run) => isUtf8(run)).length < runs.length) return iconv.decode(buffer, 'windows-1252');
  const decode = (run: Buffer): string => iconv.decode(run, isUtf8(run) ? 'utf-8' : 'windows-1252');
  return latin1.replace(/[\x80-\xff]+/g, (run) => decode(Buffer.from(run, 'latin1')));
}

/** What a file's first bytes say that it is. "compound" holds Office files from before 2007, and locked newer ones. */
export function containerOf(bytes: Uint8Array): 'zip' | 'compound' | 'pdf' | null {
  const opening = asBuffer(bytes).toString('latin1', 0, 5);
  if (opening.startsWith('PK\x03\x04')) return 'zip';
  if (opening.startsWith('\xd0\xcf\x11\xe0')) return 'compound';
  return opening === '%PDF-' ? 'pdf' : null;
}

/** Enough of a file, as text, to tell which markup it holds. */
export function openingOf(bytes: Uint8Array): string {
  return decodeText(bytes.subarray(0, OPENING_BYTES), 'windows-1252');
}

export function markupOf(bytes: Uint8Array): 'html' | 'mime' | 'excel xml' | null {
  const opening = containerOf(bytes) ? '' : openingOf(bytes);
  if (/^\s*(?:From .*\r?\n)?[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*[\w-]+:/.test(opening)) return 'mime';
  if (!/^\s*</.test(opening)) return null;
  if (/<(?:\w+:)?Workbook\b/.test(opening) && !/<html/i.test(opening)) return 'excel xml';
  return /<(?:html|body|table|div|p|meta|style|h\d)\b/i.test(opening) ? 'html' : null;
}

/** A failed download leaves a web page under the document's name. */
export function refuseSignInPage(bytes: Uint8Array): void {
  const opening = decodeText(bytes.subarray(0, 50_000), 'windows-1252');
  if (SIGN_IN.test(opening)) throw new PlainError(FAILED_DOWNLOAD);
}

export function refuseWebPage(bytes: Uint8Array): void {
  if (!containerOf(bytes) && WEB_PAGE.test(openingOf(bytes))) throw new PlainError(FAILED_DOWNLOAD);
}

/** The text of a file that is meant to hold nothing else. */
export function textFile(bytes: Uint8Array, declared?: string): string {
  if (containerOf(bytes) === 'pdf') throw new PlainError('The file is a PDF. Give it the extension .pdf.');
  if (containerOf(bytes) || isBinary(openingOf(bytes))) {
    throw new PlainError('The file holds binary data, not text. Check its extension.');
  }
  const text = decodeText(bytes, declared);
  if (isGarbage(text.slice(0, 100_000))) throw new PlainError('The text is in an unknown encoding. Save it as UTF-8.');
  return text;
}

/** An export may hold a stray zero byte, or be padded with them. */
function isBinary(text: string): boolean {
  const controls = text.replace(/\0+$/, '').match(/[^\P{Cc}\s]/gu)?.length ?? 0;
  return controls > Math.max(2, text.length / (text.includes('\0') ? 100 : 12));
}

/** Codes that stand for no letter, or the runs of accents that another script becomes in the wrong encoding. */
export function isGarbage(text: string): boolean {
  const noise = text.match(/[\ufffd\ue000-\uf8ff]+|(?![·¯])[¡-ÿ](?:(?![·¯])[¡-ÿ]){3,}/g) ?? [];
  return noise.join('').length > 0.3 * text.length;
}
