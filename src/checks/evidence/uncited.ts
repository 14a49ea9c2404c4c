import type { Finding } from '../../domain/findings.js';
import type { Claim } from '../draft/claims.js';
import { originalSpan } from '../draft/draft.js';
import { blank, contains, excerpt } from '../draft/spans.js';
import { ATTRIBUTES, assertionsIn, FINDS_NOTHING, statesRule } from './assertions.js';
import { type Source, sourcesFor } from './sources.js';
import { stemsOf } from './stems.js';
import type { Trace, TraceContext } from './trace.js';

/** A sentence with fewer subject words than this is too short to judge by them. */
const FEWEST_STEMS = 4;
/** A sentence is taken from a text that holds this share of its subject words, and this much more than is cited. */
const TAKEN_FROM = { share: 0.7, lead: 0.25 };
/** A rule with no citation of its own may sum up what is cited, if this share of its subject words is there. */
const SUMS_UP = { besideCitation: 0.25, elsewhere: 0.5 };

const SPEAKS_OF_SEARCH =
  /\b(?:I(?! think| believe)|me|my|please|ask|library|search\w*|documents|filings|closest|nearest)\b/i;

/** Statements that need a citation and have none. Whether a cited one is true is the second reader's question. */
export function checkUncited(context: TraceContext, traces: readonly Trace[]): Finding[] {
  const { draft } = context;
  return draft.claims.flatMap((claim): Finding[] => {
    const figures = traces.filter(({ stated }) => stated.claim === claim);
    if (claim.own.length > 0 || figures.some(({ finding }) => finding)) return [];
    if (!needsCitation(claim, figures, context)) return [];
    const words = excerpt(draft.text.slice(claim.start, claim.end), 100);
    const text = `"${words}" has no citation. Cite the page that says so, or leave it out.`;
    return [{ kind: 'uncited', text, span: originalSpan(draft, claim) }];
  });
}

function needsCitation(claim: Claim, figures: readonly Trace[], context: TraceContext): boolean {
  const { draft, sources, verified, workings } = context;
  const quotations = verified
    .filter(({ start }) => contains(claim, start))
    .map(({ start, end }) => ({ start: start - claim.start, end: end - claim.start }));
  const asserted = assertionsIn(blank(claim.text, quotations, ' '));
  const stems = stemsOf(asserted);
  if (stems.size === 0 || shareHeld(stems, sources.supplied) >= TAKEN_FROM.share) return false;
  const isWorking = figures.some(({ shown }) => shown?.origin === 'tool' || shown?.origin === 'asker');
  if (isWorking) return claim.near.length === 0 && ATTRIBUTES.test(asserted) && figures.every(({ source }) => !source);

  const pages = [...sources.shown.values()].filter(({ kind }) => kind === 'page');
  const cited = sourcesFor(claim, sources);
  const least = Math.max(TAKEN_FROM.share, shareHeld(stems, [...cited, sources.asker]) + TAKEN_FROM.lead);
  const isFromUncitedPage = stems.size >= FEWEST_STEMS && pages.some((page) => shareHeld(stems, [page]) >= least);
  const isLeadIn = /:[\s*_]{0,4}$/.test(claim.text);
  if (draft.citations.length > 0) {
    const enough = claim.near.length > 0 ? SUMS_UP.besideCitation : SUMS_UP.elsewhere;
    return !isLeadIn && (isFromUncitedPage || (statesRule(asserted) && shareHeld(stems, cited) < enough));
  }
  if (statesRule(asserted)) return true;
  const isHedged = FINDS_NOTHING.test(draft.masked);
  if (isHedged && SPEAKS_OF_SEARCH.test(asserted)) return false;
  if (isFromUncitedPage) return true;
  const restsOnTool = pages.length < sources.shown.size || workings.length > 0 || sources.listings.length > 0;
  if (restsOnTool || isLeadIn || stems.size < FEWEST_STEMS - 1) return false;
  if (pages.length > 0 && (!isHedged || FINDS_NOTHING.test(claim.text))) return true;
  // Small talk has no source either, so a statement counts only if it takes up two of the question's subject words.
  return !SPEAKS_OF_SEARCH.test(asserted) && [...stems].filter((stem) => sources.asker.stems().has(stem)).length >= 2;
}

function shareHeld(stems: ReadonlySet<string>, sources: readonly Source[]): number {
  return [...stems].filter((stem) => sources.some((source) => source.stems().has(stem))).length / stems.size;
}
