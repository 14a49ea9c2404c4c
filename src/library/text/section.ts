import type { PassageText } from '../store/store.js';
import { FOOTNOTE_MARK } from './terms.js';

const MAX_HEADING = 120;
/** "4.2.1", "21.78", "(12)" or "7." at the start of a line, before words. */
const PARAGRAPH = /^(?:(\d{1,3}[A-Z]?(?:\.\d{1,3}[A-Z]?)+)\.?(?:\(\w{1,3}\))?|(\d{1,3}[A-Z]?)\.)\s+(?=[\p{Lu}(“"])/gmu;

/** Where a passage stands: the heading that it starts under, and the paragraphs that it runs through. */
export function sectionOf({ heading: above, text }: PassageText): string | null {
  const heading = above && !hasEnded(above, text) ? above.replace(FOOTNOTE_MARK, '').replace(/\s*[:.]$/, '') : null;
  const title = heading && heading.length > MAX_HEADING ? `${heading.slice(0, MAX_HEADING).toWellFormed()}…` : heading;
  return [title, paragraphsIn(text, heading)].filter(Boolean).join(', ') || null;
}

/** The same for any stretch of a page, given the page's headings. */
export function sectionAt(page: string, headings: readonly string[], start: number, end: number): string | null {
  const heading = headings.findLast((line) => `\n${page}\n`.lastIndexOf(`\n${line}\n`, start) !== -1) ?? null;
  return sectionOf({ heading, text: page.slice(start, end) });
}

/** Paragraph 2.3 is not under the heading 2.1.3, though no other heading has come between. */
function hasEnded(heading: string, text: string): boolean {
  const [own] = /^\d+(?:\.\d+)+/.exec(heading) ?? [];
  const [first] = text.matchAll(PARAGRAPH);
  if (!own || !first?.[1] || first.index >= text.length / 3 || text.includes(heading)) return false;
  return !`${first[1]}.`.startsWith(`${own}.`);
}

export function paragraphsIn(text: string, heading: string | null = null): string | null {
  const matches = [...text.matchAll(PARAGRAPH)];
  // Numbers that begin late in the text would misname most of it.
  if (!matches[0] || matches[0].index >= text.length / 3) return null;
  const numbers = matches.map((match) => match[1] ?? match[2]).filter((number) => !heading?.startsWith(`${number}. `));
  const [first, last] = [numbers[0], numbers.at(-1)];
  if (first === undefined || (first === last && heading?.startsWith(first))) return null;
  return first === last ? `para ${first}` : `paras ${first} to ${last}`;
}
