import { isTitle, SALUTATION } from '../facts.js';
import { startsMidSentence } from './fragment.js';
import { asOneLine, blocksOf, type Style } from './headings.js';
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
  const stated = [filingTitle(first), property, subjectOf(paragraphsOf([...first, ...second]), body)];
  const title = stated.find((text) => text && isTitle(text)) ?? mostProminent(paragraphsOf(first), body);
  return title?.replace(/\s+/g, ' ').trim() ?? null;
}

function paragraphsOf(lines: Line[]): Line[] {
  return blocksOf(lines)
    .filter((block) => block.length <= MOST_LINES)
    .map(asOneLine);
}

/** The cover of a securities filing is a standard form, whose largest words are the same for every issuer. */
function filingTitle(lines: Line[]): string | undefined {
  const form = lines.map(({ text }) => /^form (\S+)$/i.exec(text)?.[1]).find(Boolean);
  const issuer = lines[lines.findIndex(({ text }) => /^\(exact name of registrant/i.test(text)) - 1];
  return form && issuer && !/\d{3}/.test(issuer.text) ? `${issuer.text}, Form ${form}` : undefined;
}

function subjectOf(paragraphs: Line[], body: Style): string | undefined {
  const labelled = paragraphs.find(({ text }) => SUBJECT.test(text));
  if (labelled) return labelled.text.replace(SUBJECT, '');
  const afterGreeting = paragraphs.find((_, index) => SALUTATION.test(paragraphs[index - 1]?.text ?? ''));
  return afterGreeting?.font === body.font || afterGreeting?.text.endsWith('.') ? undefined : afterGreeting?.text;
}

function mostProminent(paragraphs: Line[], body: Style): string | undefined {
  const prominence = ({ text, size, font }: Line) =>
    Math.min(size / body.size, 2) +
    (font === body.font || font === '' ? 0 : 0.3) +
    (KIND_OF_DOCUMENT.test(text) ? 0.6 : 0) +
    Math.min(text.split(' ').length, 6) / 20 +
    (text.length > 120 ? -0.5 : 0);
  return paragraphs
    .filter((_, index) => index < OPENING_BLOCKS && !startsMidSentence(paragraphs[index + 1]?.text ?? ''))
    .filter(({ size, font, text }) => size > body.size || font !== body.font || text.length < 80)
    .filter(
      ({ text, isTableRow }) => !isTableRow && isTitle(text) && !NO_TITLE.test(text) && !/[a-z][.:,;][—-]?$/.test(text),
    )
    .sort((a, b) => prominence(b) - prominence(a))[0]?.text;
}
