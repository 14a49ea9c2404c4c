import type { KnownBlock, RichTextBlockElement, RichTextLink, RichTextText } from '@slack/web-api';
import { cut, inert } from './text.js';

export type Style = NonNullable<RichTextText['style']>;

export interface Span {
  text: string;
  style?: Style;
  /** The text is an address at one of the firm's own hosts, and is left clickable. */
  isLink?: true;
}

/** A paragraph of any length. Rich text is never parsed, so it shows other people's words exactly. */
export type Paragraph = { spans: Span[] } & (
  | { shape: 'text' | 'quote' | 'code' }
  | { shape: 'item'; indent: number; number: number | null }
);

/** Small enough that several blocks share a message, even at three bytes a letter. */
const SPAN_LENGTH = 1500;
const BLOCK_BYTES = 5000;

export const bold = (text: string): Span => ({ text, style: { bold: true } });
export const italic = (text: string): Span => ({ text, style: { italic: true } });

const spansOf = (parts: (Span | string)[]): Span[] =>
  parts.map((part) => (typeof part === 'string' ? { text: part } : part));

export const line = (...parts: (Span | string)[]): Paragraph => ({ shape: 'text', spans: spansOf(parts) });
export const quote = (...parts: (Span | string)[]): Paragraph => ({ shape: 'quote', spans: spansOf(parts) });
export const bullet = (...parts: (Span | string)[]): Paragraph => ({
  shape: 'item',
  indent: 0,
  number: null,
  spans: spansOf(parts),
});

/** The paragraphs, set close together in as few blocks as will hold them. */
export function rich(...paragraphs: Paragraph[]): KnownBlock[] {
  return bundle(paragraphs.flatMap(elementsOf), BLOCK_BYTES).map((elements) => ({ type: 'rich_text', elements }));
}

/** A heading over a list, or nothing when the list is empty. */
export function titled(title: string, paragraphs: Paragraph[]): KnownBlock[] {
  return paragraphs.length > 0 ? rich(line(bold(title)), ...paragraphs) : [];
}

/** Groups items in order, so that each group's JSON stays within the bytes and its count within the most. */
export function bundle<Item>(items: readonly Item[], bytes: number, most = Number.POSITIVE_INFINITY): Item[][] {
  const groups: Item[][] = [];
  let used = 0;
  for (const item of items) {
    const size = Buffer.byteLength(JSON.stringify(item)) + 1;
    const last = groups.at(-1);
    const fits = last && used + size <= bytes && last.length < most;
    if (fits) last.push(item);
    else groups.push([item]);
    used = fits ? used + size : size;
  }
  return groups;
}

function elementsOf(paragraph: Paragraph): RichTextBlockElement[] {
  const texts = paragraph.spans.flatMap(({ text, style, isLink }): (RichTextText | RichTextLink)[] =>
    isLink
      ? [{ type: 'link', url: text }]
      : cut(inert(text), SPAN_LENGTH).map((piece) => ({ type: 'text', text: piece, ...(style && { style }) })),
  );
  return bundle(texts, BLOCK_BYTES).map((elements, index): RichTextBlockElement => {
    if (paragraph.shape === 'quote') return { type: 'rich_text_quote', elements };
    if (paragraph.shape === 'code') return { type: 'rich_text_preformatted', elements };
    const text = { type: 'rich_text_section', elements } as const;
    if (paragraph.shape !== 'item' || index > 0) return text;
    // Each item keeps the number that it was written with: it may be a paragraph number in a rule.
    const numbering =
      paragraph.number === null
        ? { style: 'bullet' as const }
        : { style: 'ordered' as const, offset: paragraph.number - 1 };
    return { type: 'rich_text_list', indent: paragraph.indent, ...numbering, elements: [text] };
  });
}
