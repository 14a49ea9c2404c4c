import { unzipSync } from 'fflate';
import { PlainError } from '../../domain/errors.js';
import { containerOf, refuseWebPage } from './bytes.js';

const MAX_UNPACKED_BYTES = 256 * 2 ** 20;

/** The XML parts of a Word or Excel file, by path. Pictures and other attachments are never unpacked. */
export function officeParts(bytes: Uint8Array): Map<string, string> {
  refuseWebPage(bytes);
  if (containerOf(bytes) === 'compound') {
    throw new PlainError('The file needs a password, or is in the old Office format. Save it anew, with no password.');
  }
  if (containerOf(bytes) !== 'zip') throw new PlainError('The file is not a real Office file. Check its extension.');
  let unpacked = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }) => {
    if (!/\.(xml|rels)$/i.test(name)) return false;
    unpacked += originalSize;
    if (unpacked <= MAX_UNPACKED_BYTES) return true;
    throw new PlainError(`The file is too large: it unpacks to over ${MAX_UNPACKED_BYTES / 2 ** 20} MB. Split it.`);
  };
  try {
    const parts = Object.entries(unzipSync(bytes, { filter }));
    return new Map(parts.map(([name, part]) => [name, new TextDecoder().decode(part)]));
  } catch (error) {
    if (error instanceof PlainError) throw error;
    throw new PlainError('The file is cut off or damaged. Download or copy it again.', { cause: error });
  }
}
