import { z } from 'zod';
import { bulkyText, label, quoting } from './fields.js';

export const relation = z.enum(['supersedes', 'repeals', 'amends']);
export type Relation = z.infer<typeof relation>;

/** What one document does to another, each by its name. It is a proposal until compliance confirms it. */
const documentLink = z.object({ newer: z.string(), relation, older: z.string(), confirmed: z.boolean() });
export type DocumentLink = z.infer<typeof documentLink>;

/** What a citation says about the document that it names. Its words are free text: it may be an asker's own file. */
const documentRef = z.object({
  /** The file name, with as much of its folder path as makes it unique. */
  doc: z.string(),
  /** Names this version for ever: the original is kept under it. */
  sha256: label,
  title: z.string(),
  /** YYYY-MM-DD, or YYYY-MM when the document gives no day. */
  date: z.string().nullable(),
  status: z.enum(['in_force', 'draft', 'superseded']),
  supersededBy: z.string().nullable(),
  /** It came with the question, and is no document of the firm's. */
  attached: z.literal(true).optional(),
  /** Those in which it is the newer or the older. Left out when there are none. */
  links: z.array(documentLink).optional(),
});
export type DocumentRef = z.infer<typeof documentRef>;
export type DocumentStatus = DocumentRef['status'];

export const ATTACHED_NOTE = "the asker's attachment, not the firm's document";

const sheetOutline = z.object({ name: z.string(), columns: z.array(z.string()), rows: z.number() });
export type SheetOutline = z.infer<typeof sheetOutline>;

export const documentInfo = documentRef.extend({
  kind: z.enum(['text', 'table']),
  /** The library's sub-folder that holds it. */
  collection: z.string().nullable(),
  /** The collections that it has left. Their limits apply to it until someone lifts them. */
  formerCollections: z.array(z.string()).optional(),
  pages: z.number(),
  /** A table's sheets and their columns; empty for text. */
  sheets: z.array(sheetOutline),
  /** What the file holds that is not in its text, such as "a picture". Left out when all was read. */
  unread: z.array(z.object({ what: z.string(), pages: z.array(z.number()) })).optional(),
});
export type DocumentInfo = z.infer<typeof documentInfo>;

/** Text from a document, exactly as a tool showed it to the model. */
export const passage = documentRef.extend({
  /** Physical, from 1. A table has none. */
  page: z.number().nullable(),
  /** The number printed on the page, where it differs. */
  printedPage: z.string().nullable(),
  /** The heading or paragraph number. */
  section: z.string().nullable(),
  /** Read from a scan. */
  ocr: z.boolean(),
  /** What is on the page, or in a table's file, and was not read. */
  unread: z.array(z.string()).optional(),
  text: bulkyText,
  /** The caption, unit and column headings of a table that began before `text`. */
  tableHead: z.string().optional(),
  /** What the page has before and after `text`, and what runs over from one page to the next. */
  extent: z.string().optional(),
});
export type Passage = z.infer<typeof passage>;

/** A passage in an event. An attachment may be an earlier case's, and then its words go when that case is erased. */
export const recordedPassage: z.ZodType<Passage> = z.union([
  quoting(passage.extend({ attached: z.literal(true) })),
  passage,
]);

/** What a passage keeps of its document. */
export function referenceTo(document: DocumentRef): DocumentRef {
  const { doc, sha256, title, date, status, supersededBy, attached, links } = document;
  return { doc, sha256, title, date, status, supersededBy, ...(attached && { attached }), ...(links && { links }) };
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
  const origin = source.attached ? ATTACHED_NOTE : null;
  return [
    origin,
    source.title,
    source.date,
    section === source.title ? null : section,
    place,
    statusNote(source),
    linkNote(source),
    scan,
    source.unread && `not read: ${source.unread.join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** "pages 3, 5-9" */
export function listPages(pages: readonly number[]): string {
  const sorted = [...new Set(pages)].sort((a, b) => a - b);
  const runs: number[][] = [];
  for (const page of sorted) {
    const run = runs.at(-1);
    if (run?.at(-1) === page - 1) run.push(page);
    else runs.push([page]);
  }
  const list = runs.map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join(', ')));
  return `${sorted.length === 1 ? 'page' : 'pages'} ${list.join(', ')}`;
}

/** For a passage of one page; with no page, for a table's result. */
export function unreadOn({ unread = [] }: DocumentInfo, page: number | null): Pick<Passage, 'unread'> {
  const here = unread.filter(({ pages }) => page === null || pages.includes(page)).map(({ what }) => what);
  return here.length > 0 ? { unread: here } : {};
}

/** "a picture (pages 2, 5); comments (page 1)", or nothing when all was read. */
export function unreadNote({ unread = [], kind }: Pick<DocumentInfo, 'unread' | 'kind'>): string | null {
  return (
    unread.map(({ what, pages }) => (kind === 'table' ? what : `${what} (${listPages(pages)})`)).join('; ') || null
  );
}

/** Nothing for a document in force. */
export function statusNote({ status, supersededBy }: Pick<DocumentRef, 'status' | 'supersededBy'>): string | null {
  if (status === 'in_force') return null;
  if (status === 'draft') return 'DRAFT';
  return supersededBy ? `SUPERSEDED by ${supersededBy}` : 'SUPERSEDED';
}

export const DONE_TO: Record<Relation, string> = { supersedes: 'superseded', repeals: 'repealed', amends: 'amended' };

/** What a reader of one document must know of the others. */
export function linkNote({ doc, links = [] }: Pick<DocumentRef, 'doc' | 'links'>): string | null {
  const notes = links.map(({ newer, relation, older, confirmed }) => {
    if (confirmed) return doc === older ? `${DONE_TO[relation]} by ${newer}` : `${relation} ${older}`;
    return doc === older
      ? `appears to be ${DONE_TO[relation]} by ${newer}`
      : `appears to ${relation.slice(0, -1)} ${older}`;
  });
  const pending = links.some(({ confirmed }) => !confirmed) ? ' (compliance has yet to confirm)' : '';
  return notes.length > 0 ? notes.join('; ') + pending : null;
}
