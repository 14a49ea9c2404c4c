import { compile, type DomNode, type FormatCallback } from 'html-to-text';
import { PlainError } from '../../domain/errors.js';
import { openingOf, textFile } from './bytes.js';
import { isTitle } from './facts.js';
import { amongst, CELL_SEPARATOR, pagesOf, superscript } from './page-text.js';
import type { Content } from './reading.js';

const MAX_NESTING = 400;
/** A longer row is a page laid out with a table, and keeps its paragraphs. */
const LONGEST_ROW = 2000;

// Structure passes through html-to-text as noncharacters, which Unicode sets aside for such use.
const MARKS = /[\ufdd0-\ufdd8]/g;
const [ROW, CELL, END_ROW, HEADING, END_HEADING, RAISED, END_RAISED, PAGE, TOO_DEEP] = [
  ...'\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5\ufdd6\ufdd7\ufdd8',
] as [string, string, string, string, string, string, string, string, string];

function enclosed(open: string, close: (element: DomNode) => string, lineBreaks: number): FormatCallback {
  return (element, walk, builder) => {
    if (lineBreaks) builder.openBlock({ leadingLineBreaks: lineBreaks });
    builder.addInline(open);
    walk(element.children, builder);
    builder.addInline(close(element));
    if (lineBreaks) builder.closeBlock({ trailingLineBreaks: lineBreaks });
  };
}

const convert = compile({
  wordwrap: false,
  whitespaceCharacters: ' \t\r\n\f\u200b\u00a0',
  limits: { maxInputLength: Number.POSITIVE_INFINITY, maxDepth: MAX_NESTING, ellipsis: TOO_DEEP },
  formatters: {
    row: enclosed(ROW, () => END_ROW, 1),
    cell: enclosed('', (cell) => CELL.repeat(Math.min(Math.max(Number(cell.attribs?.colspan) || 1, 1), 50)), 0),
    title: enclosed(HEADING, () => END_HEADING, 2),
    raised: enclosed(RAISED, () => END_RAISED, 0),
    struck: enclosed('[struck out: ', () => ']', 0),
    page: enclosed(PAGE, () => '', 0),
  },
  selectors: Object.entries({
    skip: 'head title script style noscript template nav img svg hr [hidden] [style*="display:none"] [style*="display: none"]',
    inline: 'a',
    paragraph: 'table blockquote dl',
    block: 'caption dt dd figcaption address summary',
    row: 'tr',
    cell: 'td th',
    title: 'h1 h2 h3 h4 h5 h6',
    raised: 'sup',
    struck: 'del s strike',
    page: 'hr.page-break',
  })
    .flatMap(([format, selectors]) => selectors.split(/(?<!:) /).map((selector) => ({ selector, format, options: {} })))
    .concat({ selector: 'ul', format: 'unorderedList', options: { itemPrefix: '• ' } }),
});

export function read(bytes: Uint8Array): Content {
  const html = textFile(bytes, /<meta[^>]+charset=["']?([\w-]+)/i.exec(openingOf(bytes))?.[1]);
  const { text, headings } = flatten(html);
  const titles = [textOfMarkup(/<title[^>]*>([^<]*)/i.exec(html)?.[1] ?? ''), ...headings];
  return { title: titles.find(isTitle) ?? null, pages: pagesOf(text, amongst(headings)) };
}

export function textOfMarkup(markup: string): string {
  return convert(markup).replace(MARKS, '').trim();
}

/** HTML as page text, with a form feed where it breaks a page. */
export function flatten(html: string): { text: string; headings: string[] } {
  const marked = convert(html.replace(MARKS, ''));
  if (marked.includes(TOO_DEEP)) throw new PlainError(`The markup is nested more than ${MAX_NESTING} levels deep.`);
  const headings: string[] = [];
  const text = marked
    .replace(between(RAISED, END_RAISED), (_, raised) => superscript(oneLine(raised)))
    .replace(between(ROW, END_ROW), (whole, row) => (row.length > LONGEST_ROW ? whole : tableRow(row)))
    .replace(between(HEADING, END_HEADING), (_, heading) => {
      headings.push(oneLine(heading));
      return pageBreakIn(heading) + oneLine(heading);
    })
    .replace(new RegExp(`${PAGE}[\\s${PAGE}]*`, 'g'), '\f')
    .replaceAll(CELL, '\n')
    .replace(MARKS, '')
    .replace(/^ +/gm, '')
    .replace(/\n{3,}/g, '\n\n');
  return { text: text.trim(), headings: headings.filter(Boolean) };
}

/** The innermost stretches from one mark to another. */
function between(open: string, close: string): RegExp {
  return new RegExp(`${open}([^${open}${close}]*)${close}`, 'g');
}

function tableRow(row: string): string {
  const cells = row.split(CELL).map(oneLine);
  const line = cells.slice(0, cells.findLastIndex(Boolean) + 1).join(CELL_SEPARATOR);
  return pageBreakIn(row) + oneLine(line);
}

function pageBreakIn(text: string): string {
  return text.includes(PAGE) ? PAGE : '';
}

function oneLine(text: string): string {
  return text.replace(MARKS, '').replace(/\s+/g, ' ').trim();
}
