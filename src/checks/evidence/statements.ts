import type { Finding } from '../../domain/findings.js';
import type { Claim } from '../draft/claims.js';
import { blank, contains, excerpt } from '../draft/spans.js';
import { miscitation, pagesCopied } from './miscitation.js';
import { ATTRIBUTES, CONVERSES, FINDS_NOTHING, LAYS_DOWN, OFFERS, SPEAKS_FOR_ITSELF } from './phrases.js';
import { type Source, sourcesFor } from './sources.js';
import type { Trace, TraceContext } from './trace.js';
import { FEWEST_STEMS, FOLLOWS, followsBetter, stemsOf, supportOf } from './wording.js';

/** Statements of what the documents say that have no citation, or whose words are plainly from another page. */
export function checkStatements(context: TraceContext, traces: readonly Trace[]): Finding[] {
  const pages = [...context.sources.shown.values()].filter(({ kind }) => kind === 'page');
  const restsOn = basisOf(pages, context);
  return context.draft.claims.flatMap((claim): Finding[] => {
    const own = traces.filter(({ stated }) => stated.claim === claim);
    if (own.some(({ finding }) => finding)) return [];
    const words = `"${excerpt(context.draft.text.slice(claim.start, claim.end), 100)}"`;
    if (claim.own.length > 0) {
      const fault = miscitation(claim, own, pages, context);
      return fault ? [{ kind: 'citation', text: `${words} ${fault}` }] : [];
    }
    if (!needsCitation(claim, own, { ...context, pages, restsOn })) return [];
    return [{ kind: 'uncited', text: `${words} has no citation. Cite the page that says so, or leave it out.` }];
  });
}

/** What a draft can rest on. `other` is a sum, a list, a table, or that nothing was found. */
type Basis = 'pages' | 'other' | 'memory';

function basisOf(pages: readonly Source[], { draft, sources, workings }: TraceContext): Basis {
  const usedTable = pages.length < sources.shown.size;
  if (usedTable || workings.length > 0 || sources.listings.length > 0 || FINDS_NOTHING.test(draft.masked))
    return 'other';
  return pages.length > 0 ? 'pages' : 'memory';
}

interface Grounds extends TraceContext {
  pages: readonly Source[];
  restsOn: Basis;
}

/** A rule with no citation of its own may sum up what is cited, if this share of its words is there. */
const SUMS_UP = { besideCitation: 0.25, elsewhere: 0.5 };

function needsCitation(claim: Claim, traces: readonly Trace[], grounds: Grounds): boolean {
  const { draft, sources, pages, restsOn } = grounds;
  const asserted = assertedIn(claim, grounds);
  const stems = stemsOf(asserted);
  if (stems.size === 0 || supportOf(stems, sources.supplied) >= FOLLOWS) return false;
  const isWorking = traces.some(({ shown }) => shown?.origin === 'tool' || shown?.origin === 'asker');
  if (isWorking) return claim.near.length === 0 && ATTRIBUTES.test(asserted) && traces.every(({ source }) => !source);

  const isLeadIn = /:[\s*_]{0,4}$/.test(asserted);
  if (draft.citations.length === 0) {
    if (statesRule(asserted) || followsBetter(stems, [sources.asker], pages).length > 0) return true;
    if (isLeadIn || stems.size < FEWEST_STEMS - 1) return false;
    return restsOn === 'pages' || (restsOn === 'memory' && answersAsker(asserted, stems, sources.asker));
  }
  if (isLeadIn || stems.size < FEWEST_STEMS) return false;
  const cited = [...sourcesFor(claim, sources), sources.asker];
  if (asserted === claim.text && pagesCopied(claim, cited, pages).length > 0) return true;
  const enough = claim.near.length > 0 ? SUMS_UP.besideCitation : SUMS_UP.elsewhere;
  return followsBetter(stems, cited, pages).length > 0 || (statesRule(asserted) && supportOf(stems, cited) < enough);
}

/** Small talk has no source either, so a statement counts only if it takes up two of the question's subject words. */
function answersAsker(text: string, stems: ReadonlySet<string>, asker: Source): boolean {
  return !SPEAKS_FOR_ITSELF.test(text) && [...stems].filter((stem) => asker.stems().has(stem)).length >= 2;
}

function statesRule(text: string): boolean {
  return ATTRIBUTES.test(text) || LAYS_DOWN.test(text);
}

/** A claim without its quotations, which are checked apart, or its clauses that assert nothing. */
function assertedIn(claim: Claim, { verified }: TraceContext): string {
  const quoted = verified
    .filter(({ start }) => contains(claim, start))
    .map(({ start, end }) => ({ start: start - claim.start, end: end - claim.start }));
  return blank(claim.text, quoted, ' ')
    .split(/[,;] (?:but|however|though|although)\b|; /i)
    .filter((clause) => !FINDS_NOTHING.test(clause) && !OFFERS.test(clause))
    .filter((clause) => !CONVERSES.test(clause) || statesRule(clause.split(/\b(?:what|whether)\b/)[0] ?? ''))
    .join(' ');
}
