import type { Chosen } from './choose.js';
import { cellsOf, type Excerpt } from './excerpts.js';
import { paragraphs } from './script.js';

/** Each excerpt as a quotation with its citation, and a warning for a document that is not in force. */
export function quoteAll(excerpts: readonly Chosen[]): string {
  return paragraphs(
    ...excerpts.map(({ source, ...excerpt }) => {
      const warning = source.status && `\n\n**Take care:** that document is marked ${literal(source.status)}.`;
      const body = excerpt.columns ? labelledRow(excerpt) : `> ${literal(excerpt.text)}`;
      return `${body} ${source.cite}${warning}`;
    }),
  );
}

/** A bare row means little, so each cell is given its column's name. */
function labelledRow({ text, columns }: Excerpt): string {
  const [first = '', ...rest] = cellsOf(text).map(literal);
  const cells = rest.map((cell, index) => `${literal(columns?.[index + 1] ?? '')}: ${cell}`);
  return `**${first}** · ${cells.join(' · ')}`;
}

/** Keeps a document's own marks from being read as Markdown. */
export function literal(text: string): string {
  return text.replace(/[\\`*<~]|(?<![\p{L}\d])_|^[#>+-]|\](?=\()/gu, '\\$&').replace(/^(\d+)([.)]) /, '$1\\$2 ');
}
