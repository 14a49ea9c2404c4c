import { z } from 'zod';
import type { Passage } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import type { Shelf } from '../library/shelf.js';
import { showPassage } from '../models/markup.js';
import { docName } from './reading/excerpts.js';
import { withSurroundings } from './reading/surroundings.js';
import { defineTool } from './tool.js';

/** About three dense printed pages. Only a text file with no page breaks runs longer. */
const MAX_PAGE_CHARACTERS = 24_000;

export const pageSchema = z.object({
  doc: docName,
  page: z.int().min(1),
});

export const readPageTool = defineTool({
  name: 'read_page',
  description: 'Read one whole page of a document, when a passage is cut short or a page is named.',
  schema: pageSchema,
  run({ doc, page }, { shelf }) {
    const { passage, note } = openPage(shelf, doc, page);
    return { text: showPassage(passage) + note, passages: [passage] };
  },
});

/** As much of a page as a model is shown, and a note to append if that is not all of it. */
export function openPage(shelf: Shelf, doc: string, page: number): { passage: Passage; note: string } {
  const whole = shelf.page(doc, page);
  if (whole.text.trim() === '') throw new PlainError(`Page ${page} of ${whole.doc} has no text that could be read.`);
  if (whole.text.length <= MAX_PAGE_CHARACTERS) return { passage: withSurroundings(whole, shelf), note: '' };
  // Cut between words, so that no figure is shown in part.
  const end = whole.text.lastIndexOf(' ', MAX_PAGE_CHARACTERS);
  return {
    passage: { ...whole, text: whole.text.slice(0, end > 0 ? end : MAX_PAGE_CHARACTERS).toWellFormed() },
    note: '\nThis is only the start of a very long page. Search within the document for the rest.',
  };
}
