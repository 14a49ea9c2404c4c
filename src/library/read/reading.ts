import type { DocumentStatus, SheetOutline } from '../../domain/documents.js';

/** What a file holds. It is plain data, so that it can cross from a worker thread. */
export interface Reading {
  kind: 'text' | 'table';
  title: string | null;
  /** YYYY-MM-DD, or YYYY-MM. */
  date: string | null;
  /** Only when the document says so of itself. */
  status: DocumentStatus | null;
  /** Every physical page, in order. A table has one, which describes its columns. */
  pages: ReadPage[];
  sheets: SheetOutline[];
  /** OCR was put off and some pages look like scans: read the file again, with OCR, for their text. */
  awaitsOcr?: boolean;
}

export interface ReadOptions {
  /** False puts off OCR, which takes seconds a page. */
  ocr?: boolean;
}

/** What the reader of one format finds. A date or status that it leaves out is looked for in the text. */
export type Content = Pick<Reading, 'title' | 'pages' | 'awaitsOcr'> & Partial<Pick<Reading, 'date' | 'status'>>;

export interface ReadPage {
  /** Lines end in a newline, paragraphs in a blank line, and table cells are parted by " | ". Empty if unreadable. */
  text: string;
  /** The number printed on the page, where it differs from the physical one. */
  printedPage: string | null;
  /** Lines of `text` that are headings, in order. */
  headings: string[];
  ocr: boolean;
}
