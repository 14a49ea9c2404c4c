import { z } from 'zod';
import { listPages, type Passage } from '../../domain/documents.js';
import type { Page } from '../../library/shelf.js';
import { sectionAt } from '../../library/text/section.js';

export const docName = z.string().trim().min(1).describe('File name');
export const firstPage = z.int().min(1).optional().describe('Omit, unless a result asks for it');

/** A stretch of a page, word for word, so that it can be cited and found there again. */
export function excerptOf({ headings, ...page }: Page, start: number, end: number): Passage {
  return {
    ...page,
    section: sectionAt(page.text, headings, start, end),
    text: page.text.slice(start, end).trim().toWellFormed(),
  };
}

/** What keeps "it is not there" from being certain. Empty, or sentences that each begin with a space. */
export function unreadPagesNote(pages: readonly Page[]): string {
  const blank = pages.filter(({ text }) => text.trim() === '').map(({ page }) => page);
  const scanned = pages.filter(({ ocr, text }) => ocr && text.trim() !== '').map(({ page }) => page);
  const partial = pages.filter(({ unread, text }) => unread && text.trim() !== '');
  const unread = [...new Set(partial.flatMap((page) => page.unread ?? []))].join(', ');
  return [
    blank.length > 0 ? ` No text could be read on ${listPages(blank)}.` : '',
    unread ? ` Not read on ${listPages(partial.map(({ page }) => page))}: ${unread}.` : '',
    scanned.length > 0 ? ` Words may be misread on scanned ${listPages(scanned)}.` : '',
  ].join('');
}
