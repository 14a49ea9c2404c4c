import { z } from 'zod';
import { ATTACHED_NOTE, type DocumentInfo, linkNote, statusNote } from '../domain/documents.js';
import { filterDocuments } from '../library/catalogue/names.js';
import { type Listing, showListing } from '../models/markup.js';
import { defineTool } from './tool.js';

const MAX_LISTED = 100;

export const listDocumentsTool = defineTool({
  name: 'list_documents',
  description: 'List the documents and tables in the library, with their file names and columns.',
  schema: z.object({ filter: z.string().optional().describe('Words in a name, title or column') }),
  run({ filter = '' }, { shelf }) {
    const all = shelf.documents();
    const found = filterDocuments(all, filter).map(listingOf);
    if (found.length === 0) {
      return { text: all.length === 0 ? 'The library is empty.' : 'No document matches. Try without a filter.' };
    }
    const more = found.length > MAX_LISTED ? [`${found.length - MAX_LISTED} more are not shown. Give a filter.`] : [];
    return { text: [...found.slice(0, MAX_LISTED).map(showListing), ...more].join('\n') };
  },
});

export function listingOf(document: DocumentInfo): Listing {
  const { doc, title, date, kind, pages, sheets } = document;
  const contents = kind === 'table' ? { table: sheets } : { pages };
  const origin = document.attached && ATTACHED_NOTE;
  return {
    doc,
    origin,
    title,
    date: date ?? undefined,
    status: statusNote(document) ?? undefined,
    links: linkNote(document) ?? undefined,
    ...contents,
  };
}
