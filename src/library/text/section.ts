import type { PassageText } from '../store/store.js';

const MAX_HEADING = 120;
/** "4.2.1", "21.78", "(12)" or "7." at the start of a line, before words. */
const PARAGRAPH = /^(?:(\d{1,3}[A-Z]?(?:\.\d{1,3}[A-Z]?)+)\.?(?:\(\w{1,3}\))?|(\d{1,3}[A-Z]?)\.)\s+(?=[\p{Lu}(“"])/mu;

/** Where a passage stands: under which heading, and the number of its first paragraph. */
export function sectionOf({ heading, text }: PassageText): string | null {
  const match = PARAGRAPH.exec(text);
  // A number that comes late in the passage would misname most of it.
  const number = match && match.index < text.length / 3 ? (match[1] ?? match[2]) : undefined;
  const title = heading && heading.length > MAX_HEADING ? `${heading.slice(0, MAX_HEADING).toWellFormed()}…` : heading;
  const paragraph = number && !heading?.startsWith(number) ? `para ${number}` : null;
  return [title, paragraph].filter(Boolean).join(', ') || null;
}
