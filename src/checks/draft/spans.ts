import type { Span } from '../../domain/findings.js';

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

export function contains(span: Span, offset: number): boolean {
  return span.start <= offset && offset < span.end;
}

/** Overwrites each span with a filler of the same length, so that every offset still holds. */
export function blank(text: string, spans: readonly Span[], filler: string): string {
  let result = '';
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end > result.length) result += text.slice(result.length, start).padEnd(end - result.length, filler);
  }
  return result + text.slice(result.length);
}

/** Text on one line and of a length that fits a finding. */
export function excerpt(text: string, length = 120): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line;
}

export function textBefore(text: string, { start }: Span, length: number): string {
  return text.slice(Math.max(0, start - length), start);
}

export function textAfter(text: string, { end }: Span, length: number): string {
  return text.slice(end, end + length);
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}]+|\d+(?:[.,]\d+)*/gu) ?? [];
}

const UNSEEN = /\r(?=\n)|\[\^\d{1,4}\]|[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g;
const MARKDOWN_ESCAPE = /\\(?=[!-/:-@[-`{-~])/g;

/** Without footnote marks or characters that a reader cannot see, which could split a number, quotation or link. */
export function visible(text: string): string {
  return text
    .replace(UNSEEN, '')
    .replaceAll('\r', '\n')
    .replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000\ue000-\uf8ff]/g, ' ');
}

/** Markdown as it will be seen, with the offset in the original of each character that is left. */
export function visibleMarkdown(original: string): { text: string; offsets: number[] } {
  const keptOf = (text: string, removed: RegExp, offsets: number[]): number[] => {
    const marked = text.replace(/\0/g, ' ').replace(removed, (match) => '\0'.repeat(match.length));
    return offsets.filter((_, index) => marked[index] !== '\0');
  };
  const seen = visible(original);
  const offsets = keptOf(original, UNSEEN, [...Array(original.length).keys()]);
  return { text: seen.replace(MARKDOWN_ESCAPE, ''), offsets: keptOf(seen, MARKDOWN_ESCAPE, offsets) };
}
