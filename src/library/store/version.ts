import type { Reading } from '../read/reading.js';
import type { Vocabulary } from './postings.js';

/** What reading a file found, but for its text. */
export interface Summary extends Omit<Reading, 'pages'> {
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
