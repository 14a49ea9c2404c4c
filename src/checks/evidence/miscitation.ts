import type { Claim } from '../draft/claims.js';
import { contains } from '../draft/spans.js';
import { matchesIn } from './match.js';
import { FINDS_NOTHING } from './phrases.js';
import { type Source, sourcesOf } from './sources.js';
import type { Trace, TraceContext } from './trace.js';
import { coverage, FEWEST_STEMS, followsBetter, runsOf, stemsOf, supportOf } from './wording.js';

const FEWEST_RUNS = 6;
/** How much more of a claim's word order another page must have than the page cited. */
const CLEAR_LEAD = 0.35;

/** Why a claim's words do not fit the page that it cites; null if they do. `traces` are of its own figures. */
export function miscitation(
  claim: Claim,
  traces: readonly Trace[],
  pages: readonly Source[],
  context: TraceContext,
): string | null {
  const cited = sourcesOf(claim.own, context.sources);
  const isQuoted = context.verified.some((quotation) => contains(claim, quotation.start));
  const citesPages = cited.length > 0 && cited.every(({ kind }) => kind === 'page');
  if (isQuoted || !citesPages || FINDS_NOTHING.test(claim.text)) return null;

  const onPage = traces.filter(({ source }) => source);
  const holdsFigures = (page: Source) => onPage.every(({ stated }) => matchesIn(page, stated).length > 0);
  const byWords = !traces.some(isTelling);
  const better = [
    ...pagesCopied(claim, cited, pages),
    ...(byWords ? followsBetter(stemsOf(claim.text), cited, pages) : []),
  ].find(holdsFigures);
  if (better) return `follows the words of ${better.name}, not of the page that it cites.`;
  return byWords && onPage.length === 0 && sharesNoWord(claim, cited)
    ? 'has no word in common with the page that it cites.'
    : null;
}

/** A result, or an amount of three or more significant digits, ties a claim to its page better than single words do. */
function isTelling({ stated: { figure }, source, working }: Trace): boolean {
  const isPrecise = figure.kind === 'amount' && !figure.isYear && figure.face.precision() >= 3;
  return working !== undefined || (source !== undefined && isPrecise);
}

/** Neighbouring pages share their vocabulary, but seldom the order of their words. */
export function pagesCopied(claim: Claim, cited: readonly Source[], pages: readonly Source[]): Source[] {
  const runs = runsOf(claim.text);
  const least =
    coverage(
      runs,
      cited.map((page) => page.runs()),
    ) + CLEAR_LEAD;
  return runs.size < FEWEST_RUNS || least > 1 ? [] : pages.filter((page) => coverage(runs, [page.runs()]) >= least);
}

/** Only within English: an answer in another language than its page rightly shares none. */
function sharesNoWord(claim: Claim, cited: readonly Source[]): boolean {
  const stems = stemsOf(claim.text);
  const isEnglish = [claim, ...cited].every(({ text }) => /\b(?:the|are|must)\b/i.test(text));
  return isEnglish && stems.size >= FEWEST_STEMS && supportOf(stems, cited) === 0;
}
