import { anyOf } from './assertions.js';
import type { Working } from './calculations.js';
import { type ClaimedFigure, RULE_WORD } from './stated.js';

// A figure beside a citation reads as the document's. These are the wordings that plainly make it someone else's.

const TOLD =
  "you(?:'ve| have)? " +
  '(?:said|say|mention|gave|give|quote|state|cite|ask|suppl|provide|assume|suggest|refer|propose)';
const YOU_SAID_BEFORE = new RegExp(`\\b${TOLD}[^,;.]{0,40}$`, 'i');
const YOU_SAID_AFTER = new RegExp(
  `^[^,;.\\d]{0,25}\\b(?:${TOLD}|(?:in|from) your (?:question|message)|unverified)`,
  'i',
);
const DENIAL = ", not|is not|rather than|instead of|no mention of|(?:not|n't) (?:mention|give|state|say|set|support)";
const DENIED = new RegExp(`(?:${DENIAL})(?: an?| the)?[\\s*_]{1,3}$`, 'i');
const YOURS = /\b(?:your|today(?:'s)?)\b((?: [\p{L}'’-]+){0,4})[\s*_(,]{1,3}$/iu;
const SETS_THE_SCENE =
  /^[\W_]*(?:(?:so|yes|no),? )?(?:for|if|with|at|on|over|since|because|given|as|assuming)\b(?:[^,]|,\d)*$/i;
const COMPARES = anyOf(
  '\\b(?:above|below|over|under|within|beyond|past|short of|against|than|compared|versus)\\b',
  '\\b(?:exceed|meet|clear|fall)s?\\b',
);
const IN_WORKING = /(?:[×+÷/=−]|\s[-x*]\s|\b(?:for|over|across|times)(?: an?| the| all)?)[\s(*_]{0,3}$/i;
const BEFORE_OPERATOR = /^[\s)*_]{0,3}(?:\p{L}+ )?(?:[×+÷/=−]|[-x*] |(?:at|comes? to|makes?|gives?|costs?) )/u;
/** In a table's row, a citation beside the next cell's figure is that figure's. */
const BEFORE_CITED_CELL = /^[\s*_]{0,3}\|[^|]*\d[^|]*\ue000/;

export interface FigureContext {
  /** The figures of the same claim that are on its cited page. */
  onPage: readonly ClaimedFigure[];
  /** Sound calculations that draw on its cited page. */
  derived: readonly Working[];
}

function around({ figure, claim }: ClaimedFigure): [before: string, after: string] {
  const [start, end] = [figure.start - claim.start, figure.end - claim.start];
  return [claim.text.slice(Math.max(0, start - 200), start), claim.text.slice(end, end + 200)];
}

/** Whether the wording presents a figure as the asker's, though a citation follows. */
export function isPresentedAsAskers(stated: ClaimedFigure, { onPage, derived }: FigureContext): boolean {
  const [before, after] = around(stated);
  if (DENIED.test(before) || YOU_SAID_BEFORE.test(before) || YOU_SAID_AFTER.test(after)) return true;
  const yours = YOURS.exec(before)?.[1];
  if (yours !== undefined && !RULE_WORD.test(yours) && !COMPARES.test(yours)) return true;
  const nearest = `${before
    .split(/[,;\d]/)
    .at(-1)
    ?.slice(-30)} ${/^[\s*_]{0,3}\p{L}*/u.exec(after)?.[0]}`;
  if (RULE_WORD.test(nearest)) return /\bfor (?:an? |the )?$/.test(before) && isInWorking(stated, derived);
  if (SETS_THE_SCENE.test(before) && /^[^\ue000]*(?:, |\byou\b)/.test(after)) return true;
  return isComparedWithPage(stated, onPage) || isInWorking(stated, derived);
}

/** "120 days is past the 90 days allowed". */
function isComparedWithPage({ figure, claim }: ClaimedFigure, onPage: readonly ClaimedFigure[]): boolean {
  const next = onPage.find((other) => other.figure.start >= figure.end && other.figure.kind === figure.kind)?.figure;
  const between = next ? claim.text.slice(figure.end - claim.start, next.start - claim.start) : '';
  return between.length < 120 && COMPARES.test(between) && !/\d/.test(between.replace(/(?:tier|cet) ?\d/gi, ''));
}

/** "₹4,500 × 3 nights", where a calculation did join this figure to one from the page. */
function isInWorking(stated: ClaimedFigure, derived: readonly Working[]): boolean {
  const { figure } = stated;
  const [before, after] = around(stated);
  if (
    figure.kind !== 'amount' ||
    !(IN_WORKING.test(before) || BEFORE_OPERATOR.test(after) || BEFORE_CITED_CELL.test(after))
  )
    return false;
  const forms = [figure.face, figure.face.times(10 ** figure.power), figure.face.dividedBy(100)];
  return derived.some(({ inputs }) => inputs.some(({ value }) => value && forms.some((form) => form.equals(value))));
}

/** Whether a result that owes nothing to the cited page is still plainly presented as a result. */
export function isPresentedAsResult(stated: ClaimedFigure, company: FigureContext): boolean {
  const [before, after] = around(stated);
  if (/[=≈][\s*_]{0,3}$/.test(before) || isPresentedAsAskers(stated, company)) return true;
  const clause = before.split(/[,;]\s|\d/).at(-1) ?? '';
  const isOutcome = /\b(?:your?|comes? to|works? out)\b/i.test(clause) || COMPARES.test(after.slice(0, 20));
  return !RULE_WORD.test(clause) && (company.onPage.length > 0 || isOutcome);
}
