import type { KnownBlock } from '@slack/web-api';
import type { TokenizerExtension } from 'marked';
import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { findLinks, isOwnLink } from '../../checks/draft/links.js';
import { plural } from '../../domain/plural.js';
import { line, type Paragraph, rich, type Span, type Style } from './rich.js';
import { clip } from './text.js';

const MAX_INDENT = 4;
/** ">" before an amount, on a line with no citation to make it a quotation. */
const COMPARISON =
  /^ {0,3}> *(?:=|(?:[₹$€£]|Rs\.?) ?\d|[\d.,]+ ?(?:%|per ?cent|lakh|crore|mn|bn|million|billion))[^[\n]*(?:\n|$)/i;

/** A Windows path, in which a backslash escapes nothing. */
const PATH = /(?<![\w\\])(?:\\\\[\w.$-]+|[A-Za-z]:)\\[^\s*`]*/;

const path: TokenizerExtension = {
  name: 'path',
  level: 'inline',
  start: (source) => PATH.exec(source)?.index,
  tokenizer: (source) => {
    const found = PATH.exec(source);
    return found?.index === 0 ? { type: 'path', raw: found[0] } : undefined;
  },
};

// A tokenizer that returns false leaves the text to the usual one; undefined leaves it as it was typed.
const markdown = new Marked({
  extensions: [path],
  tokenizer: {
    // 2*3*4 is a product. Read as emphasis it would show as 234.
    emStrong: (source, _masked, before = '') =>
      /^\*\*?[\p{L}\p{N}(]/u.test(source) && /[\p{L}\p{N})%]/u.test(before) ? undefined : false,
    // ~5% means about 5%.
    del: (source) => (source.startsWith('~~') ? false : undefined),
    // "> 9%" is a comparison, and a link's definition would vanish from the page.
    blockquote: (source) => (COMPARISON.test(source) ? undefined : false),
    def: () => undefined,
    url: () => undefined,
  },
});

/** A draft as Slack shows it. The officer's card and the answer both use this, so they show the same words. */
export function fromMarkdown(text: string, ownHosts: readonly string[] = []): KnownBlock[] {
  const linked = (paragraph: Paragraph): Paragraph =>
    ownHosts.length === 0
      ? paragraph
      : { ...paragraph, spans: paragraph.spans.flatMap((span) => withOwnLinks(span, ownHosts)) };
  try {
    return markdown.lexer(text).flatMap((token) => rich(...paragraphsOf(token, 0).map(linked)));
  } catch {
    // Nesting deep enough to exhaust the parser's stack is shown as it was written.
    return rich(line(text));
  }
}

/** Only the address itself is ever clickable, so no label can hide where it goes. */
function withOwnLinks(span: Span, hosts: readonly string[]): Span[] {
  const spans: Span[] = [];
  let read = 0;
  for (const { start, end } of findLinks(span.text)) {
    const text = span.text.slice(start, end);
    if (!isOwnLink(text, hosts) || !/^[!-~]{1,1000}$/.test(text)) continue;
    spans.push({ ...span, text: span.text.slice(read, start) }, { text, isLink: true });
    read = end;
  }
  return [...spans, { ...span, text: span.text.slice(read) }];
}

function paragraphsOf(given: Token, indent: number): Paragraph[] {
  const token = given as MarkedToken;
  switch (token.type) {
    case 'space':
    case 'hr':
      return [];
    case 'heading':
      return [{ shape: 'text', spans: spansOf(token.tokens, { bold: true }) }];
    case 'paragraph':
    case 'text':
      return [{ shape: 'text', spans: spansOf(token.tokens ?? [token]) }];
    case 'code':
      return [{ shape: 'code', spans: [{ text: `${afterFence(token)}${token.text}` }] }];
    case 'table':
      return [{ shape: 'code', spans: [{ text: isRagged(token) ? token.raw.trimEnd() : tableText(token) }] }];
    case 'blockquote':
      return token.tokens
        .flatMap((inner) => paragraphsOf(inner, indent))
        .map((paragraph) => (paragraph.shape === 'text' ? { ...paragraph, shape: 'quote' } : paragraph));
    case 'list':
      return token.items.flatMap((item) => itemParagraphs(item, indent));
    default:
      return [line(token.raw.trimEnd())];
  }
}

/** What follows an opening fence is dropped only if it just names a format. */
function afterFence({ lang }: Tokens.Code): string {
  return !lang || /^(?:text|txt|plaintext|markdown|md|csv|json|math|latex)$/i.test(lang) ? '' : `${lang}\n`;
}

function itemParagraphs(item: Tokens.ListItem, indent: number): Paragraph[] {
  const written = /^\s*(\d+)[.)]/.exec(item.raw)?.[1];
  const number = written === undefined ? null : Number(written);
  const [first, ...rest] = item.tokens.flatMap((token) => paragraphsOf(token, indent + 1));
  if (first?.shape !== 'text' || number === 0) {
    return [line(written === undefined ? '•' : `${written}.`), ...(first ? [first] : []), ...rest];
  }
  return [{ shape: 'item', indent: Math.min(indent, MAX_INDENT), number, spans: first.spans }, ...rest];
}

function spansOf(tokens: readonly Token[], style?: Style): Span[] {
  const spans: Span[] = [];
  // Neighbours are joined, so that an address cannot slip past `inert` in pieces.
  for (const span of tokens.flatMap((token) => inline(token as MarkedToken, style))) {
    const last = spans.at(-1);
    if (last && last.style === span.style) last.text += span.text;
    else spans.push(span);
  }
  return spans;
}

function inline(token: MarkedToken, style?: Style): Span[] {
  switch (token.type) {
    case 'strong':
      return spansOf(token.tokens, { ...style, bold: true });
    case 'em':
      return spansOf(token.tokens, { ...style, italic: true });
    case 'del':
      return spansOf(token.tokens, { ...style, strike: true });
    case 'codespan':
      return [{ text: token.text, style: { ...style, code: true } }];
    case 'escape':
      return [{ text: token.text, style }];
    case 'br':
      return [{ text: '\n', style }];
    default:
      // Links, images and HTML too: shown as typed, so that a label cannot hide its target.
      return [{ text: token.raw, style }];
  }
}

/** The parser drops the cells of a row that has more than its header. */
function isRagged({ raw, header }: Tokens.Table): boolean {
  const cellsIn = (row: string): number =>
    row
      .trim()
      .replace(/^\||\|$/g, '')
      .split(/(?<!\\)\|/).length;
  return raw.split('\n').some((row) => cellsIn(row) > header.length);
}

function tableText({ header, rows, align }: Tokens.Table): string {
  const cells = [header, ...rows].map((row) =>
    row.map((cell) =>
      spansOf(cell.tokens)
        .map(({ text }) => text)
        .join(''),
    ),
  );
  return alignedTable(cells, align);
}

/** Rows under their heading, in columns, for a font of fixed width. */
function alignedTable(cells: readonly string[][], align: readonly (string | null)[]): string {
  const widths = align.map((_, column) => Math.min(40, Math.max(...cells.map((row) => row[column]?.length ?? 0))));
  const padded = (cell: string, column: number): string =>
    align[column] === 'right' ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  const [head = '', ...body] = cells.map((row) => row.map(padded).join(' │ ').trimEnd());
  return [head, widths.map((width) => '─'.repeat(width)).join('─┼─'), ...body].join('\n');
}

/** A table tool's result: its rows as a table, of which `most` are shown, and its other lines as they are. */
export function fromTableResult(result: string, most: number): KnownBlock[] {
  const paragraphs = result.split(/((?:^.* \| .*(?:\n|$))+)/m).flatMap((part, index): Paragraph[] => {
    if (index % 2 === 0) return part.trim() ? [line(clip(part.trim(), 1500))] : [];
    const [head = [], ...rows] = part
      .trimEnd()
      .split('\n')
      .map((row) => row.split(' | '));
    const align = head.map((_, column) =>
      rows.every((row) => /^[-(]?[\d.,]*%?\)?$/.test(row[column] ?? '')) ? 'right' : null,
    );
    const more = rows.length > most ? `\n…and ${plural(rows.length - most, 'more row')}` : '';
    return [{ shape: 'code', spans: [{ text: alignedTable([head, ...rows.slice(0, most)], align) + more }] }];
  });
  return rich(...paragraphs);
}
