// The tasks that run in worker threads: see workers.ts.
import { readFile as readBytes } from 'node:fs/promises';
import { workerData } from 'piscina';
import { messageOf, PlainError } from '../../domain/errors.js';
import { sha256 as hashOf } from '../../domain/hash.js';
import { formatOf } from '../read/formats.js';
import { LONGEST_STAMP, UNREAD } from '../read/page-text.js';
import type { Reading, ReadPage } from '../read/reading.js';
import { openDatabase } from '../store/database.js';
import { type Sighting, Store } from '../store/store.js';
import { failureStamp, READER_VERSION, type Summary } from '../store/version.js';
import { type NewVector, StoreWriter } from '../store/writer.js';
import { keepOriginal, readCheckedOriginal } from './originals.js';

export type Digest = { sha256: string; summary: Summary } | { problem: string; awaitsOcr?: true };

const home: string = workerData;
const db = openDatabase(home);
const store = new Store(db);
const writer = new StoreWriter(db);

/** A file that cannot be understood is a result. A disk that cannot be written is an error. */
async function digest(name: string, bytes: Uint8Array, { ocr = true, replacesOlder = false } = {}): Promise<Digest> {
  const sha256 = hashOf(bytes);
  const format = formatOf(name)?.name ?? '';
  let summary = store.summary(sha256, format);
  if (!summary || (replacesOlder && (summary.reader !== READER_VERSION || summary.awaitsOcr))) {
    const { readFile } = await import('../read/read-file.js');
    const reading = await readFile(name, bytes, { ocr }).catch((error: unknown) => messageOf(error));
    if (typeof reading === 'string') return { problem: reading };
    // The first page gives the title and the status, so a document is not listed without it.
    if (reading.awaitsOcr && reading.pages.slice(0, 1).some(isScan))
      return { problem: 'It awaits OCR.', awaitsOcr: true };
    if (reading.pages.every((page) => page.text.trim() === '')) return { problem: noText(reading) };
    summary = writer.addVersion(sha256, format, reading);
  }
  await keepOriginal(home, sha256, bytes);
  return { sha256, summary };
}

function isScan({ text, unread = [] }: ReadPage): boolean {
  return text.length <= LONGEST_STAMP && unread.includes(UNREAD.picture);
}

function noText({ pages }: Reading): string {
  const unread = [...new Set(pages.flatMap((page) => page.unread ?? []))];
  return `No page of it has any text.${unread.length > 0 ? ` Not read: ${unread.join(', ')}.` : ''}`;
}

export async function digestFile({
  source,
  stamp,
  ocr,
}: {
  source: string;
  stamp: string;
  ocr: boolean;
}): Promise<Digest> {
  const result = await digest(source, await readBytes(source), { ocr });
  if ('awaitsOcr' in result) return result;
  const outcome =
    'problem' in result
      ? { stamp: failureStamp(stamp), sha256: null, ...result }
      : { stamp, sha256: result.sha256, problem: null };
  writer.addSighting(source, outcome);
  return result;
}

export async function digestBytes({ name, chunks }: { name: string; chunks: Uint8Array[] }): Promise<Digest> {
  return digest(name, Buffer.concat(chunks));
}

/** Reads a version again from its original, when library.db has lost it or its text is outdated. */
export async function reread({ name, sha256 }: { name: string; sha256: string }): Promise<void> {
  const result = await digest(name, await readCheckedOriginal(home, sha256), { replacesOlder: true });
  if ('problem' in result) throw new PlainError(result.problem);
}

export async function picture({ sha256, page }: { sha256: string; page: number }): Promise<Uint8Array | null> {
  const { pagePicture } = await import('../read/pdf/picture.js');
  return pagePicture(await readCheckedOriginal(home, sha256), page);
}

export function addVectors({ model, vectors }: { model: string; vectors: NewVector[] }): void {
  writer.addVectors(model, vectors);
}

export function seal({ version, model }: { version: number; model: string }): void {
  writer.seal(version, model);
}

export function addSightings(sightings: [string, Sighting][]): void {
  for (const [source, sighting] of sightings) writer.addSighting(source, sighting);
}
