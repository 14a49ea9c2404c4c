import { z } from 'zod';
import type { Passage } from '../domain/documents.js';
import { listPages } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import { plural } from '../domain/plural.js';
import type { Page } from '../library/shelf.js';
import { FOOTNOTE_MARK } from '../library/text/terms.js';
import { showBriefly, showPassage } from '../models/markup.js';
import { docName, excerptOf, firstPage, unreadPagesNote } from './reading/excerpts.js';
import { type Line, splitPages } from './reading/page-body.js';
import { withSurroundings } from './reading/surroundings.js';
import { defineTool } from './tool.js';

const MAX_TEXT = 300;
const MAX_EXCERPTS = 30;
/** Characters shown on each side of a match. */
const CONTEXT = 200;
const MAX_EXCERPT = 2000;

interface Place {
  page: Page;
  start: number;
  end: number;
}

export const findInDocumentTool = defineTool({
  name: 'find_in_document',
  description:
    'Find every place in one document that has some exact words. Use it to list all mentions, or to show there is none.',
  schema: z.object({
    doc: docName,
    text: z.string().trim().min(1).max(MAX_TEXT).describe('A word or short phrase'),
    from_page: firstPage,
  }),
  run({ doc: name, text, from_page = 1 }, { shelf }) {
    const { doc, kind } = shelf.document(name);
    const pages = shelf.pages(doc);
    const pattern = patternFor(text);
    const bodies = splitPages(pages.map((page) => page.text)).map(({ body }) => body);
    const coverage = { of: [doc] };
    const places = pages.flatMap((page, index) => [
      ...placesOn(page, pattern),
      ...placeAcross(page, bodies[index] ?? [], bodies[index + 1] ?? [], pattern),
    ]);
    const searched = `Searched all ${plural(pages.length, 'page')} of ${doc}.${unreadPagesNote(pages)}`;
    const rows = kind === 'table' ? ' This is only its description: analyse_table filters its rows.' : '';
    if (places.length === 0)
      return {
        text: `${searched}${rows} The words ${JSON.stringify(text)} are not there. Other words may say the same.`,
        coverage,
      };

    const excerpts = merge(places.filter(({ page }) => page.page >= from_page));
    // A page's excerpts stay together, so that the next call can begin at a page.
    const next = excerpts.find(({ page }) => page.page > (excerpts[MAX_EXCERPTS - 1]?.page.page ?? pages.length))?.page
      .page;
    const shown = excerpts
      .filter(({ page }) => page.page < (next ?? Number.POSITIVE_INFINITY))
      .slice(0, 2 * MAX_EXCERPTS);
    const passages = shown.map(({ page, start, end }): Passage => {
      const excerpt = excerptOf(page, start, end);
      return kind === 'table' ? { ...excerpt, page: null } : withSurroundings(excerpt, shelf);
    });
    const found = `Found ${plural(places.length, 'time')}, on ${listPages(places.map(({ page }) => page.page))}.`;
    const rest =
      next === undefined ? 'Read the last page shown for the rest.' : `Call again with from_page ${next} for the rest.`;
    const more = shown.length < excerpts.length ? [`Not all are shown. ${rest}`] : [];
    return {
      text: [
        `${searched}${rows} ${found}`,
        ...passages.map((passage, index) => (index === 0 ? showPassage : showBriefly)(passage)),
        ...more,
      ].join('\n'),
      passages,
      coverage,
    };
  },
});

/** Case, line breaks, punctuation and footnote marks may differ. A word may run on, as "NPAs" does; a number may not. */
function patternFor(text: string): RegExp {
  const words = text.normalize('NFC').match(/\d+(?:[.,]\d+)*|[\p{L}\p{M}]+|[%\p{Sc}]/gu);
  if (!words) throw new PlainError('Give some words or a number to find.');
  const gap = `(?:${FOOTNOTE_MARK.source}|[^\\p{L}\\p{N}%]){0,8}?`;
  const source = words.map((word, index) => {
    const apart = /^\d/.test(word) && /^\d/.test(words[index - 1] ?? '');
    return (apart ? '(?<![\\d.,])' : '') + word.replace(/[.$]/g, '\\$&');
  });
  const before = /^\d/.test(words[0])
    ? '(?<!\\d[.,]?|\\[\\^)'
    : /^\p{sc=Latin}/u.test(words[0])
      ? '(?<!\\p{sc=Latin})'
      : '';
  const after = /^\d/.test(words.at(-1) ?? '') ? '(?![.,]?\\d)' : '';
  return new RegExp(before + source.join(gap) + after, 'giu');
}

function placesOn(page: Page, pattern: RegExp): Place[] {
  return [...page.text.matchAll(pattern)].map(({ 0: match, index }) => ({
    page,
    start: index,
    end: index + match.length,
  }));
}

/** Words that begin at the foot of this page and end on the next. */
function placeAcross(page: Page, body: readonly Line[], next: readonly Line[], pattern: RegExp): Place[] {
  const [foot, head] = [body.slice(-3), next.slice(0, 3)];
  const [above = '', below = ''] = [foot, head].map((lines) => lines.map(({ text }) => text).join('\n'));
  const crosses = [...`${above}\n${below}`.matchAll(pattern)].some(
    (match) => match.index < above.length && match.index + match[0].length > above.length,
  );
  const last = foot.at(-1);
  return last && crosses ? [{ page, start: last.start, end: last.end }] : [];
}

/** Widens each place to the words around it, and joins those that then overlap. */
function merge(places: readonly Place[]): Place[] {
  const merged: Place[] = [];
  for (const { page, ...place } of places.toSorted((a, b) => a.page.page - b.page.page || a.start - b.start)) {
    const start = edgeNear(page.text, place.start - CONTEXT, -1);
    const end = edgeNear(page.text, place.end + CONTEXT, 1);
    const last = merged.at(-1);
    if (last?.page === page && start <= last.end && end - last.start <= MAX_EXCERPT) last.end = Math.max(end, last.end);
    else if (last?.page !== page || place.end > last.end) merged.push({ page, start, end });
  }
  return merged;
}

/** The nearest end of a line in one direction, or failing that of a word, so that no row or figure is shown in part. */
function edgeNear(text: string, at: number, direction: 1 | -1): number {
  if (at <= 0 || at >= text.length) return at <= 0 ? 0 : text.length;
  const edges = ['\n', ' '].map((mark) =>
    direction === 1 ? `${text}\n`.indexOf(mark, at) : Math.max(0, text.lastIndexOf(mark, at)),
  );
  return edges.find((edge) => edge !== -1 && Math.abs(edge - at) <= CONTEXT) ?? at;
}
