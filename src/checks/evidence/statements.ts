import type { Finding } from '../../domain/findings.js';
import { CITED, type Claim } from './claims.js';
import { sourcesFor, sourcesOf } from './draft.js';
import { matchesIn } from './match.js';
import type { Source } from './sources.js';
import { blank, contains, excerpt } from './spans.js';
import type { Scene, Trace } from './trace.js';
import { coverage, stemsOf } from './wording.js';

const AUTHORITY =
  '(?:polic(?:y|ies)|documents?|circulars?|directions?|regulations?|rules?|rulebook|guidelines?|guidance|handbook|manual|' +
  'framework|filings?|reports?|standards?|law|act|regulator|RBI|SEBI|SEC|Basel)';
const ATTRIBUTES = new RegExp(
  `\\b(?:according to|as per|under|per) (?:[\\w'’-]+ ){0,4}${AUTHORITY}\\b|` +
    `\\b${AUTHORITY} (?:[\\w'’-]+ ){0,2}(?:says?|states?|requires?|sets?|allows?|permits?|prohibits?|forbids?|bans?|defines?|mandates?|specif(?:y|ies)|provides?|caps?|limits?|shows?)\\b`,
  'i',
);
const LAYS_DOWN =
  /\b(?:must|shall|may not|cannot be|(?:is|are) (?:not )?(?:required|allowed|permitted|prohibited|forbidden|banned|entitled|eligible|mandatory|exempt|capped|reimburs\w+)|(?:you|employees|staff|banks|firms) (?:can|may|cannot|can't) (?:claim|use|accept|carry|take|book|lend|hold))\b/i;
const FINDS_NOTHING =
  /\b(?:(?:could|can|did|was|am)(?: ?not|n['’]t|['’]t)(?: able to)? (?:find|see|locate|confirm|verify|answer|tell|say)|unable to|(?:do|does)(?: not|n['’]t) (?:\w+ ){0,3}(?:say|cover|mention|address|contain|include|specify|state|answer|have|give|know|provide|define|set)|found no|nothing|none of|no (?:\w+ ){0,2}(?:answer|information|mention|passages?|documents?|results?|guidance|match\w*)|not (?:covered|mentioned|addressed|found|stated|specified)|(?:is|are) silent)\b/i;
const CONVERSES =
  /^[\W_]*(?:hi|hello|hey|thanks|thank you|sorry|please|try|ask|contact|check with|let me|here (?:is|are)|I\b|if you|you(?:'re| are) welcome|(?:you|it) (?:could|may|might|can|should) (?:want to |wish to |also )?(?:ask|try|contact|check|rephrase)|for (?:help|more|this|that))|\?[\s*_]*$|language model/i;

/** A claim with fewer subject words than this is too short to judge by its words. */
const FEWEST_STEMS = 4;
const FOLLOWS = 0.7;
const CLEAR_LEAD = 0.3;

/** Statements of what the documents say that have no citation, or whose words are plainly from another page. */
export function checkStatements(scene: Scene, traces: readonly Trace[]): Finding[] {
  const pages = [...scene.sources.shown.values()].filter(({ kind }) => kind === 'page');
  return scene.draft.claims.flatMap((claim): Finding[] => {
    const own = traces.filter(({ stated }) => stated.claim === claim);
    if (own.some(({ finding }) => finding)) return [];
    const words = `"${excerpt(scene.draft.text.slice(claim.start, claim.end), 100)}"`;
    if (claim.own.length > 0) {
      const fault = miscitation(claim, own, pages, scene);
      return fault ? [{ kind: 'citation', text: `${words} ${fault}` }] : [];
    }
    if (!needsCitation(claim, own, pages, scene)) return [];
    return [{ kind: 'uncited', text: `${words} has no citation. Cite the page that says so, or leave it out.` }];
  });
}

function miscitation(claim: Claim, traces: readonly Trace[], pages: readonly Source[], scene: Scene): string | null {
  const cited = sourcesOf(claim.own, scene.sources);
  const stems = stemsOf(claim.text);
  const isQuoted = scene.verified.some((quotation) => contains(claim, quotation.start));
  if (isQuoted || stems.size < FEWEST_STEMS || cited.length === 0 || cited.some(({ kind }) => kind === 'table'))
    return null;
  if (traces.some(isTelling) || FINDS_NOTHING.test(claim.text)) return null;
  const support = coverage(
    stems,
    cited.map((source) => source.stems()),
  );
  const onPage = traces.filter(({ source }) => source);
  const better = pages.find((page) => {
    const share = coverage(stems, [page.stems()]);
    return (
      share >= FOLLOWS &&
      share >= support + CLEAR_LEAD &&
      onPage.every(({ stated }) => matchesIn(page, stated).length > 0)
    );
  });
  if (better) return `follows the words of ${better.name}, not of the page that it cites.`;
  const isEnglish =
    /\b(?:the|is|are|of|to|must)\b/i.test(claim.text) && cited.every(({ text }) => /\bthe\b/i.test(text));
  return support === 0 && onPage.length === 0 && isEnglish
    ? 'has no word in common with the page that it cites.'
    : null;
}

/** A result, or an amount of three or more significant digits, ties a claim to its page better than words do. */
function isTelling({ stated: { figure }, source, working }: Trace): boolean {
  return (
    working !== undefined ||
    (source !== undefined && figure.kind === 'amount' && !figure.isYear && figure.face.precision() >= 3)
  );
}

function needsCitation(claim: Claim, traces: readonly Trace[], pages: readonly Source[], scene: Scene): boolean {
  const { draft, sources, verified, workings } = scene;
  const quoted = verified.filter(({ start }) => contains(claim, start));
  const unquoted = blank(
    claim.text,
    quoted.map(({ start, end }) => ({ start: start - claim.start, end: end - claim.start })),
    ' ',
  );
  const asserted = unquoted
    .replaceAll(CITED, '')
    .split(/[,;] (?:but|however|though|although)\b|; /i)
    .filter(
      (clause) => !FINDS_NOTHING.test(clause) && !(CONVERSES.test(clause) && !/\b(?:that|confirm)\b/.test(clause)),
    )
    .join(' ');
  const stems = stemsOf(asserted);
  if (
    stems.size === 0 ||
    coverage(
      stems,
      sources.supplied.map((source) => source.stems()),
    ) >= FOLLOWS
  )
    return false;
  const isRule = ATTRIBUTES.test(asserted) || LAYS_DOWN.test(asserted);
  const isWorking = traces.some(({ shown }) => shown?.origin === 'tool' || shown?.origin === 'asker');
  if (draft.citations.length === 0) {
    if (isWorking) return ATTRIBUTES.test(asserted);
    const hasOtherGrounds =
      FINDS_NOTHING.test(draft.masked) ||
      workings.length > 0 ||
      sources.listings.length > 0 ||
      pages.length < sources.shown.size;
    const isHeading = /:[\s*_]*$/.test(asserted);
    return (
      isRule ||
      (pages.length > 0 && !hasOtherGrounds && !isHeading && stems.size >= FEWEST_STEMS - 1) ||
      follows(stems, pages, 0)
    );
  }
  if (isWorking || stems.size < FEWEST_STEMS) return false;
  const support = coverage(
    stems,
    [...sourcesFor(claim, draft, sources), sources.asker].map((source) => source.stems()),
  );
  return follows(stems, pages, support) || (isRule && support < (claim.near.length > 0 ? 0.25 : 0.5));
}

function follows(stems: ReadonlySet<string>, pages: readonly Source[], support: number): boolean {
  const least = Math.max(FOLLOWS, support + CLEAR_LEAD);
  return stems.size > FEWEST_STEMS && pages.some((page) => coverage(stems, [page.stems()]) >= least);
}
