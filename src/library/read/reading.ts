import type { DocumentStatus, SheetOutline } from '../../domain/documents.js';
import type { Grid } from '../tables/sheet.js';
import type { ReadJob } from './read-file.js';

/** What a file holds. It is plain data, so that it can cross from a worker thread. */
export interface Reading {
  kind: 'text' | 'table';
  title: string | null;
  /** YYYY-MM-DD, or YYYY-MM. */
  date: string | null;
  /** Only when the document says so of itself. */
  status: DocumentStatus | null;
  /** Every physical page, in order. A table's pages describe its columns and list the words in its cells. */
  pages: ReadPage[];
  /** A table's sheets, or those of the tables attached to a mail. */
  sheets: SheetOutline[];
  /** OCR was put off and there are scans or pictures: read the file again, with OCR, for their text. */
  awaitsOcr?: boolean;
}

export interface ReadPage {
  /** Lines end in a newline, paragraphs in a blank line, and table cells are parted by " | ". Empty if unreadable. */
  text: string;
  /** The number printed on the page, where it differs from the physical one. */
  printedPage: string | null;
  /** Lines of `text` that are headings, in order. */
  headings: string[];
  ocr: boolean;
  /** What is on the page and not in `text`, such as "a picture" or "hidden text". */
  unread?: string[];
}

export interface ReadOptions {
  /** False puts off OCR, which takes seconds a page. */
  ocr?: boolean;
  /** A longer document is refused; a PDF, before any of it is read. */
  maxPages?: number;
}

/** What the reader of one format finds. A date or status that it leaves out is looked for in the text. */
export type Content = Pick<Reading, 'title' | 'pages'> & Partial<Pick<Reading, 'kind' | 'date' | 'status' | 'sheets'>>;

/** What a format's file exports. Both functions refuse bytes of any other format with a PlainError. */
export interface Reader {
  read(bytes: Uint8Array, job: ReadJob): Content | Promise<Content>;
  /** For a format that `analyse_table` can compute over. */
  readGrids?(bytes: Uint8Array, job: ReadJob): Grid[] | Promise<Grid[]>;
}
