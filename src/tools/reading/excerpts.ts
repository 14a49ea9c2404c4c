import { z } from 'zod';
import type { Passage } from '../../domain/documents.js';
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

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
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

/** What keeps "it is not there" from being certain. Empty, or sentences that each begin with a space. */
export function unreadPagesNote(pages: readonly Page[]): string {
  const blank = pages.filter(({ text }) => text.trim() === '').map(({ page }) => page);
  const scanned = pages.filter(({ ocr, text }) => ocr && text.trim() !== '').map(({ page }) => page);
  return [
    blank.length > 0 ? ` No text could be read on ${listPages(blank)}.` : '',
    scanned.length > 0 ? ` Words may be misread on scanned ${listPages(scanned)}.` : '',
  ].join('');
}
