import { z } from 'zod';
import type { Page } from '../library/shelf.js';
import { showData, showListing } from '../models/markup.js';
import { listingOf } from './list-documents.js';
import { docName, excerptOf, firstPage, unreadPagesNote } from './reading/excerpts.js';
import { splitPages } from './reading/page-body.js';
import { defineTool } from './tool.js';

const MAX_HEADINGS = 200;
const MAX_OPENING = 100;
/** A line that heads this many pages is a running header. */
const RUNNING = 5;
const CONTENTS = /^(?:table of )?contents\b|^index$/i;

export const outlineDocumentTool = defineTool({
  name: 'outline_document',
  description:
    "List a document's headings with their pages. Use it to choose pages to read, and before summarising a document.",
  schema: z.object({ doc: docName, from_page: firstPage }),
  run({ doc: name, from_page = 1 }, { shelf }) {
    const document = shelf.document(name);
    const listing = showListing(listingOf(document));
    if (document.kind === 'table') return { text: `${listing}\nIt is a table, so it has columns and no headings.` };
    const pages = shelf.pages(document.doc);
    const headed = headingsOf(pages);
    const entries = (headed.length > 0 ? headed : openingsOf(pages)).filter(({ page }) => page.page >= from_page);
    const over = entries[MAX_HEADINGS]?.page.page;
    const shown = entries.slice(0, MAX_HEADINGS).filter(({ page }) => page.page !== over || page === entries[0]?.page);
    const next =
      over === undefined ? [] : [`There are more. Call again with from_page ${(shown.at(-1)?.page.page ?? 0) + 1}.`];
    const what = headed.length > 0 ? 'Its headings' : 'It has no headings. The first words of each page';
    const passages = shown.map(({ page, text }) => {
      const start = page.text.indexOf(text);
      return { ...excerptOf(page, start, start + text.length), section: null };
    });
    const lines = passages.map(({ page, text }) => `p.${page} ${text}`);
    const intro = `${what}, to cite as [${document.doc} p.N].${unreadPagesNote(pages)}`;
    return { text: [listing, intro, showData(lines.join('\n')), ...next].join('\n'), passages };
  },
});

interface Entry {
  page: Page;
  text: string;
}

/** Running headers are given once, and the lines of a contents page not at all. */
function headingsOf(pages: readonly Page[]): Entry[] {
  const entries = pages.flatMap((page) => page.headings.map((text) => ({ page, text: text.trim() })));
  const pagesOf = new Map<string, Page[]>();
  for (const { page, text } of entries) pagesOf.set(text, [...(pagesOf.get(text) ?? []), page]);
  const isRunning = (text: string): boolean => (pagesOf.get(text)?.length ?? 0) >= Math.max(RUNNING, pages.length / 10);
  const isContents = (page: Page): boolean =>
    page.headings.some((text) => CONTENTS.test(text) && !isRunning(text.trim()));
  return entries.filter(({ page, text }) => {
    if (!page.text.includes(text) || (isContents(page) && pagesOf.get(text)?.at(-1) !== page)) return false;
    return !isRunning(text) || pagesOf.get(text)?.[0] === page;
  });
}

function openingsOf(pages: readonly Page[]): Entry[] {
  const bodies = splitPages(pages.map(({ text }) => text));
  return pages.flatMap((page, index) => {
    const line = bodies[index]?.body[0]?.text.trim();
    if (!line) return [];
    const end = line.length > MAX_OPENING ? line.lastIndexOf(' ', MAX_OPENING) : line.length;
    return [{ page, text: line.slice(0, end > 0 ? end : MAX_OPENING) }];
  });
}
