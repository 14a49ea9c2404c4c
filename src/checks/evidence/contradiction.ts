import type { Draft } from '../draft/draft.js';
import type { Amount, Figure } from '../draft/figures.js';
import { contains, excerpt, type Span, wordsOf } from '../draft/spans.js';
import { closest, contextOf, lineOf, MOST_COMPARED, REACH } from './placement.js';
import type { Source } from './sources.js';
import type { ClaimedFigure } from './stated.js';
import { coverage, FEWEST_STEMS, stemsOf } from './wording.js';

// A dense page holds so many numbers that a wrong one is often there too. These tests look at where it stands.

/** The places in one source that hold a draft's figure. */
export interface Place {
  source: Source;
  matches: Figure[];
}

/** The source's own words, where they give another figure for the thing that the draft speaks of; otherwise null. */
export function contradiction(place: Place, stated: ClaimedFigure, draft: Draft): string | null {
  const { figure, claim } = stated;
  const matched = new Set(place.matches);
  const rivals = place.source.figures().filter((other) => other.kind === figure.kind && !matched.has(other));
  const byOrder = rivalByWordOrder(place, rivals, stated, draft);
  if (byOrder) return contextOf(byOrder, place.source);
  // With several amounts in a claim, there is no telling which of its words belong to which.
  const amounts = draft.figures.filter((each) => isAmount(each) && contains(claim, each.start));
  if (!isAmount(figure) || amounts.length > 1) return null;
  const bySubject = rivalBySubject(place, rivals, figure, claim.text);
  return bySubject ? contextOf(bySubject, place.source) : rowNamed(place, claim.text);
}

function isAmount(figure: Figure): figure is Amount {
  return figure.kind === 'amount' && !figure.isYear;
}

function isRow(line: string): boolean {
  return line.includes(' | ');
}

function labelOf(row: string): string {
  return wordsOf(row.split(' | ')[0] ?? '').join(' ');
}

/** How many more of the draft's neighbouring words another figure must have, in order, to be the one meant. */
const CLEAR_LEAD = 3;
/** A figure with this many of them is where the draft says, whatever else is on the page. */
const WELL_PLACED = 5;

function rivalByWordOrder(
  { source, matches }: Place,
  rivals: Figure[],
  stated: ClaimedFigure,
  draft: Draft,
): Figure | null {
  const ours = closest(matches, source, stated, draft)?.likeness ?? 0;
  const rival = ours < WELL_PLACED ? closest(rivals, source, stated, draft) : undefined;
  if (!rival || rival.likeness < Math.max(ours, 1) + CLEAR_LEAD) return null;
  // A row's label stands next to its first cell, but belongs to them all.
  const line = lineOf(rival.figure, source.text);
  return isRow(line) && matches.some((match) => labelOf(lineOf(match, source.text)) === labelOf(line))
    ? null
    : rival.figure;
}

const SUBJECT = { rival: 0.9, ours: 0.5 };

/** A like amount with the claim's words around it, when the draft's figure has few of them even further off. */
function rivalBySubject(
  { source, matches }: Place,
  rivals: Figure[],
  figure: Amount,
  claim: string,
): Figure | undefined {
  const stems = stemsOf(claim);
  const shareAround = ({ start, end }: Span, reach: number) =>
    coverage(stems, [stemsOf(source.text.slice(Math.max(0, start - reach), end + reach))]);
  const fits = (match: Figure) => isRow(lineOf(match, source.text)) || shareAround(match, 2 * REACH) > SUBJECT.ours;
  if (stems.size < FEWEST_STEMS || matches.some(fits)) return undefined;
  return rivals
    .slice(0, MOST_COMPARED)
    .filter((rival) => isAmount(rival) && rival.unit === figure.unit && rival.currency === figure.currency)
    .find((rival) => shareAround(rival, REACH) >= SUBJECT.rival);
}

/** The row of a table that the claim names, when the figure is only in rows that it does not name. */
function rowNamed({ source, matches }: Place, claim: string): string | null {
  const lines = matches.map((match) => lineOf(match, source.text));
  if (!lines.every(isRow)) return null;
  const claimed = ` ${wordsOf(claim).join(' ')} `;
  const stems = stemsOf(claim);
  const ours = lines.map(labelOf);
  const isUnrelated = (label: string) => stemsOf(label).size > 0 && coverage(stemsOf(label), [stems]) === 0;
  const isSubject = (label: string) => stemsOf(label).size > (claimed.startsWith(` ${label} `) ? 0 : 1);
  const isMeant = (label: string) =>
    claimed.includes(` ${label} `) &&
    ours.every(
      (other) =>
        (isSubject(label) && isUnrelated(other)) || (areSiblings(label, other) && !claimed.includes(` ${other} `)),
    );
  const row = source.text.split('\n', MOST_COMPARED).find((line) => /\| .{0,3}\d/.test(line) && isMeant(labelOf(line)));
  return row ? excerpt(row) : null;
}

/** "class b" and "class c". */
function areSiblings(first: string, second: string): boolean {
  const family = (label: string) => /^(.+) \S{1,3}$/.exec(label)?.[1];
  return family(first) !== undefined && family(first) === family(second);
}
