import { isTitle } from '../facts.js';
import type { Style } from './headings.js';
import type { Line } from './layout.js';

const OPENING_LINES = 40;
const MOST_LINES = 4;

/** What a letter or circular calls itself, as against its letterhead. */
const SUBJECT = /^(?:sub|subject|re)\s*[:.–-]+\s*(?:\| )?/i;
const SALUTATION = /^(?:dear\b.{0,30}|(?:madam|sirs?)\b.{0,20})$/i;
const LETTERHEAD = /www\.|https?:|@|^(?:table of )?contents$|^(?:united states|securities and exchange commission)$/i;

/** The subject line, the title in the PDF's properties, or the most prominent lines of the first page with text. */
export function titleOf(property: string, pages: Line[][], body: Style): string | null {
  const blocks = blocksOf(pages.find((lines) => lines.length > 0)?.slice(0, OPENING_LINES) ?? []);
  const subject = blocks.find((block) => SUBJECT.test(block.text))?.text.replace(SUBJECT, '');
  const greeting = blocks.findIndex((block) => SALUTATION.test(block.text));
  const afterGreeting = greeting === -1 ? undefined : blocks[greeting + 1];
  const letter = afterGreeting && afterGreeting.font !== body.font ? afterGreeting.text : undefined;
  const candidates = blocks.filter((block) => !block.isTableRow && isTitle(block.text) && !LETTERHEAD.test(block.text));
  const [prominent] = candidates.sort((a, b) => prominence(b, body) - prominence(a, body));
  return [property.trim(), subject, letter, prominent?.text].find((title) => title && isTitle(title)) ?? null;
}

/** Lines that follow each other in one style, as one. */
function blocksOf(lines: Line[]): Line[] {
  const blocks: Line[][] = [];
  for (const line of lines) {
    const block = blocks.at(-1) ?? [];
    const last = block.at(-1);
    const same = last && last.font === line.font && Math.abs(last.size - line.size) < 0.5;
    if (same && !line.opensParagraph && !SUBJECT.test(line.text)) block.push(line);
    else blocks.push([line]);
  }
  return blocks.flatMap(([first, ...rest]) =>
    first && rest.length < MOST_LINES ? [{ ...first, text: [first, ...rest].map(({ text }) => text).join(' ') }] : [],
  );
}

const KIND_OF_DOCUMENT =
  /\b(act|bulletin|circular|code|directions?|form|framework|guidance|guidelines|manual|memo(randum)?|norms|policy|procedures?|regulations|report|results|rules?|standards?)\b/i;

function prominence({ text, size, font }: Line, body: Style): number {
  const sentence = /[a-z][.:,]$/.test(text) ? -1 : 0;
  const words = Math.min(text.split(' ').length, 8) / 40;
  const kind = KIND_OF_DOCUMENT.test(text) ? 0.6 : 0;
  return Math.min(size / body.size, 2) + (font === body.font ? 0 : 0.3) + words + kind + sentence;
}
