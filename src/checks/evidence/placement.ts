import type { Span } from '../../domain/findings.js';
import type { Draft } from '../draft/draft.js';
import type { Figure } from '../draft/figures.js';
import { excerpt, textAfter, textBefore, wordsOf } from '../draft/spans.js';
import type { Source } from './sources.js';
import type { ClaimedFigure } from './stated.js';

// A page may hold a figure several times. These choose the place to show an officer, and never raise a finding.

/** Characters on either side of a figure that count as its surroundings. */
const REACH = 70;
const MOST_WORDS = 8;

interface Neighbours {
  /** Nearest first. */
  before: string[];
  after: string[];
}

const known = new WeakMap<Figure, Neighbours>();

function neighboursOf(figure: Figure, text: string): Neighbours {
  const neighbours = known.get(figure) ?? {
    before: wordsOf(textBefore(text, figure, REACH))
      .reverse()
      .slice(0, MOST_WORDS),
    after: wordsOf(textAfter(text, figure, REACH)).slice(0, MOST_WORDS),
  };
  known.set(figure, neighbours);
  return neighbours;
}

/** How many words agree, place for place, up to the second that differs: a paraphrase often swaps one. */
function sharedRun(ours: readonly string[], theirs: readonly string[]): number {
  const first = ours.findIndex((word, index) => word !== theirs[index]);
  if (first < 0) return ours.length;
  const second = ours.findIndex((word, index) => index > first && word !== theirs[index]);
  return (second < 0 ? ours.length : second) - 1;
}

/** Of these figures in a source, the one whose neighbouring words are most like the draft's. */
export function closestMatch(
  figures: readonly Figure[],
  source: Source,
  stated: ClaimedFigure,
  draft: Draft,
): Figure | undefined {
  const ours = neighboursOf(stated.figure, draft.masked);
  let best: { figure: Figure; likeness: number } | undefined;
  for (const figure of figures) {
    const theirs = neighboursOf(figure, source.text);
    const likeness = sharedRun(ours.before, theirs.before) + sharedRun(ours.after, theirs.after);
    if (!best || likeness > best.likeness) best = { figure, likeness };
  }
  return best?.figure;
}

const LONGEST_ROW = 300;

function lineOf(span: Span, text: string): string {
  const before = textBefore(text, span, LONGEST_ROW).split('\n').at(-1);
  const after = textAfter(text, span, LONGEST_ROW).split('\n')[0];
  return `${before}${text.slice(span.start, span.end)}${after}`;
}

/** The words around a figure in its source: its row of a table, or else a stretch of prose. */
export function contextOf(span: Span, { text }: Source): string {
  if (span.end === 0) return '';
  const line = lineOf(span, text);
  if (line.includes(' | ') && line.length <= 2 * REACH) return excerpt(line, 2 * REACH);
  const before = textBefore(text, span, REACH).split('\n\n').at(-1) ?? '';
  const after = textAfter(text, span, REACH).split('\n\n')[0] ?? '';
  const opening = before.length < REACH ? before : before.replace(/^\S*\s/, '…');
  const closing = after.length < REACH ? after : after.replace(/\s\S*$/, '…');
  return excerpt(opening + text.slice(span.start, span.end) + closing, 3 * REACH).toWellFormed();
}
