import type { DocumentInfo, Passage } from '../domain/documents.js';

export interface Hit extends Passage {
  page: number;
  score: number;
}

export interface Page extends Passage {
  page: number;
  /** Lines of `text`, in order. */
  headings: string[];
}

/**
 * The part of the library that one asker may see: all that a tool can reach.
 * `doc` is matched forgivingly. An unknown or closed document, or a page out of range, throws a PlainError.
 */
export interface Shelf {
  documents(): DocumentInfo[];
  document(doc: string): DocumentInfo;
  page(doc: string, page: number): Passage;
  pages(doc: string): Page[];
  /** Those that the document has replaced, oldest first. Each can be opened by its name, such as policy@v1.pdf. */
  earlierVersions(doc: string): DocumentInfo[];
  /** The best passage of each of the k best pages; none when nothing is relevant. */
  search(query: string, options: { k: number; doc?: string }): Promise<Hit[]>;
  /** The stored original of a document, for reading a table. */
  original(doc: string): Promise<Buffer>;
}

/** Every version of every document ever ingested, by its hash: what a citation reopens. */
export interface Archive {
  /**
   * The whole page; as an older reader gave it, if only that holds the `cited` text.
   * A version or page that is not there throws a PlainError.
   */
  pageText(sha256: string, page: number, cited?: string): Promise<string>;
  /** A PNG of the page; null unless the document is a PDF. */
  picture(sha256: string, page: number): Promise<Buffer | null>;
  /** Where the original file is kept. */
  originalPath(sha256: string): string;
}
