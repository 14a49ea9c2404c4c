export type DocumentStatus = 'in_force' | 'draft' | 'superseded';

/** What a citation says about the document that it names. */
export interface DocumentRef {
  /** The file name, with as much of its folder path as makes it unique. */
  doc: string;
  /** Names this version for ever: the original is kept under it. */
  sha256: string;
  title: string;
  /** YYYY-MM-DD, or YYYY-MM when the document gives no day. */
  date: string | null;
  status: DocumentStatus;
  supersededBy: string | null;
}

export interface DocumentInfo extends DocumentRef {
  kind: 'text' | 'table';
  /** The library's sub-folder that holds it. */
  collection: string | null;
  pages: number;
  /** A table's sheets and their columns; empty for text. */
  sheets: SheetOutline[];
}

export interface SheetOutline {
  name: string;
  columns: string[];
  rows: number;
}

/** Text from a document, exactly as a tool showed it to the model. */
export interface Passage extends DocumentRef {
  /** Physical, from 1. A table has none. */
  page: number | null;
  /** The number printed on the page, where it differs. */
  printedPage: string | null;
  /** The heading or paragraph number. */
  section: string | null;
  /** Read from a scan. */
  ocr: boolean;
  text: string;
}

export function citationOf({ doc, page }: Pick<Passage, 'doc' | 'page'>): string {
  return page === null ? `[${doc}]` : `[${doc} p.${page}]`;
}

/** A source in full, fit for a credit note. */
export function describeSource(source: Omit<Passage, 'text'>): string {
  const printed = source.printedPage ? ` (printed page ${source.printedPage})` : '';
  const place = source.page === null ? source.doc : `${source.doc} p.${source.page}${printed}`;
  const scan = source.ocr ? 'read from a scan' : null;
  // A document's first heading is often its title.
  const section = source.section?.startsWith(`${source.title}, `)
    ? source.section.slice(source.title.length + 2)
    : source.section;
  return [source.title, source.date, section === source.title ? null : section, place, statusNote(source), scan]
    .filter(Boolean)
    .join(' · ');
}

/** Nothing for a document in force. */
export function statusNote({ status, supersededBy }: Pick<DocumentRef, 'status' | 'supersededBy'>): string | null {
  if (status === 'in_force') return null;
  if (status === 'draft') return 'DRAFT';
  return supersededBy ? `SUPERSEDED by ${supersededBy}` : 'SUPERSEDED';
}
