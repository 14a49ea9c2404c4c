import type { ShownPassage } from '../markup.js';

export interface Use {
  tool: string;
  args: Record<string, unknown>;
}

export interface Result {
  text: string;
  isError: boolean;
}

/** One way of answering. It yields the calls of each round, is given their results, and returns what it has found. */
export type Script<Found = string> = Generator<Use[], Found, [Result, ...Result[]]>;

/** A round of one call. */
export function* use(tool: string, args: Use['args']): Script<Result> {
  const [result] = yield [{ tool, args }];
  return result;
}

/** The text's words, in lower case, less those in `known`. A question is answered only if this leaves none. */
export function wordsBeyond(known: string, text: string): string[] {
  const allowed = new Set(`${POLITE} ${known}`.split(/\s+/));
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+|[^\s.,;:?!'’"“”`()_–—-]/gu) ?? [];
  return words.filter((word) => !allowed.has(word));
}

const POLITE = 'hi hello hey please you tell give show me what whats s is are the a an our thanks';

export function couldNot(task: string, { text }: Result): string {
  return `I could not ${task}: ${code(text.replace(/^Error: /, ''))}`;
}

export function statusWarning({ status }: ShownPassage): string {
  return status && `**Take care:** that document is marked ${literal(status)}.`;
}

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function code(text: string): string {
  return `\`${text.replaceAll('`', "'").replace(/\s+/g, ' ').trim()}\``;
}

/** Keeps a document's own marks from being read as Markdown. */
export function literal(text: string): string {
  return text.replace(/[\\`*<~]|(?<![\p{L}\d])_|^[#>+-]|\](?=\()/gu, '\\$&').replace(/^(\d+)([.)]) /, '$1\\$2 ');
}

/** The rows of any table in a page or a tool's result. */
export function readRows(text: string): string[][] {
  return text.split('\n').flatMap((line) => (line.includes(' | ') ? [line.split(' | ')] : []));
}

export function markdownTable([header = [], ...rows]: readonly string[][]): string {
  const line = (cells: readonly string[]): string => `| ${cells.map(literal).join(' | ')} |`;
  return [line(header), `|${' --- |'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}
