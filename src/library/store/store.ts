import type { Database } from 'better-sqlite3';
import type { LinkClues } from '../links/clues.js';
import { toUint32s } from './blobs.js';
import { IS_OUTDATED, type Summary, type Version } from './version.js';

export interface StoredPage {
  text: string;
  printedPage: string | null;
  ocr: boolean;
}

/** A passage as ranking needs it: without its text. */
export interface PassageTerms {
  ordinal: number;
  page: number;
  terms: Uint32Array;
  headingTerms: Uint32Array;
  vector: Int8Array | null;
}

export interface PassageText {
  heading: string | null;
  text: string;
}

export interface Sighting {
  stamp: string;
  sha256: string | null;
  problem: string | null;
}

type VersionRow = Omit<Version, 'vocabulary'> & { terms: Buffer; starts: Buffer };
type TermsRow = [ordinal: number, page: number, terms: Buffer, headingTerms: Buffer, vector: Buffer | null];

const WITH_VECTOR = 'passages p LEFT JOIN vectors v ON v.gist_hash = p.gist_hash AND v.model = ?';

/** Reads library.db. A reader never waits for a lock; all writing is done in worker threads, by `StoreWriter`. */
export class Store {
  private readonly sql;
  private readonly versions = new Map<string, Version>();
  private readonly pages = new WeakMap<Version, Uint32Array>();

  constructor(private readonly db: Database) {
    const value = <T>(sql: string) => db.prepare<unknown[], T>(sql).pluck();
    const row = <T>(sql: string) => db.prepare<unknown[], T>(sql);
    this.sql = {
      id: value<number>('SELECT id FROM versions WHERE sha256 = ?'),
      version: row<VersionRow>(
        'SELECT id, sha256, fingerprint, passages, length, terms, starts FROM versions WHERE id = ?',
      ),
      summary: value<string>('SELECT summary FROM versions WHERE sha256 = ? AND format = ?'),
      postings: value<Buffer>('SELECT postings FROM versions WHERE id = ?'),
      signs: value<Buffer>('SELECT bits FROM signs WHERE version = ? AND model = ?'),
      embedded: value<number>('SELECT version FROM signs WHERE model = ?'),
      page: row<Omit<StoredPage, 'ocr'> & { ocr: number }>(
        'SELECT text, printed AS printedPage, ocr FROM pages WHERE version = ? AND page = ?',
      ),
      pages: value<number>('SELECT page FROM passages WHERE version = ? ORDER BY page'),
      headings: value<string>('SELECT headings FROM outlines WHERE version = ?'),
      openingHeadings: row<{ page: number; heading: string }>(
        `SELECT DISTINCT page, heading FROM passages WHERE version = ? AND instr(text, heading) ORDER BY ordinal`,
      ),
      linkClues: value<string>('SELECT link_clues FROM outlines WHERE version = ?'),
      text: row<PassageText>('SELECT heading, text FROM passages WHERE version = ? AND ordinal = ?'),
      terms: row<TermsRow>(
        `SELECT ordinal, page, terms, heading_terms, vector FROM ${WITH_VECTOR}
         WHERE version = ? AND ordinal BETWEEN ? AND ? ORDER BY ordinal`,
      ).raw(),
      vector: value<Buffer | null>(`SELECT vector FROM ${WITH_VECTOR} WHERE version = ? AND ordinal = ?`),
      unembedded: row<PassageText & { hash: Buffer }>(
        `SELECT p.gist_hash AS hash, heading, text FROM ${WITH_VECTOR}
         WHERE version = ? AND ordinal BETWEEN ? AND ? AND vector IS NULL`,
      ),
      earlierPages: value<string>('SELECT text FROM earlier_pages WHERE sha256 = ? AND page = ? ORDER BY rowid DESC'),
      outdated: value<string>(`SELECT sha256 FROM versions WHERE ${IS_OUTDATED}`),
      sighting: row<Sighting>('SELECT stamp, sha256, problem FROM sightings WHERE source = ?'),
    };
  }

  /** Many reads under one lock, which costs more than a read does. */
  together<T>(reads: () => T): T {
    return this.db.transaction(reads).deferred();
  }

  has(sha256: string): boolean {
    return this.sql.id.get(sha256) !== undefined;
  }

  version(sha256: string): Version | undefined {
    const id = this.sql.id.get(sha256);
    if (this.versions.get(sha256)?.id !== id) {
      const row = this.sql.version.get(id);
      if (!row) return undefined;
      const { terms, starts, ...rest } = row;
      this.versions.set(sha256, { ...rest, vocabulary: { terms: toUint32s(terms), starts: toUint32s(starts) } });
    }
    return this.versions.get(sha256);
  }

  /** Only if the bytes were read as this format: the same bytes can be text or a table. */
  summary(sha256: string, format: string): Summary | undefined {
    const summary = this.sql.summary.get(sha256, format);
    return summary === undefined ? undefined : JSON.parse(summary);
  }

  postings(version: Version): Uint32Array {
    return toUint32s(this.sql.postings.get(version.id) ?? Buffer.alloc(0));
  }

  /** The signs of each passage's vector, end to end; undefined until all are embedded. */
  signs(version: Version, model: string): Uint32Array | undefined {
    const bits = this.sql.signs.get(version.id, model);
    return bits && toUint32s(bits);
  }

  /** The ids of the versions whose passages all have a vector. */
  embedded(model: string): Set<number> {
    return new Set(this.sql.embedded.all(model));
  }

  page(version: Version, page: number): StoredPage | undefined {
    const row = this.sql.page.get(version.id, page);
    return row && { ...row, ocr: row.ocr === 1 };
  }

  /** The page as older readers gave it, the latest first. */
  earlierPages(sha256: string, page: number): string[] {
    return this.sql.earlierPages.all(sha256, page);
  }

  /** The hashes of the versions that are to be read again. */
  outdated(): Set<string> {
    return new Set(this.sql.outdated.all());
  }

  /** Each page's headings. Of a version with no outline, only those that open a passage are known. */
  headings(version: Version): string[][] {
    const stored = this.sql.headings.get(version.id);
    if (stored !== undefined) return JSON.parse(stored);
    const headings: string[][] = [];
    for (const { page, heading } of this.sql.openingHeadings.all(version.id)) {
      headings[page - 1] = [...(headings[page - 1] ?? []), heading];
    }
    return headings;
  }

  linkClues(version: Version): LinkClues | undefined {
    const stored = this.sql.linkClues.get(version.id);
    return stored === undefined ? undefined : JSON.parse(stored);
  }

  pageOf(version: Version, ordinal: number): number {
    return this.pagesOf(version)[ordinal] ?? 0;
  }

  /** The ordinals of a page's first and last passages; -1 for a blank page. */
  extent(version: Version, page: number): [number, number] {
    const pages = this.pagesOf(version);
    return [pages.indexOf(page), pages.lastIndexOf(page)];
  }

  text(version: Version, ordinal: number): PassageText | undefined {
    return this.sql.text.get(version.id, ordinal);
  }

  terms(version: Version, first: number, last: number, model: string | null): PassageTerms[] {
    return this.sql.terms.all(model, version.id, first, last).map(([ordinal, page, terms, headingTerms, vector]) => ({
      ordinal,
      page,
      terms: toUint32s(terms),
      headingTerms: toUint32s(headingTerms),
      vector: vector && toInt8s(vector),
    }));
  }

  vector(version: Version, ordinal: number, model: string): Int8Array | null {
    const vector = this.sql.vector.get(model, version.id, ordinal);
    return vector ? toInt8s(vector) : null;
  }

  unembedded(version: Version, first: number, last: number, model: string): (PassageText & { hash: Buffer })[] {
    return this.sql.unembedded.all(model, version.id, first, last);
  }

  sighting(source: string): Sighting | undefined {
    return this.sql.sighting.get(source);
  }

  close(): void {
    this.db.close();
  }

  /** The page of each passage. */
  private pagesOf(version: Version): Uint32Array {
    const pages = this.pages.get(version) ?? Uint32Array.from(this.sql.pages.all(version.id));
    this.pages.set(version, pages);
    return pages;
  }
}

function toInt8s(blob: Buffer): Int8Array {
  return new Int8Array(blob.buffer, blob.byteOffset, blob.length);
}
