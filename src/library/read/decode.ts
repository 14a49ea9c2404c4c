import { isUtf8 } from 'node:buffer';

const SAMPLE_BYTES = 4096;

/** Windows-1252 differs from Latin-1 only at 0x80 to 0x9F. Some Node versions' TextDecoder confuses the two. */
const WINDOWS_1252 = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';

const UTF8_SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/;
const NON_ASCII = new RegExp(`${UTF8_SEQUENCE.source}|[\\x80-\\xff]`, 'g');

/** Text as people save it: UTF-8 or UTF-16, with or without a byte-order mark, or Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const wide = utf16Order(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  return decodeMixed(bytes).replace(/^\ufeff/, '');
}

/** Without a mark, UTF-16 shows as a zero beside every space, digit and Latin letter, always on the same side. */
function utf16Order(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const length = Math.min(bytes.length, SAMPLE_BYTES);
  let zeroFirst = 0;
  let zeroSecond = 0;
  for (let at = 0; at + 1 < length; at += 2) {
    if (bytes[at] === 0 && bytes[at + 1] !== 0) zeroFirst++;
    if (bytes[at] !== 0 && bytes[at + 1] === 0) zeroSecond++;
  }
  const stray = Math.max(1, length / 25);
  if (zeroSecond > stray && zeroSecond > 4 * zeroFirst) return 'utf-16le';
  if (zeroFirst > stray && zeroFirst > 4 * zeroSecond) return 'utf-16be';
  return null;
}

/** Windows-1252, unless most of it is UTF-8 with a few bytes pasted in: then each part is read as what it is. */
function decodeMixed(bytes: Uint8Array): string {
  const latin1 = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  const parts = latin1.match(NON_ASCII) ?? [];
  const mostlyUtf8 = parts.filter((part) => part.length > 1).length * 2 >= parts.length;
  if (!mostlyUtf8) return fromWindows1252(latin1);
  return latin1.replace(NON_ASCII, (part) =>
    part.length > 1 ? Buffer.from(part, 'latin1').toString() : fromWindows1252(part),
  );
}

function fromWindows1252(latin1: string): string {
  return latin1.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}
