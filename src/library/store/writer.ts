import { hash } from 'node:crypto';
import type { Database } from 'better-sqlite3';
import { sha256 as hashOf } from '../../domain/hash.js';
import { findLinkClues } from '../links/clues.js';
import type { Reading } from '../read/reading.js';
import { analyse } from '../text/analyse.js';
import { gistOf } from '../text/split.js';
import { toBlob } from './blobs.js';
import { invert, wordCount } from './postings.js';
import type { Sighting } from './store.js';
import { quantise, signsOf } from './vectors.js';
import { IS_OUTDATED, READER_VERSION, type Summary } from './version.js';

export interface NewVector {
  hash: Uint8Array;
  vector: Float32Array;
}

/** Writes library.db. It may wait for a lock or the disk, so it runs only in worker threads. */
export class StoreWriter {
  constructor(private readonly db: Database) {}

  /** A document is stored whole or not at all. It takes the place of an outdated reading of the same bytes. */
  addVersion(sha256: string, format: string, reading: Reading): Summary {
    const summary = summarise(reading);
    const passages = analyse(reading.pages).map((passage) => ({ ...passage, hash: gistHash(gistOf(passage)) }));
    const { terms, starts, postings } = invert(passages.map((passage) => passage.terms));
    const length = passages.reduce((sum, passage) => sum + wordCount(passage.terms), 0);
    const fingerprint = hashOf(Buffer.concat([toBlob(postings), ...passages.map((passage) => passage.hash)]));
    const row = [sha256, format, fingerprint, passages.length, length, JSON.stringify(summary)];
    const outline = [reading.pages.map((page) => page.headings), findLinkClues(reading)].map((part) =>
      JSON.stringify(part),
    );
    const addPage = this.db.prepare('INSERT INTO pages VALUES (?, ?, ?, ?, ?)');
    const addPassage = this.db.prepare('INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
    this.transact(() => {
      this.retireOtherReading(sha256, format, reading);
      const { changes, lastInsertRowid: id } = this.db
        .prepare('INSERT OR IGNORE INTO versions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)')
        .run(...row, toBlob(terms), toBlob(starts), toBlob(postings));
      if (changes === 0) return;
      this.db.prepare('INSERT INTO outlines VALUES (?, ?, ?)').run(id, ...outline);
      for (const [index, { printedPage, ocr, text }] of reading.pages.entries()) {
        addPage.run(id, index + 1, printedPage, Number(ocr), text);
      }
      for (const [ordinal, { page, hash, terms, headingTerms, heading, text }] of passages.entries()) {
        const blobs = [terms, headingTerms].map((list) => toBlob(Uint32Array.from(list)));
        addPassage.run(id, ordinal, page, hash, ...blobs, heading, text);
      }
    });
    return summary;
  }

  addVectors(model: string, vectors: readonly NewVector[]): void {
    const add = this.db.prepare('INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)');
    this.transact(() => {
      for (const { hash, vector } of vectors) add.run(model, toBlob(hash), toBlob(quantise(vector)));
    });
  }

  /** Makes a version searchable by meaning, if each of its passages has a vector. */
  seal(version: number, model: string): void {
    const vectors = this.db
      .prepare<unknown[], Buffer | null>(
        `SELECT vector FROM passages p LEFT JOIN vectors v ON v.gist_hash = p.gist_hash AND v.model = ?
         WHERE version = ? ORDER BY ordinal`,
      )
      .pluck()
      .all(model, version);
    if (!vectors.every((vector) => vector !== null)) return;
    const bits = Buffer.concat(vectors.map((vector) => toBlob(signsOf(new Int8Array(vector)))));
    const add = this.db.prepare('REPLACE INTO signs SELECT id, ?, ? FROM versions WHERE id = ?');
    this.transact(() => add.run(model, bits, version));
  }

  addSighting(source: string, { stamp, sha256, problem }: Sighting): void {
    const add = this.db.prepare('REPLACE INTO sightings VALUES (?, ?, ?, ?)');
    this.transact(() => add.run(source, stamp, sha256, problem));
  }

  private retireOtherReading(sha256: string, format: string, { pages }: Reading): void {
    const id = this.db
      .prepare(`SELECT id FROM versions WHERE sha256 = ? AND (format != ? OR ${IS_OUTDATED})`)
      .pluck()
      .get(sha256, format);
    if (id === undefined) return;
    const earlier = this.db.prepare<unknown[], { page: number; text: string }>(
      'SELECT page, text FROM pages WHERE version = ?',
    );
    const keep = this.db.prepare('INSERT INTO earlier_pages VALUES (?, ?, ?)');
    for (const { page, text } of earlier.all(id)) if (text !== pages[page - 1]?.text) keep.run(sha256, page, text);
    this.db.prepare('DELETE FROM versions WHERE id = ?').run(id);
  }

  private transact(work: () => unknown): void {
    this.db.transaction(work).immediate();
  }
}

function gistHash(gist: string): Buffer {
  return hash('sha256', gist, 'buffer').subarray(0, 16);
}

function summarise({ pages, ...reading }: Reading): Summary {
  const numbered = pages.map((page, index) => ({ ...page, number: index + 1, blank: page.text.trim() === '' }));
  const unread = new Map<string, number[]>();
  for (const { number, unread: parts = [] } of numbered) {
    for (const what of parts) if (!unread.get(what)?.push(number)) unread.set(what, [number]);
  }
  return {
    ...reading,
    reader: READER_VERSION,
    ...(unread.size > 0 && { unread: [...unread].map(([what, pages]) => ({ what, pages })) }),
    pages: pages.length,
    scanned: numbered.filter((page) => page.ocr && !page.blank).map((page) => page.number),
    blank: numbered.filter((page) => page.blank).map((page) => page.number),
  };
}
