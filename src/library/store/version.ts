import type { DocumentInfo } from '../../domain/documents.js';
import type { Reading } from '../read/reading.js';
import type { Vocabulary } from './postings.js';

/** Raise it when reading, splitting or terms change: every document is then read again in the background. */
export const READER_VERSION = 1;

/** In SQL, of a row of `versions`: an older reader indexed it, or its pictures still await OCR. */
export const IS_OUTDATED = `(ifnull(summary ->> 'reader', 0) < ${READER_VERSION} OR summary ->> 'awaitsOcr' IS 1)`;

/** A file that failed is remembered under this, so that a newer reader tries it again. */
export function failureStamp(stamp: string): string {
  return `${stamp} reader ${READER_VERSION}`;
}

/** What reading a file found, but for its text. */
export interface Summary extends Omit<Reading, 'pages'>, Pick<DocumentInfo, 'unread'> {
  /** The first release did not note it. */
  reader?: number;
  pages: number;
  scanned: number[];
  /** Pages with no text, even after OCR. */
  blank: number[];
}

/** One file's content, as library.db holds it. Two documents with the same bytes share it. */
export interface Version {
  /** Never reused, so it can key a cache. */
  id: number;
  sha256: string;
  /** Changes with the passages, as when a later release reads the file differently. */
  fingerprint: string;
  passages: number;
  /** Words in all its passages. */
  length: number;
  vocabulary: Vocabulary;
}
