import type { Claim } from '../draft/claims.js';
import { claimAt, type Draft } from '../draft/draft.js';
import { type Amount, type Figure, isBare, yearsIn } from '../draft/figures.js';
import { textAfter, textBefore } from '../draft/spans.js';
import { conversion, tableUnitsOf } from '../draft/units.js';
import type { Stated } from './match.js';

export interface ClaimedFigure extends Stated {
  claim: Claim;
}

/** A word that makes a figure near it a rule's, not a measurement's. */
export const RULE_WORD =
  /\b(?:minimum|maximum|limit|cap|ceiling|floor|threshold|allowance|entitlement|deadline|require\w*|must|shall)\b/i;

const HEDGES = 'about|around|roughly|approximately|approx\\.?|nearly|almost|some|circa|close to|just under';
const ABOUT = new RegExp(`(?:\\b(?:${HEDGES})|[~≈])[\\s*_]{0,3}$`, 'i');
const OVER = /\b(?:over|more than|above)[\s*_]{1,3}$/i;

/** The figures in a draft that claim something: not its list numbers, page numbers or unit constants. */
export function claimedFigures(draft: Draft): ClaimedFigure[] {
  const { masked, figures } = draft;
  const { powers } = tableUnitsOf(masked, figures);
  return figures.flatMap((figure, index) => {
    const claim = claimAt(draft, figure.start);
    if (!claim || claimsNothing(figure, claim, draft)) return [];
    if (definesUnit(figures[index - 1], figure, masked) || definesUnit(figure, figures[index + 1], masked)) return [];
    const before = textBefore(masked, figure, 20);
    const hedge = ABOUT.test(before) ? 'about' : OVER.test(before) ? 'over' : null;
    return [{ figure, claim, text: nameOf(figure, masked), hedge, isRule: RULE_WORD.test(claim.text), powers }];
  });
}

/** A label is named with the word before it, since "4.2" alone tells a reader nothing. */
function nameOf(figure: Figure, text: string): string {
  const own = text.slice(figure.start, figure.end).replace(/[*_]/g, '').replace(/\s+/g, ' ');
  if (figure.kind !== 'label' || !/^\d/.test(own)) return own;
  const suffix = /^-?[A-Z]{1,3}\b/.exec(textAfter(text, figure, 5))?.[0] ?? '';
  return (/\p{L}+\.?[ -]$/u.exec(textBefore(text, figure, 16))?.[0] ?? '') + own + suffix;
}

const ANSWER_PARTS =
  'thing|point|source|document|passage|page|place|part|step|way|figure|number|result|question|decimal';
/** "two things" and "3 sources" count parts of the answer itself. */
const OF_THE_ANSWER = new RegExp(`^ (?:[a-z]+ )?(?:${ANSWER_PARTS})s?\\b`);
const OPERATOR_BEFORE = /(?:[×*/÷]| x|multiplied by|divided by) ?$/;
const IN_A_PERIOD = /^ (?:in|to) (?:a|an|the|each) (?:year|week|day|hour)\b/;
const IN_ONE: Record<string, number[]> = { month: [12], week: [52], day: [7, 360, 365, 366], hour: [24], minute: [60] };

const OVER_YEARS = /^[*_]{0,2} (?:[a-z]+ ){0,2}(?:average|mean|CAGR|compound|growth|trend)\b/i;

function claimsNothing(figure: Figure, claim: Claim, draft: Draft): boolean {
  if (figure.kind !== 'amount') return figure.kind === 'label' && figure.isMarker;
  const [before, after] = [textBefore(draft.masked, figure, 16), textAfter(draft.masked, figure, 40)];
  const face = figure.face.toNumber();
  if (face === 100 && OPERATOR_BEFORE.test(before) && !/\*\*$| \*$/.test(before) && !figure.currency) return true;
  if (figure.unit && IN_ONE[figure.unit]?.includes(face) && IN_A_PERIOD.test(after) && claim.own.length === 0)
    return true;
  if (isYardstick(figure, before, claim)) return true;
  if (figure.unit === 'year' && OVER_YEARS.test(after) && yearsSpanned(draft.figures).includes(face)) return true;
  if (!isBare(figure) || face > 10 || figure.places > 0) return false;
  if (OF_THE_ANSWER.test(after) || (figure.counts && face === itemsListed(claim, draft))) return true;
  return figure.inWords && isOwnCount(figure, before, claim);
}

/** A ratio is said to be "below 1.0x" or "above zero", which no page need say. */
function isYardstick(figure: Amount, before: string, claim: Claim): boolean {
  const isPlain = figure.unit === 'times' || (isBare(figure) && !figure.counts);
  const isOneOrZero = figure.face.equals(1) || figure.face.isZero();
  return isPlain && isOneOrZero && /\b(?:above|below|under|over|than) $/i.test(before) && !RULE_WORD.test(claim.text);
}

/** From 2020 to 2022 is two years of growth, and three years to average. */
export function yearsSpanned(figures: readonly Figure[]): number[] {
  const years = yearsIn(figures);
  const span = Math.max(...years) - Math.min(...years);
  return span > 0 ? [span, span + 1] : [];
}

/** "One" is mostly a pronoun, and a small count in words away from any citation is the draft's own. */
function isOwnCount({ face, counts }: Amount, before: string, claim: Claim): boolean {
  if (face.equals(1)) return !counts || !/(?:least|most|than|only|of) $/.test(before);
  return claim.own.length === 0 || /\b(?:the|these|those) $/i.test(before);
}

/** How many items a claim introduces, as in "There are three conditions:". */
function itemsListed(claim: Claim, { masked }: Draft): number {
  const inline = claim.text.split(':')[1] ?? '';
  if (/\p{L}/u.test(inline)) return inline.split(inline.includes(';') ? ';' : /, and |, or |, | and | or /).length;
  const list = /^\s{0,3}((?: {0,3}(?:[-•*]|\d{1,2}[.)]) .*\n{0,2})+)/.exec(textAfter(masked, claim, 4000))?.[1];
  return list?.trim().split(/\n+/).length ?? -1;
}

/** "1 crore = 100 lakh", "100 basis points is 1%". */
function definesUnit(first: Figure | undefined, second: Figure | undefined, text: string): boolean {
  if (first?.kind !== 'amount' || second?.kind !== 'amount' || second.start - first.end > 8) return false;
  if (!/^ ?(?:=|is|equals) ?$/.test(text.slice(first.end, second.start))) return false;
  return (first.face.equals(1) || second.face.equals(1)) && !first.face.equals(second.face) && areEqual(first, second);
}

function areEqual(first: Amount, second: Amount): boolean {
  const fraction =
    first.unit && second.unit ? conversion(first.unit, second.unit) : first.unit === second.unit && [1, 1];
  if (!fraction) return false;
  const [times = 1, over = 1] = fraction;
  return first.face.times(times * 10 ** first.power).equals(second.face.times(over * 10 ** second.power));
}
