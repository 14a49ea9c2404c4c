import type { Finding } from '../../domain/findings.js';
import type { Claim } from './claims.js';
import { sourcesFor } from './draft.js';
import { miscitation, pagesCopied } from './miscitation.js';
import { ATTRIBUTES, CONVERSES, FINDS_NOTHING, LAYS_DOWN, OFFERS } from './phrases.js';
import type { Source } from './sources.js';
import { blank, contains, excerpt } from './spans.js';
import type { Scene, Trace } from './trace.js';
import { FEWEST_STEMS, FOLLOWS, followsBetter, stemsOf, supportOf } from './wording.js';

/** Statements of what the documents say that have no citation, or whose words are plainly from another page. */
export function checkStatements(scene: Scene, traces: readonly Trace[]): Finding[] {
  const pages = [...scene.sources.shown.values()].filter(({ kind }) => kind === 'page');
  const restsOnPages = pages.length > 0 && !hasOtherGrounds(pages, scene);
  return scene.draft.claims.flatMap((claim): Finding[] => {
    const own = traces.filter(({ stated }) => stated.claim === claim);
    if (own.some(({ finding }) => finding)) return [];
    const words = `"${excerpt(scene.draft.text.slice(claim.start, claim.end), 100)}"`;
    if (claim.own.length > 0) {
      const fault = miscitation(claim, own, pages, scene);
      return fault ? [{ kind: 'citation', text: `${words} ${fault}` }] : [];
    }
    if (!needsCitation(claim, own, { ...scene, pages, restsOnPages })) return [];
    return [{ kind: 'uncited', text: `${words} has no citation. Cite the page that says so, or leave it out.` }];
  });
}

/** Whether a draft could be about anything but the pages found: a sum, a list, a table, or that nothing was found. */
function hasOtherGrounds(pages: readonly Source[], { draft, sources, workings }: Scene): boolean {
  const usedTable = pages.length < sources.shown.size;
  return usedTable || workings.length > 0 || sources.listings.length > 0 || FINDS_NOTHING.test(draft.masked);
}

interface Grounds extends Scene {
  pages: readonly Source[];
  restsOnPages: boolean;
}

/** A rule with no citation of its own may sum up what is cited, if this share of its words is there. */
const SUMS_UP = { besideCitation: 0.25, elsewhere: 0.5 };

function needsCitation(claim: Claim, traces: readonly Trace[], grounds: Grounds): boolean {
  const { draft, sources, pages, restsOnPages } = grounds;
  const asserted = assertedIn(claim, grounds);
  const stems = stemsOf(asserted);
  if (stems.size === 0 || supportOf(stems, sources.supplied) >= FOLLOWS) return false;
  const isWorking = traces.some(({ shown }) => shown?.origin === 'tool' || shown?.origin === 'asker');
  if (isWorking) return claim.near.length === 0 && ATTRIBUTES.test(asserted) && traces.every(({ source }) => !source);

  const isLeadIn = /:[\s*_]{0,4}$/.test(asserted);
  if (draft.citations.length === 0) {
    if (statesRule(asserted) || followsBetter(stems, [sources.asker], pages).length > 0) return true;
    return restsOnPages && !isLeadIn && stems.size >= FEWEST_STEMS - 1;
  }
  if (isLeadIn || stems.size < FEWEST_STEMS) return false;
  const cited = [...sourcesFor(claim, draft, sources), sources.asker];
  if (asserted === claim.text && pagesCopied(claim, cited, pages).length > 0) return true;
  const enough = claim.near.length > 0 ? SUMS_UP.besideCitation : SUMS_UP.elsewhere;
  return followsBetter(stems, cited, pages).length > 0 || (statesRule(asserted) && supportOf(stems, cited) < enough);
}

function statesRule(text: string): boolean {
  return ATTRIBUTES.test(text) || LAYS_DOWN.test(text);
}

/** A claim without its quotations, which are checked apart, or its clauses that assert nothing. */
function assertedIn(claim: Claim, { verified }: Scene): string {
  const quoted = verified
    .filter(({ start }) => contains(claim, start))
    .map(({ start, end }) => ({ start: start - claim.start, end: end - claim.start }));
  return blank(claim.text, quoted, ' ')
    .split(/[,;] (?:but|however|though|although)\b|; /i)
    .filter((clause) => !FINDS_NOTHING.test(clause) && !OFFERS.test(clause))
    .filter((clause) => !CONVERSES.test(clause) || statesRule(clause.split(/\b(?:what|whether)\b/)[0] ?? ''))
    .join(' ');
}
