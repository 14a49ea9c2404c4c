import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import { PlainError } from '../../../domain/errors.js';
import { containerOf, refuseWebPage } from '../bytes.js';
import type { ReadJob } from '../read-file.js';
import { child, parseXml, type XmlElement } from '../xml.js';

const MAX_PARTS = 50_000;
const NEVER_READ = /\.(?:mp[34]|m4[av]|mov|avi|wm[av]|wav|odttf|fntdata)$|vbaProject|\/$/i;

export interface Link {
  /** The last word of its type, such as "header" or "image". */
  type: string;
  path: string;
}

/** A Word, Excel, PowerPoint or OpenDocument file: a zip of parts that link to one another. */
export class OfficePackage {
  readonly parts: Record<string, Uint8Array>;
  private readonly paths: Map<string, string>;
  private readonly linksByPath = new Map<string, Map<string | undefined, Link>>();

  constructor(bytes: Uint8Array, job: ReadJob) {
    refuseWebPage(bytes);
    if (containerOf(bytes) === 'compound') {
      throw new PlainError(
        'The file needs a password, or is in the old Office format. Save it anew, with no password.',
      );
    }
    if (containerOf(bytes) !== 'zip') throw new PlainError('The file is not a real Office file. Check its extension.');
    this.parts = unpack(bytes, job);
    // Links ignore case, and some programs on Windows write backslashes.
    this.paths = new Map(Object.keys(this.parts).map((path) => [path.replaceAll('\\', '/').toLowerCase(), path]));
  }

  bytes(path = ''): Uint8Array | undefined {
    return this.parts[this.paths.get(path.toLowerCase()) ?? ''];
  }

  xml(path?: string): XmlElement | undefined {
    const bytes = this.bytes(path);
    return bytes && parseXml(bytes);
  }

  /** The part that the package names as its document, or else the usual one. */
  mainPath(usual: string): string {
    return this.linked('', 'officeDocument')[0] ?? usual;
  }

  /** By their ids. A link to the web or to another file leads to no part, and is never followed. */
  links(path: string): Map<string | undefined, Link> {
    const known = this.linksByPath.get(path);
    if (known) return known;
    const folder = posix.dirname(path);
    const list = this.xml(posix.join(folder, '_rels', `${posix.basename(path)}.rels`))?.children ?? [];
    const links = new Map(
      list.map(({ attributes: { Id, Type = '', Target = '' } }) => [
        Id,
        { type: posix.basename(Type), path: posix.resolve('/', folder, Target).slice(1) },
      ]),
    );
    this.linksByPath.set(path, links);
    return links;
  }

  linked(path: string, type: string): string[] {
    return [...this.links(path).values()].filter((link) => link.type === type).map((link) => link.path);
  }

  titleProperty(): string {
    return child(this.xml('docProps/core.xml'), 'title')?.text.trim() ?? '';
  }
}

/** The sizes are added up before anything is unpacked, and no part can grow past the size that it declares. */
function unpack(bytes: Uint8Array, job: ReadJob): Record<string, Uint8Array> {
  let count = 0;
  const measure = ({ name, size, originalSize }: { name: string; size: number; originalSize: number }): boolean => {
    if (++count > MAX_PARTS) throw new PlainError(`The file has more than ${MAX_PARTS} parts. Split it.`);
    // Pictures are packed already, so only what they grow by counts.
    const isMedia = /\/media\//.test(name);
    if (!NEVER_READ.test(name)) job.countUnpacked(isMedia ? Math.max(0, originalSize - size) : originalSize);
    return false;
  };
  try {
    unzipSync(bytes, { filter: measure });
    return unzipSync(bytes, { filter: ({ name }) => !NEVER_READ.test(name) });
  } catch (error) {
    if (error instanceof PlainError) throw error;
    throw new PlainError('The file is cut off or damaged. Download or copy it again.', { cause: error });
  }
}
