import type { Span } from '../../domain/findings.js';
import { matchesOf } from '../../domain/matches.js';
import type { Citation } from './citations.js';
import { blank, contains, spanOf } from './spans.js';

/** Stands in a draft for each character of a citation. `visible` has removed any that the model wrote. */
export const CITED = '\ue000';

/** A sentence, or the part of one that ends at a citation. */
export interface Claim extends Span {
  text: string;
  /** The citations that it sits beside. */
  own: Citation[];
  /** For a claim with none, the nearest in its paragraph. */
  near: Citation[];
  paragraph: number;
}

const GROUP = `${CITED}(?:(?:[ ,;]{1,3}| and )?${CITED})*`;
const ABBREVIATION =
  '\\b(?:[A-Z]|Rs|Nos?|pp?|e\\.g|i\\.e|vs|viz|Mrs?|Ms|Dr|Inc|Ltd|Co|approx|[Pp]ara|Sec|Reg)|(?:^|\\n) {0,8}\\d{1,3}';
const SENTENCE_END = new RegExp(
  `(?<!${ABBREVIATION})[.!?।。]["”’')*_]{0,3}(?: {0,2}${GROUP}(?!${CITED})\\.?)?(?= {1,3}[^\\p{Ll} ])|\\n`,
  'gu',
);
const GROUPS = new RegExp(GROUP, 'g');
const LEADS_IN = /(?:^[\W_]*|\b(?:to|in|under|per|from|of|on|at|by) )$/i;
const ONLY_POINTS = /^[\W_]*(?:(?:sources?|references?|citations?|see(?: also)?|and)[\W_]*)*$/i;

/**
 * Splits a draft into claims and gives each its citations. `masked` is the draft with its citations blanked by CITED;
 * no claim ends inside one of the `unbroken` spans.
 */
export function findClaims(masked: string, citations: readonly Citation[], unbroken: readonly Span[]): Claim[] {
  const claims: Claim[] = [];
  let paragraph = 0;
  for (const sentence of sentencesOf(blank(masked, unbroken, 'X'))) {
    const text = masked.slice(sentence.start, sentence.end);
    const previous = claims.at(-1);
    const inside = citations.filter((citation) => contains(sentence, citation.start));
    if (text.trim() === '') {
      if (masked[sentence.start - 1] === '\n' && !introduces(previous)) paragraph++;
    } else if (previous && inside.length > 0 && pointsOnly(text)) {
      previous.own.push(...inside);
    } else {
      claims.push(...piecesOf(sentence, masked, inside).map((piece) => ({ ...piece, near: [], paragraph })));
    }
  }
  return shareCitations(claims);
}

function pointsOnly(text: string): boolean {
  const rest = text.replaceAll(CITED, '');
  return rest.length < 200 && !/[^\P{L}a-z]/iu.test(rest) && ONLY_POINTS.test(rest);
}

function sentencesOf(shape: string): Span[] {
  const ends = [...matchesOf(shape, SENTENCE_END).map((match) => spanOf(match).end), shape.length];
  return ends.map((end, index) => ({ start: ends[index - 1] ?? 0, end }));
}

type Piece = Pick<Claim, 'start' | 'end' | 'text' | 'own'>;

/** A citation covers the words before it, unless one leads in ("According to …"), when all cover the sentence. */
function piecesOf(sentence: Span, masked: string, citations: readonly Citation[]): Piece[] {
  const text = masked.slice(sentence.start, sentence.end);
  const groups = matchesOf(text, GROUPS).map(spanOf);
  const leads = groups.some(({ start }) =>
    LEADS_IN.test(text.slice(Math.max(0, start - 12), start).replace(/[^\P{L}a-z]/giu, 'x')),
  );
  const cuts = leads
    ? []
    : groups.filter(({ end }) => /[\p{L}\d]/u.test(text.slice(end))).map(({ end }) => sentence.start + end);
  return [...cuts, sentence.end].map((end, index) => {
    const span = { start: cuts[index - 1] ?? sentence.start, end };
    const own = citations.filter((citation) => contains(span, citation.start));
    return { ...span, text: masked.slice(span.start, end), own };
  });
}

function introduces(claim: Claim | undefined): boolean {
  return claim !== undefined && /:[*_ ]{0,3}$/.test(claim.text.replaceAll(CITED, '').trimEnd());
}

/** A cited line that ends in a colon cites what it introduces. Other claims borrow from their neighbours. */
function shareCitations(claims: Claim[]): Claim[] {
  let introduction: Claim | undefined;
  for (const [index, claim] of claims.entries()) {
    const previous = claims[index - 1];
    if (introduces(claim)) {
      const continues = claim.own.length === 0 && previous?.paragraph === claim.paragraph && !/\p{L}/u.test(claim.text);
      introduction = continues ? previous : claim;
    } else if (claim.own.length === 0 && introduction?.paragraph === claim.paragraph) claim.own = introduction.own;
  }
  borrow(claims);
  borrow(claims.toReversed());
  return claims;
}

function borrow(claims: readonly Claim[]): void {
  let lender: Claim | undefined;
  for (const claim of claims) {
    if (claim.own.length > 0) lender = claim;
    else if (lender?.paragraph === claim.paragraph) claim.near = [...lender.own, ...claim.near];
  }
}
