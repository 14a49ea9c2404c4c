import { readFileSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Attachment, KeptFile } from '../domain/attachments.js';
import { referenceTo } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import { sha256 } from '../domain/hash.js';
import { caseFolder } from '../ledger/home.js';
import type { AttachedFile } from '../library/attached-shelf.js';
import type { Archive, Shelf } from '../library/shelf.js';
import type { Case } from './case.js';
import { repliesOf } from './case.js';

// A case's attachments on disk. Each is kept with its reading, so that a follow-up need not read a scan again.

type Place = Pick<KeptFile, 'id' | 'sha256' | 'keptBy'>;

export function originalPathOf(home: string, place: Place): string {
  return join(caseFolder(home, place.keptBy), place.sha256);
}

function readingPathOf(home: string, place: Place): string {
  return join(caseFolder(home, place.keptBy), `${sha256(place.id)}.json`);
}

export async function keepFile(home: string, place: Place, { bytes, ...read }: AttachedFile): Promise<void> {
  const options = { mode: 0o600, flush: true };
  await mkdir(caseFolder(home, place.keptBy), { recursive: true, mode: 0o700 });
  await writeFile(originalPathOf(home, place), bytes, options);
  await writeFile(readingPathOf(home, place), JSON.stringify(read), options);
}

export async function loadFile(home: string, place: Place): Promise<AttachedFile> {
  return { ...loadReading(home, place), bytes: await readFile(originalPathOf(home, place)).catch(explainMissing) };
}

export function loadReading(home: string, place: Place): Omit<AttachedFile, 'bytes'> {
  try {
    return JSON.parse(readFileSync(readingPathOf(home, place), 'utf8'));
  } catch (error) {
    return explainMissing(error);
  }
}

function explainMissing(cause: unknown): never {
  throw new PlainError('That attachment has been erased, or is missing from the record.', { cause });
}

export function findKept(c: Pick<Case, 'context'>, hash: string): KeptFile | undefined {
  return c.context?.files.find((file) => file.sha256 === hash);
}

/** The library's archive, with the case's attachments laid over it. */
export function archiveFor(home: string, c: Pick<Case, 'context'>, library: Archive): Archive {
  return {
    async pageText(hash, page, cited) {
      const file = findKept(c, hash);
      return file ? (loadReading(home, file).reading.pages[page - 1]?.text ?? '') : library.pageText(hash, page, cited);
    },
    picture: async (hash, page) => (findKept(c, hash) ? null : library.picture(hash, page)),
    originalPath(hash) {
      const file = findKept(c, hash);
      return file ? originalPathOf(home, file) : library.originalPath(hash);
    },
  };
}

/** Reopens whole pages, the attachments' among them, for checking an officer's edit after the run is over. */
export function pagesFor(home: string, c: Case, below: Pick<Shelf, 'page'>): Pick<Shelf, 'page'> {
  return {
    page(doc, page) {
      const file = c.context?.files.find((kept) => kept.doc === doc);
      if (!file) return below.page(doc, page);
      const { title, date, status, pages } = loadReading(home, file).reading;
      const read = pages[page - 1];
      if (!read) throw new PlainError(`${doc} has no page ${page}.`);
      const about = { ...file, title: title ?? doc, date, status: status ?? 'in_force', supersededBy: null };
      const { text, printedPage, ocr } = read;
      return { ...referenceTo({ ...about, attached: true }), page, printedPage, section: null, ocr, text };
    },
  };
}

/** The files that an officer can open from a case's card: those that were read, then those sent in replies. */
export function filesOn(c: Case): { name: string; file: KeptFile | Attachment }[] {
  const replied = repliesOf(c).flatMap(({ files }) => files);
  return [
    ...(c.context?.files ?? []).map((file) => ({ name: file.doc, file })),
    ...replied.map((file) => ({ name: file.name, file })),
  ];
}
