import { isBareKind, isTitle, SALUTATION } from '../facts.js';
import { startsListItem, startsMidSentence } from './fragment.js';
import { asOneLine, blocksOf, isLatin, type Style } from './headings.js';
import type { Line } from './layout.js';

const OPENING_BLOCKS = 20;
const MOST_LINES = 4;

const SUBJECT = /^(?:sub|subject|re)\s*:[-–| ]*/i;
const NO_TITLE = /www\.|https?:|@|^(?:table of )?contents$|^\[\^|^\p{Ll}|^united states/u;
const KIND_OF_DOCUMENT =
  /\b(act|bulletin|circular|code|directions?|form|framework|guidance|guidelines|manual|memo(randum)?|norms|policy|procedures?|regulations|report|results|rules?|standards?)\b/i;

/** What a filing's cover, the PDF's properties or a letter's subject line says; else the most prominent opening lines. */
export function titleOf(property: string, pages: Line[][], body: Style): string | null {
  const [first = [], second = []] = pages.filter((lines) => lines.length > 0);
  const opening = body.latin ? [...first, ...second].flatMap(latinCells) : [...first, ...second];
  const stated = [filingTitle(first), property, subjectOf(opening), noticeTitle(first), afterGreeting(opening, body)];
  const title =
    stated.find((text) => text && isTitle(text)) ??
    (/^\d+-[A-Z]/.test(formOf(first) ?? '') ? null : mostProminent(paragraphsOf(first), body));
  return title?.replace(/\s+/g, ' ').trim() ?? null;
}

function paragraphsOf(lines: Line[]): Line[] {
  return blocksOf(lines)
    .filter((block) => block.length <= MOST_LINES)
    .map(asOneLine);
}

/** The cover of a securities filing is a standard form, whose largest words are the same for every issuer. */
function filingTitle(lines: Line[]): string | undefined {
  const form = formOf(lines);
  const issuer = lines[lines.findIndex(({ text }) => /^\(exact name of registrant/i.test(text)) - 1];
  return form && issuer && !/\d{3}/.test(issuer.text) ? `${issuer.text}, Form ${form}` : undefined;
}

function formOf(lines: Line[]): string | undefined {
  return lines.map(({ text }) => /^form (\S+)$/i.exec(text)?.[1]).find(Boolean);
}

/** A bilingual letter sets its two languages side by side, so that each line reads as a table's row. */
function latinCells(line: Line): Line[] {
  const cells = line.text.split(' | ').filter(isLatin);
  return cells.length > 0 ? [{ ...line, text: cells.join(' ') }] : [];
}

/** A subject runs on to the end of its paragraph, or further if a short line in its font follows. */
function subjectOf(lines: Line[]): string | undefined {
  const start = lines.findIndex(({ text }) => SUBJECT.test(text));
  const [label, ...rest] = start === -1 ? [] : lines.slice(start, start + MOST_LINES);
  if (!label) return undefined;
  const end = rest.findIndex(({ text, font, opensParagraph }, index) => {
    const above = rest[index - 1] ?? label;
    if (startsListItem(text) || SALUTATION.test(text) || /^[\w ]{1,12}:/.test(text) || above.text.endsWith('.'))
      return true;
    if (font && above.font && font !== above.font) return true;
    return opensParagraph && !(font === above.font && text.length < above.text.length / 2 && !/[.,]$/.test(text));
  });
  return [label, ...(end === -1 ? rest : rest.slice(0, end))]
    .map(({ text }) => text)
    .join(' ')
    .replace(SUBJECT, '');
}

/** A notice in the US Federal Register has its title just above "AGENCY:". */
function noticeTitle(lines: Line[]): string | undefined {
  const agency = lines.findIndex(({ text }) => text.startsWith('AGENCY:'));
  return agency === -1 ? undefined : paragraphsOf(lines.slice(0, agency)).at(-1)?.text;
}

function afterGreeting(lines: Line[], body: Style): string | undefined {
  const line = paragraphsOf(lines).find((_, index, all) => SALUTATION.test(all[index - 1]?.text ?? ''));
  return line?.font === body.font || line?.text.endsWith('.') ? undefined : line?.text;
}

function mostProminent(paragraphs: Line[], body: Style): string | undefined {
  // Under a bare "Order" or "Circular" stands what it is about.
  const announced = paragraphs.find((_, index) => isBareKind(paragraphs[index - 1]?.text ?? ''))?.text;
  const prominence = ({ text, size, font }: Line) =>
    (text === announced && text.split(' ').length >= 5 ? 0.6 : 0) +
    Math.min(size / body.size, 2) +
    (font === body.font || font === '' ? 0 : 0.3) +
    (KIND_OF_DOCUMENT.test(text) ? 0.6 : 0) +
    Math.min(text.split(' ').length, 6) / 20 +
    (text.length > 120 ? -0.5 : 0);
  return paragraphs
    .filter((_, index) => index < OPENING_BLOCKS && !startsMidSentence(paragraphs[index + 1]?.text ?? ''))
    .filter(({ size, font, text }) => size > body.size || font !== body.font || text.length < 80 || text === announced)
    .filter(
      ({ text, isTableRow }) => !isTableRow && isTitle(text) && !NO_TITLE.test(text) && !/[a-z][.:,;][—-]?$/.test(text),
    )
    .sort((a, b) => prominence(b) - prominence(a))[0]?.text;
}
