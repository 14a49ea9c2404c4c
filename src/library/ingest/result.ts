import { listPages, unreadNote } from '../../domain/documents.js';
import type { Summary } from '../store/version.js';

export interface IngestResult {
  doc: string;
  /** A file that has left its folder is "skipped", with `removed` set. */
  status: 'indexed' | 'unchanged' | 'skipped' | 'failed';
  pages: number;
  message: string;
  removed?: true;
}

export interface Progress {
  done: number;
  total: number;
}

export interface WorkOptions {
  onProgress?: (progress: Progress) => void;
  /** Stops the work, which then rejects. What was done is kept. */
  signal?: AbortSignal;
}

export interface SyncOptions extends WorkOptions {
  /** Paths in the folder to treat as if they were not there. */
  except?: readonly string[];
  /**
   * OCR takes seconds a page. With this, scans give way to other documents, and those are indexed at once with their
   * pictures named as unread, until `reread` gets to them.
   */
  ocrLater?: boolean;
  onResult?: (result: IngestResult) => void;
}

/** What a person should know about a document's pages. */
export function pageNotes(summary: Summary): string[] {
  const { scanned, blank } = summary;
  const unread = unreadNote(summary);
  return [
    scanned.length > 0 ? `Read by OCR: ${listPages(scanned)}.` : '',
    blank.length > 0 ? `No text on ${listPages(blank)}.` : '',
    unread ? `Not read: ${unread}.` : '',
  ].filter(Boolean);
}
