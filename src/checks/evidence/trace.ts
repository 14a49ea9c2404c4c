import type { Finding, TracedFigure } from '../../domain/findings.js';
import type { Draft } from '../draft/draft.js';
import type { Quotation } from '../draft/quotations.js';
import { contains } from '../draft/spans.js';
import { type FigureContext, isPresentedAsAskers, isPresentedAsResult } from './attribution.js';
import { describeInputs, type Working } from './calculations.js';
import { contradiction, type Place } from './contradiction.js';
import { matchesIn } from './match.js';
import { closest, contextOf } from './placement.js';
import { isResultOf } from './results.js';
import { type Source, type Sources, sourcesFor, sourcesOf } from './sources.js';
import { type ClaimedFigure, claimedFigures } from './stated.js';

/** All that is known of a case by the time its figures are traced. */
export interface TraceContext {
  draft: Draft;
  sources: Sources;
  workings: readonly Working[];
  /** The quotations that were found in their source. */
  verified: readonly Quotation[];
}

export interface Trace {
  stated: ClaimedFigure;
  /** Null for a figure that needs no line on the card, such as a paragraph number that was found. */
  shown: TracedFigure | null;
  finding?: Finding;
  /** The cited source that holds it. */
  source?: Source;
  /** The calculation that it is the result of. */
  working?: Working;
}

export function traceFigures(context: TraceContext): Trace[] {
  const { draft, sources } = context;
  const claimed = claimedFigures(draft);
  return draft.claims.flatMap((claim) => {
    const own = claimed.filter((stated) => stated.claim === claim);
    const pages = sourcesFor(claim, sources);
    const places = own.map((stated) =>
      stated.figure.kind === 'label' ? [] : placesIn(pagesFor(stated, claimed, context), stated),
    );
    const onPage = own.filter((_, index) => places[index]?.length);
    const derived = context.workings.filter(({ roots }) => roots.some((root) => pages.includes(root)));
    return own.map((stated, index) =>
      stated.figure.kind === 'label'
        ? traceLabel(stated, context)
        : traceFigure(stated, places[index] ?? [], { onPage, derived }, context),
    );
  });
}

/** In a paragraph with citations, a figure may reach past them only to repeat one that is cited elsewhere. */
function pagesFor(
  { claim, text }: ClaimedFigure,
  claimed: readonly ClaimedFigure[],
  { draft, sources }: TraceContext,
): Source[] {
  const isRepeat = claimed.some((other) => other.text === text && other.claim.paragraph !== claim.paragraph);
  const keepsNear = claim.own.length === 0 && claim.near.length > 0 && !isRepeat;
  if (!keepsNear) return sourcesFor(claim, sources);
  const inParagraph = draft.claims.filter(({ paragraph }) => paragraph === claim.paragraph).flatMap(({ own }) => own);
  return sourcesOf([...claim.near, ...inParagraph], sources);
}

function traceFigure(
  stated: ClaimedFigure,
  cited: readonly Place[],
  company: FigureContext,
  context: TraceContext,
): Trace {
  const quoted = context.verified.some((quotation) => contains(quotation, stated.figure.start));
  const elsewhere = asResult(stated, company, context) ?? asSupplied(stated, company, context);
  // With no citation of its own, a result or the asker's figure is not put down to a page that happens to hold it.
  if (elsewhere?.working && !elsewhere.working.faults.length && !quoted && stated.claim.own.length === 0)
    return elsewhere;
  const objections = cited.map((each) => (quoted ? null : contradiction(each, stated, context.draft)));
  const place = cited[objections.indexOf(null)];
  if (place) return { stated, shown: shownAt(place, stated, context), source: place.source };
  if (elsewhere) return elsewhere;
  if (cited[0]) {
    return untraced(
      stated,
      'figure',
      `is on ${cited[0].source.name}, but of something else. The page says: "${objections[0]}"`,
    );
  }
  // A quotation's line breaks differ from the page's, which can turn a list number into a bare amount.
  if (quoted && stated.figure.kind === 'amount' && !stated.figure.currency) return { stated, shown: null };
  return unsupported(stated, context);
}

function placesIn(candidates: Iterable<Source>, stated: ClaimedFigure): Place[] {
  return [...candidates]
    .map((source) => ({ source, matches: matchesIn(source, stated) }))
    .filter(({ matches }) => matches.length > 0);
}

function shownAt({ source, matches }: Place, stated: ClaimedFigure, { draft }: TraceContext): TracedFigure {
  const match = closest(matches, source, stated, draft)?.figure;
  const origin = source.kind === 'page' || source.kind === 'asker' ? source.kind : 'tool';
  return { figure: stated.text, origin, source: source.name, context: match ? contextOf(match, source) : '' };
}

function asResult(stated: ClaimedFigure, company: FigureContext, { workings }: TraceContext): Trace | null {
  const { figure, claim } = stated;
  if (figure.kind !== 'amount') return null;
  const results = workings.filter((working) => isResultOf(working, { ...stated, figure }));
  const working = results.find(({ faults }) => faults.length === 0) ?? results[0];
  if (!working) {
    const isConstant = workings.some(({ inputs }) =>
      inputs.some(({ origin, value }) => origin === 'constant' && value?.equals(figure.face)),
    );
    const inWorking = claim.own.length === 0 || isPresentedAsAskers(stated, company);
    return isConstant && !figure.currency && figure.unit !== 'percent' && inWorking ? { stated, shown: null } : null;
  }
  const sound = working.faults.length === 0;
  if (sound && claim.own.length > 0 && !company.derived.includes(working) && !isPresentedAsResult(stated, company))
    return null;
  const origin = working.faults.some((fault) => fault.origin === 'none') ? 'none' : 'tool';
  return {
    stated,
    working,
    shown: { figure: stated.text, origin, source: working.expression, context: describeInputs(working) },
  };
}

/** From the asker, from code, or from a table that the claim does not cite. */
function asSupplied(stated: ClaimedFigure, company: FigureContext, context: TraceContext): Trace | null {
  const { asker, supplied, shown } = context.sources;
  const besideCitation = stated.claim.own.length > 0;
  if (besideCitation && !isPresentedAsAskers(stated, company)) return null;
  const tables = besideCitation ? [] : [...shown.values()].filter(({ kind }) => kind === 'table');
  const [place] = placesIn([...tables, asker, ...supplied], stated);
  return place ? { stated, shown: shownAt(place, stated, context) } : null;
}

/** A paragraph number or a name such as "Tier 1" is often given on another page, so any text shown will do. */
function traceLabel(stated: ClaimedFigure, { sources, verified }: TraceContext): Trace {
  const all = [...sources.cited, sources.asker, ...sources.supplied, ...sources.shown.values()];
  const isKnown =
    verified.some((quotation) => contains(quotation, stated.figure.start)) ||
    all.some((source) => matchesIn(source, stated).length > 0);
  return isKnown
    ? { stated, shown: null }
    : untraced(stated, 'figure', 'is not in any text that a tool returned, or in the question.');
}

const HINTS = {
  none: 'Cite it, work it out with the calculator, or leave it out.',
  asker: "It comes from the question: say so, and do not give it as the document's.",
  page: 'Give it as the page does, with the same unit, or work it out with the calculator.',
};

function unsupported(stated: ClaimedFigure, { draft, sources }: TraceContext): Trace {
  const { own } = stated.claim;
  const holds = (source: Source) => matchesIn(source, stated).length > 0;
  const other = [...sources.shown.values()].find(holds)?.name;
  if (own.length === 0 && other) {
    return untraced(stated, 'uncited', `has no citation. It appears on ${other}: cite the page that it comes from.`);
  }
  if (own.length === 0) {
    return untraced(stated, 'figure', `is not on a cited page, in a tool's result or in the question. ${HINTS.none}`);
  }
  const cited = [...new Set(own.map(({ start, end }) => draft.text.slice(start, end)))].slice(0, 5).join(' or ');
  const hint = holds(sources.asker) ? HINTS.asker : other && `It appears on ${other}.`;
  return untraced(stated, 'figure', `is not in the text shown from ${cited}. ${hint ?? HINTS.page}`);
}

function untraced(stated: ClaimedFigure, kind: Finding['kind'], fault: string): Trace {
  const shown: TracedFigure = { figure: stated.text, origin: 'none', source: '', context: '' };
  return { stated, shown, finding: { kind, text: `"${stated.text}" ${fault}` } };
}
