import { messageOf, PlainError } from '../../domain/errors.js';
import type { Grid } from '../tables/sheet.js';
import { dateOf, statusOf } from './facts.js';
import { formatOf, READABLE_EXTENSIONS } from './formats.js';
import type { Ocr } from './ocr.js';
import { pageOf, UNREAD, withUnread } from './page-text.js';
import type { Reader, Reading, ReadOptions, ReadPage } from './reading.js';

/** These hold for a file together with all that is packed inside it. */
const MAX_PAGES = 50_000;
const MAX_UNPACKED_MEGABYTES = 256;
const MAX_INNER_FILES = 200;
const MAX_DEPTH = 5;
const MAX_PICTURES = 200;

/** Turns a file into pages, on this thread. A file that cannot be read throws a PlainError that names the cause. */
export async function readFile(name: string, bytes: Uint8Array, options: ReadOptions = {}): Promise<Reading> {
  const job = new ReadJob(options);
  try {
    return { ...(await job.read(name, bytes)), awaitsOcr: job.awaitsOcr };
  } finally {
    await job.close();
  }
}

/** The reading of one file, with all that is packed inside it. */
export class ReadJob {
  awaitsOcr = false;
  private readonly ocr: boolean;
  private readonly maxPages: number;
  private readonly pictures = new Map<Uint8Array, ReadPage>();
  private engine: Ocr | undefined;
  private unpacked = 0;
  private innerFiles = 0;
  private depth = 0;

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

  readInside(name: string, bytes: Uint8Array): Promise<Reading | { problem: string }> {
    return this.inside(bytes, async () => {
      if (!formatOf(name)) throw new PlainError('This kind of file is not read.');
      const reading = await this.read(name, bytes);
      if (reading.pages.some((page) => page.text !== '')) return reading;
      throw new PlainError('It has no text that could be read.');
    });
  }

  /** Works on a file that is packed inside this one. If that fails, the rest is still read. */
  async inside<T>(bytes: Uint8Array, work: () => Promise<T>): Promise<T | { problem: string }> {
    this.depth++;
    try {
      if (this.depth > MAX_DEPTH) throw new PlainError(`It is packed more than ${MAX_DEPTH} files deep.`);
      if (++this.innerFiles > MAX_INNER_FILES) throw new PlainError(`Only ${MAX_INNER_FILES} inner files are read.`);
      this.countUnpacked(bytes.length);
      return await work();
    } catch (error) {
      if (!(error instanceof PlainError)) throw error;
      return { problem: error.message.replace(/\.$/, '').replace(/^\w(?=[a-z])/, (first) => first.toLowerCase()) };
    } finally {
      this.depth--;
    }
  }

  /** A logo that is on every slide is read once. */
  async readPicture(bytes: Uint8Array): Promise<ReadPage> {
    const known = this.pictures.get(bytes);
    if (known) return known;
    if (this.pictures.size >= MAX_PICTURES) return withUnread(pageOf(''), [UNREAD.picture]);
    const page = await (await import('./picture.js')).readEmbeddedPicture(bytes, this);
    this.pictures.set(bytes, page);
    return page;
  }

  /** Null when OCR is put off, which is then noted. */
  async startOcr(): Promise<Ocr | null> {
    this.awaitsOcr = !this.ocr;
    if (this.ocr) this.engine ??= new (await import('./ocr.js')).Ocr();
    return this.engine ?? null;
  }

  async close(): Promise<void> {
    await this.engine?.close();
  }

  /** Called before the bytes are unpacked. */
  countUnpacked(bytes: number): void {
    this.unpacked += bytes;
    if (this.unpacked <= MAX_UNPACKED_MEGABYTES * 2 ** 20) return;
    throw new PlainError(`The file is too large: it unpacks to over ${MAX_UNPACKED_MEGABYTES} MB. Split it.`);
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
