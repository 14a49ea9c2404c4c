import type { Draft } from './draft.js';
import type { Figure } from './figures.js';
import type { Source } from './sources.js';
import { excerpt, type Span, textAfter, textBefore } from './spans.js';
import type { ClaimedFigure } from './stated.js';
import { coverage, stemsOf, wordsOf } from './wording.js';

// A dense page holds so many numbers that a wrong one is often there too. These tests look at where it stands.

const REACH = 70;
const MOST_WORDS = 8;
const MOST_COMPARED = 1000;
/** How many more of the draft's neighbouring words another figure must have, in order, to be the one meant. */
const CLEAR_LEAD = 3;
/** A figure with this many of them is where the draft says, whatever else is on the page. */
const WELL_PLACED = 5;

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

function sharedRun(ours: readonly string[], theirs: readonly string[]): number {
  const differs = ours.findIndex((word, index) => word !== theirs[index]);
  return differs < 0 ? ours.length : differs;
}

/** Of these figures in a source, the one whose neighbouring words are most like the draft's. */
export function closest(
  figures: readonly Figure[],
  source: Source,
  stated: ClaimedFigure,
  draft: Draft,
): { figure: Figure; likeness: number } | undefined {
  const ours = neighboursOf(stated.figure, draft.masked);
  let best: { figure: Figure; likeness: number } | undefined;
  for (const figure of figures.slice(0, MOST_COMPARED)) {
    const theirs = neighboursOf(figure, source.text);
    const likeness = sharedRun(ours.before, theirs.before) + sharedRun(ours.after, theirs.after);
    if (!best || likeness > best.likeness) best = { figure, likeness };
  }
  return best;
}

/** The source's own words, where the draft follows a sentence or names a row but gives a figure from elsewhere. */
export function contradiction(
  matches: readonly Figure[],
  source: Source,
  stated: ClaimedFigure,
  draft: Draft,
): string | null {
  if (stated.figure.kind === 'label') return null;
  const matched = new Set(matches);
  const others = source.figures().filter((figure) => figure.kind === stated.figure.kind && !matched.has(figure));
  const ours = closest(matches, source, stated, draft)?.likeness ?? 0;
  const rival = closest(others, source, stated, draft);
  if (!rival || rival.likeness < Math.max(ours, 1) + CLEAR_LEAD || ours >= WELL_PLACED) {
    return rowMeant(matches, source, stated, draft);
  }
  // A row's label stands next to its first cell, but belongs to them all.
  const row = lineOf(rival.figure, source.text);
  const sharesRow = row.includes(' | ') && matches.some((match) => lineOf(match, source.text) === row);
  return sharesRow ? null : contextOf(rival.figure, source);
}

function rowMeant(
  matches: readonly Figure[],
  source: Source,
  { figure, claim }: ClaimedFigure,
  draft: Draft,
): string | null {
  const isAmount = (each: Figure) => each.kind === 'amount' && !each.isYear;
  const amounts = draft.figures.filter((each) => isAmount(each) && each.start >= claim.start && each.start < claim.end);
  if (!isAmount(figure) || amounts.length > 1) return null;
  const claimed = stemsOf(claim.text);
  const named = (row: string) => coverage(stemsOf(row.split(' | ')[0] ?? ''), [claimed]);
  const isRow = (line: string, words: number) =>
    line.includes(' | ') && stemsOf(line.split(' | ')[0] ?? '').size >= words;
  const rows = matches.slice(0, MOST_COMPARED).map((match) => lineOf(match, source.text));
  if (!rows.every((row) => isRow(row, 1) && named(row) === 0)) return null;
  const meant = source.text
    .split('\n', MOST_COMPARED)
    .find((line) => isRow(line, 2) && named(line) === 1 && /\| .{0,3}\d/.test(line));
  return meant ? excerpt(meant) : null;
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
