import type { Span } from '../../domain/findings.js';
import { matchesOf } from '../../domain/matches.js';
import { CITED } from './claims.js';
import { findRun, type NormalisedText, normalise } from './normalised.js';
import { blank, spanOf, wordsOf } from './spans.js';

export interface Quotation extends Span {
  /** The words quoted, with no marks or citations. */
  words: string;
}

const BLOCK = /^ {0,3}>.*(?:\n {0,3}>.*)*/gm;
const INSIDE = (closers: string) => `(?:[^${closers}\\n]|\\n(?!\\s?\\n))`;
const INLINE = new RegExp(
  [
    `“(?:${INSIDE('“”')}|“${INSIDE('“”')}{0,200}”){1,4000}”`,
    `(?<![\\p{L}\\d])"${INSIDE('"')}{1,4000}"`,
    `[«„「]${INSIDE('«»„“「」')}{1,4000}[»“」]`,
    // An apostrophe inside a word neither opens nor closes one.
    `(?<![\\p{L}\\d.,)])['‘](?=\\p{L})(?:[^'‘’\\n]|(?<=\\p{L})['’](?=\\p{L})){15,600}['’](?![\\p{L}\\d])`,
  ].join('|'),
  'gu',
);
const CITATIONS = new RegExp(`${CITED}+`, 'g');
const BETWEEN_CITATIONS = new RegExp(`[^${CITED}]+`, 'g');

/** Block quotations, and words between quotation marks. `text` is the draft before any masking. */
export function findQuotations(masked: string, text: string): Quotation[] {
  const blocks = matchesOf(masked, BLOCK).map(spanOf);
  const inline = matchesOf(blank(masked, blocks, '\n'), INLINE).map(spanOf);
  return [...blocks.flatMap((block) => quotedIn(block, masked)), ...inline]
    .map((span) => ({ ...span, words: wordsIn(span, masked, text) }))
    .filter(({ words }) => /[\p{L}\d]/u.test(words))
    .sort((a, b) => a.start - b.start);
}

/** A block may hold several quotations, each ended by its citation, and a last line that credits the source. */
function quotedIn(block: Span, masked: string): Span[] {
  const body = masked.slice(block.start, block.end).replace(/\n {0,3}> ?(?:[—–]|Source:).*$/, '');
  return matchesOf(body, BETWEEN_CITATIONS).map((match) => {
    const credited = /^([\s>]{0,6}["“].*["”]) [—–-] [^"”]*$/s.exec(match[0])?.[1] ?? match[0].trimEnd();
    const lead = /^[\s>.]*/.exec(credited)?.[0].length ?? 0;
    return { start: block.start + match.index + lead, end: block.start + match.index + credited.length };
  });
}

function wordsIn(span: Span, masked: string, text: string): string {
  const citations = matchesOf(masked.slice(span.start, span.end), CITATIONS).map(spanOf);
  return blank(text.slice(span.start, span.end), citations, ' ')
    .replace(/\n {0,3}>/g, '\n')
    .replace(/^["“„«「'‘]|["”“»」'’]$/g, '');
}

const OMISSION = /\[?(?:…|\.{3}|\. \. \.)\]?|\[[^[\]\d]{1,40}\]/;
const NEGATION = ['not', 'no', 'never', 'cannot', 'neither', 'nor'];
const SHORT_GAP = 30;

/** Whether the words are in the source, in order. An ellipsis or [an insertion] may skip text, but not a "not". */
export function isQuoted({ words }: Pick<Quotation, 'words'>, source: NormalisedText): boolean {
  if (findRun(source, normalise(words).run) >= 0) return true;
  if (/\[(?:not|no|never)\]/i.test(words)) return false;
  const runs = words
    .replace(/\[(\p{L})\](?=\p{L})/gu, '$1')
    .split(OMISSION)
    .map((part) => normalise(part).run);
  let from = 0;
  for (const run of runs.filter(Boolean)) {
    const at = findRun(source, run, from);
    if (at < 0 || (from > 0 && skipsNegation(source, from, at))) return false;
    from = at + run.length;
  }
  return true;
}

function skipsNegation({ run, edges }: NormalisedText, from: number, to: number): boolean {
  return (
    to - from <= SHORT_GAP &&
    NEGATION.some((word) => run.startsWith(word, from) && from < to && edges.has(from + word.length))
  );
}

const LONGEST_TERM = 3;

/** A word or three in quotation marks is as often a term being named as a quotation. */
export function isTerm({ words }: Quotation): boolean {
  return wordsOf(words).length <= LONGEST_TERM && words.length < 40;
}
