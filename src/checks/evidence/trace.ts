import { DateTime } from 'luxon';
import type { Finding, TracedFigure } from '../../domain/findings.js';
import { type Draft, originalSpan } from '../draft/draft.js';
import { type Figure, isBare, yearsIn } from '../draft/figures.js';
import type { Quotation } from '../draft/quotations.js';
import { contains, textAfter, textBefore, wordsOf } from '../draft/spans.js';
import { findStep, type Operand } from './arithmetic.js';
import { type FigureContext, isPresentedAsAskers, isPresentedAsResult } from './attribution.js';
import { describeInputs, type Working } from './calculations.js';
import { matchesIn } from './match.js';
import { closestMatch, contextOf } from './placement.js';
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

/** The places in one source that hold a draft's figure. */
interface Place {
  source: Source;
  matches: Figure[];
}

export function traceFigures(context: TraceContext): Trace[] {
  const { draft, sources } = context;
  const claimed = claimedFigures(draft);
  const direct = draft.claims.flatMap((claim) => {
    const own = claimed.filter((stated) => stated.claim === claim);
    const pages = sourcesFor(claim, sources);
    const places = own.map((stated) =>
      stated.figure.kind === 'label' ? [] : placesIn(pagesFor(stated, claimed, context), stated),
    );
    const onPage = own.filter((_, index) => places[index]?.length);
    const derived = context.workings.filter(({ roots }) => roots.some((root) => pages.includes(root)));
    return own.map((stated, index) => ({
      stated,
      trace:
        stated.figure.kind === 'label'
          ? traceLabel(stated, context)
          : traceFigure(stated, places[index] ?? [], { onPage, derived }, context),
    }));
  });
  const traced = direct.flatMap(({ trace }) => trace ?? []);
  return direct.map(
    ({ stated, trace }) =>
      wrongWeekday(stated, draft) ??
      trace ??
      asRepeatInWorking(stated, traced, draft) ??
      asOneStep(stated, traced, context) ??
      unsupported(stated, context),
  );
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
  [place]: readonly Place[],
  nearby: FigureContext,
  context: TraceContext,
): Trace | null {
  const quoted = context.verified.some((quotation) => contains(quotation, stated.figure.start));
  const elsewhere = asResult(stated, nearby, context) ?? asSupplied(stated, nearby, context);
  // With no citation of its own, a result is not put down to a page that happens to hold it.
  if (elsewhere?.working && !elsewhere.working.faults.length && !quoted && stated.claim.own.length === 0)
    return elsewhere;
  if (place) return { stated, shown: shownAt(place, stated, context), source: place.source };
  if (elsewhere) return elsewhere;
  // A quotation's line breaks differ from the page's, which can turn a list number into a bare amount.
  const isListNumber = quoted && stated.figure.kind === 'amount' && !stated.figure.currency;
  return isListNumber || namesFiscalYear(stated, context) || countsItems(stated, context)
    ? { stated, shown: null }
    : null;
}

/** The calculator gives no day of the week, so one beside a date is the model's own. */
function wrongWeekday(stated: ClaimedFigure, draft: Draft): Trace | null {
  const { figure } = stated;
  const named = /\b((?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day),? (?:the )?[*_]{0,2}$/.exec(
    textBefore(draft.masked, figure, 20),
  )?.[1];
  if (!named || figure.kind !== 'date') return null;
  const days = figure.readings.flatMap(({ year, month, day }) =>
    year && day ? DateTime.utc(year, month, day, { locale: 'en' }).toFormat('cccc') : [],
  );
  if (days.length === 0 || days.includes(named)) return null;
  return untraced(draft, stated, 'figure', `is a ${days[0]}, not a ${named}.`);
}

/** Firms name a fiscal year by its start or by its end, so its label may be a year off the dates on the page. */
function namesFiscalYear({ figure }: ClaimedFigure, { draft, sources }: TraceContext): boolean {
  if (figure.kind !== 'amount' || !figure.isYear) return false;
  if (!/\b(?:FY|fiscal|(?:fiscal|financial) year) ?['’]?(?:\d{2,4}[-–/])?$/i.test(textBefore(draft.masked, figure, 24)))
    return false;
  const years = sources.cited.flatMap((source) => yearsIn(source.figures()));
  return years.some((year) => Math.abs(year - figure.face.toNumber()) <= 1);
}

const LARGEST_COUNT = 12;

/** "All ten nominees" counts what the page lists. It is no rule's number, and the page gives no other for them. */
function countsItems({ figure, claim, isRule }: ClaimedFigure, { draft, sources }: TraceContext): boolean {
  if (figure.kind !== 'amount' || !figure.inWords || !figure.counts || !isBare(figure) || isRule) return false;
  if (figure.face.greaterThan(LARGEST_COUNT) || /(?:least|most|than|to|by) $/.test(textBefore(draft.masked, figure, 8)))
    return false;
  const nounsAfter = (count: Figure, text: string): string[] =>
    wordsOf(textAfter(text, count, 40))
      .slice(0, 2)
      .filter((word) => word.length > 3);
  const nouns = nounsAfter(figure, draft.masked);
  return sourcesFor(claim, sources).every(({ text, figures }) =>
    figures().every(
      (found) =>
        found.kind !== 'amount' || found.isYear || !nounsAfter(found, text).some((noun) => nouns.includes(noun)),
    ),
  );
}

/** A line of working may leave off the currency and scale of a figure that the draft has just cited. */
function asRepeatInWorking(stated: ClaimedFigure, traced: readonly Trace[], { masked }: Draft): Trace | null {
  const { figure, claim } = stated;
  const isOperand =
    /[×+÷/−(] ?$/.test(textBefore(masked, figure, 2)) || /^ ?[×+÷/−)]/.test(textAfter(masked, figure, 2));
  if (figure.kind !== 'amount' || !isBare(figure) || !isOperand || claim.own.length > 0) return null;
  const isRepeat = traced.some(
    ({ stated: { figure: first }, source }) =>
      source && first.kind === 'amount' && !first.unit && first.face.equals(figure.face),
  );
  return isRepeat ? { stated, shown: null } : null;
}

function asOneStep(stated: ClaimedFigure, traced: readonly Trace[], { draft, sources }: TraceContext): Trace | null {
  const distance = ({ stated: { figure } }: Trace): number => Math.abs(figure.start - stated.figure.start);
  const inDraft = traced
    .filter(({ shown }) => shown && shown.origin !== 'none')
    .sort((a, b) => distance(a) - distance(b))
    .map(({ stated: { figure, text }, shown }): Operand => ({ figure, text, isCited: shown?.origin !== 'asker' }))
    .filter(({ text }, index, all) => all.findIndex((other) => other.text === text) === index);
  // A deadline need not repeat the day or hour that the asker counts from.
  const starts = sources.asker
    .figures()
    .filter(({ kind }) => kind === 'date' || kind === 'time')
    .map((figure) => ({ figure, text: sources.asker.text.slice(figure.start, figure.end), isCited: false }));
  const step = findStep(stated, [...inDraft, ...starts], draft.masked);
  if (!step) return null;
  return { stated, shown: { figure: stated.text, origin: 'tool', source: step, context: 'checked by code' } };
}

function placesIn(candidates: Iterable<Source>, stated: ClaimedFigure): Place[] {
  return [...candidates]
    .map((source) => ({ source, matches: matchesIn(source, stated) }))
    .filter(({ matches }) => matches.length > 0);
}

function shownAt({ source, matches }: Place, stated: ClaimedFigure, { draft }: TraceContext): TracedFigure {
  const match = closestMatch(matches, source, stated, draft);
  const origin = source.kind === 'page' || source.kind === 'asker' ? source.kind : 'tool';
  return { figure: stated.text, origin, source: source.name, context: match ? contextOf(match, source) : '' };
}

function asResult(stated: ClaimedFigure, nearby: FigureContext, { workings }: TraceContext): Trace | null {
  const { figure, claim } = stated;
  const results = workings.filter((working) => isResultOf(working, stated));
  const working = results.find(({ faults }) => faults.length === 0) ?? results[0];
  if (!working) {
    if (figure.kind !== 'amount') return null;
    const isConstant = workings.some(({ inputs }) =>
      inputs.some(({ origin, value }) => origin === 'constant' && value?.equals(figure.face)),
    );
    const inWorking = claim.own.length === 0 || isPresentedAsAskers(stated, nearby);
    return isConstant && !figure.currency && figure.unit !== 'percent' && inWorking ? { stated, shown: null } : null;
  }
  const sound = working.faults.length === 0;
  if (sound && claim.own.length > 0 && !nearby.derived.includes(working) && !isPresentedAsResult(stated, nearby))
    return null;
  const origin = working.faults.some((fault) => fault.origin === 'none') ? 'none' : 'tool';
  return {
    stated,
    working,
    shown: { figure: stated.text, origin, source: working.expression, context: describeInputs(working) },
  };
}

/** From the asker, from code, or from a table that the claim does not cite. */
function asSupplied(stated: ClaimedFigure, nearby: FigureContext, context: TraceContext): Trace | null {
  const { asker, supplied, shown } = context.sources;
  const besideCitation = stated.claim.own.length > 0;
  if (besideCitation && !isPresentedAsAskers(stated, nearby) && !saysWhen(stated, nearby, context)) return null;
  const tables = besideCitation ? [] : [...shown.values()].filter(({ kind }) => kind === 'table');
  const [place] = placesIn([...tables, asker, ...supplied], stated);
  return place ? { stated, shown: shownAt(place, stated, context) } : null;
}

/** The asker's year or hour says which occasion is meant. An hour does not, if it stands in place of the page's own. */
function saysWhen(stated: ClaimedFigure, { onPage }: FigureContext, { sources }: TraceContext): boolean {
  const { figure, claim } = stated;
  if (figure.kind === 'amount') return figure.isYear && matchesIn(sources.asker, stated).length > 0;
  if (figure.kind !== 'time') return false;
  const pageHasTimes = sourcesFor(claim, sources).some(({ figures }) => figures().some(({ kind }) => kind === 'time'));
  return !pageHasTimes || onPage.some((other) => other.figure.kind === 'time');
}

/** A paragraph number or a name such as "Tier 1" is often given on another page, so any text shown will do. */
function traceLabel(stated: ClaimedFigure, { draft, sources, verified }: TraceContext): Trace {
  const all = [...sources.cited, sources.asker, ...sources.supplied, ...sources.shown.values()];
  const isKnown =
    verified.some((quotation) => contains(quotation, stated.figure.start)) ||
    all.some((source) => matchesIn(source, stated).length > 0);
  return isKnown
    ? { stated, shown: null }
    : untraced(draft, stated, 'figure', 'is not in any text that a tool returned, or in the question.');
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
    return untraced(
      draft,
      stated,
      'uncited',
      `has no citation. It appears on ${other}: cite the page that it comes from.`,
    );
  }
  if (own.length === 0) {
    return untraced(
      draft,
      stated,
      'figure',
      `is not on a cited page, in a tool's result or in the question. ${HINTS.none}`,
    );
  }
  const cited = [...new Set(own.map(({ start, end }) => draft.text.slice(start, end)))].slice(0, 5).join(' or ');
  const hint = holds(sources.asker) ? HINTS.asker : other && `It appears on ${other}.`;
  return untraced(draft, stated, 'figure', `is not in the text shown from ${cited}. ${hint ?? HINTS.page}`);
}

function untraced(draft: Draft, stated: ClaimedFigure, kind: Finding['kind'], fault: string): Trace {
  const shown: TracedFigure = { figure: stated.text, origin: 'none', source: '', context: '' };
  return {
    stated,
    shown,
    finding: { kind, text: `"${stated.text}" ${fault}`, span: originalSpan(draft, stated.figure) },
  };
}
