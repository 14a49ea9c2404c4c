import { messageOf, PlainError } from '../../domain/errors.js';
import type { Grid } from '../tables/sheet.js';
import { dateOf, statusOf } from './facts.js';
import { formatOf, READABLE_EXTENSIONS } from './formats.js';
import type { Reader, Reading, ReadOptions } from './reading.js';

const MAX_PAGES = 50_000;

/** Turns a file into pages, on this thread. A file that cannot be read throws a PlainError that names the cause. */
export async function readFile(name: string, bytes: Uint8Array, options: ReadOptions = {}): Promise<Reading> {
  const job = new ReadJob(options);
  const reading = await job.read(name, bytes);
  return { ...reading, awaitsOcr: job.awaitsOcr };
}

/** The reading of one file, with all that is packed inside it. */
export class ReadJob {
  readonly ocr: boolean;
  readonly maxPages: number;
  awaitsOcr = false;

  constructor({ ocr = true, maxPages = MAX_PAGES }: ReadOptions = {}) {
    this.ocr = ocr;
    this.maxPages = maxPages;
  }

  read(name: string, bytes: Uint8Array): Promise<Reading> {
    return withReader(name, bytes, async (reader) => {
      const content = await reader.read(bytes, this);
      this.checkPages(content.pages.length);
      const texts = content.pages.map((page) => page.text);
      const isText = content.kind !== 'table';
      return {
        kind: 'text',
        sheets: [],
        ...content,
        date: content.date ?? (isText ? dateOf(texts) : null),
        status: content.status ?? (isText ? statusOf(content.title, texts[0] ?? '') : null),
      };
    });
  }

  readGrids(name: string, bytes: Uint8Array): Promise<Grid[]> {
    return withReader(name, bytes, async (reader) => (await reader.readGrids?.(bytes, this)) ?? []);
  }

  checkPages(count: number, limit = this.maxPages): void {
    const most = Math.min(limit, this.maxPages);
    if (count > most) throw new PlainError(`The file has ${count} pages; the limit is ${most}. Split it.`);
  }
}

async function withReader<T>(name: string, bytes: Uint8Array, use: (reader: Reader) => Promise<T>): Promise<T> {
  const format = formatOf(name);
  if (!format) throw new PlainError(`This kind of file is not read. These are: ${READABLE_EXTENSIONS.join(', ')}.`);
  if (bytes.length === 0) throw new PlainError('The file is empty.');
  if (bytes.length > format.megabytes * 2 ** 20) {
    throw new PlainError(`The file is too large: the limit is ${format.megabytes} MB. Split it.`);
  }
  try {
    return await use(await format.load());
  } catch (error) {
    if (error instanceof PlainError) throw error;
    throw new PlainError(`The file is damaged and cannot be read: ${messageOf(error)}`, { cause: error });
  }
}
