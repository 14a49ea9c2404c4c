import { citationOf, type Passage } from '../../domain/documents.js';
import { PlainError } from '../../domain/errors.js';
import type { Evidence, Finding } from '../../domain/findings.js';
import type { Step } from '../../domain/research.js';
import { claimAt, type Draft, originalSpan, parseDraft } from '../draft/draft.js';
import { linksIn } from '../draft/links.js';
import { normalise } from '../draft/normalised.js';
import { isQuoted, isTerm, type Quotation } from '../draft/quotations.js';
import { excerpt, wordsOf } from '../draft/spans.js';
import { traceCalculations } from './calculations.js';
import { checkInputs } from './input-findings.js';
import { gatherSources, type Materials, type Source, type Sources, sourceCited, sourcesFor } from './sources.js';
import { type Trace, traceFigures } from './trace.js';
import { checkUncited } from './uncited.js';

const MOST_FINDINGS = 20;

/** Checks a draft against what the tools returned and the asker wrote. With no findings, its evidence holds. */
export function checkEvidence({ draft, ...materials }: Materials & { draft: string }): Evidence {
  try {
    const parsed = parseDraft(draft, materials.steps);
    return examine(parsed, gatherSources(materials, parsed), materials.steps);
  } catch (error) {
    if (!(error instanceof PlainError)) throw error;
    return { findings: [{ kind: 'error', text: error.message }], figures: [], cited: [] };
  }
}

function examine(draft: Draft, sources: Sources, steps: readonly Step[]): Evidence {
  const misquoted = new Map(draft.quotations.map((each) => [each, misquotation(each, draft, sources, steps)]));
  const verified = draft.quotations.filter((quotation) => !isTerm(quotation) && !misquoted.get(quotation));
  const context = { draft, sources, verified, workings: traceCalculations(steps, draft, sources) };
  const traces = traceFigures(context);
  const findings = [
    ...checkLinks(draft, sources),
    ...checkCitations(draft, sources),
    ...[...misquoted.values()].flatMap((finding) => finding ?? []),
    ...checkInputs(context, traces),
    ...traces.flatMap(({ finding }) => finding ?? []),
    ...checkUncited(context, traces),
  ];
  return {
    findings: distinct(findings, ({ text }) => text).slice(0, MOST_FINDINGS),
    figures: distinct(
      traces.flatMap(({ shown }) => shown ?? []),
      ({ figure, origin, source }) => `${figure}\n${origin}\n${source}`,
    ),
    cited: [...new Set([...sources.cited, ...tablesUsed(traces, sources)])].flatMap(
      (source) => bestPassage(source, draft) ?? [],
    ),
  };
}

/** A table's figure may go without a citation, but the answer rests on that table all the same. */
function tablesUsed(traces: readonly Trace[], sources: Sources): Source[] {
  const used = traces.flatMap(({ shown, working }) => working?.roots ?? sources.shown.get(shown?.source ?? '') ?? []);
  return used.filter(({ kind }) => kind === 'table');
}

function checkLinks(draft: Draft, { asker, supplied }: Sources): Finding[] {
  const trusted = [asker, ...supplied.filter(({ kind }) => kind === 'given')];
  const allowed = new Set(trusted.flatMap((source) => linksIn(source.text)));
  return draft.links.flatMap((span): Finding[] => {
    const link = draft.text.slice(span.start, span.end);
    const text = `The link ${excerpt(link)} was not in the question. Leave it out: an answer carries no links.`;
    return allowed.has(link) ? [] : [{ kind: 'link', text, span: originalSpan(draft, span) }];
  });
}

function checkCitations(draft: Draft, sources: Sources): Finding[] {
  return draft.citations
    .filter((citation) => !sourceCited(sources, citation))
    .map((citation) => {
      const shown = [...sources.shown.values()];
      const sameDoc = shown.filter(({ passages }) => passages[0]?.doc === citation.doc);
      const choices = (sameDoc.length > 0 ? sameDoc : shown).slice(0, 6).map(({ name }) => name);
      const hint =
        choices.length > 0 ? `Those returned include ${choices.join(', ')}.` : 'None was returned: search first.';
      const text = `${citationOf(citation)} is not a page that a tool returned. ${hint}`;
      return { kind: 'citation', text, span: originalSpan(draft, citation) };
    });
}

function misquotation(quotation: Quotation, draft: Draft, sources: Sources, steps: readonly Step[]): Finding | null {
  const claim = claimAt(draft, quotation.start);
  const holds = (source: Source) => isQuoted(quotation, source.normalised());
  const cited = claim ? sourcesFor(claim, sources) : [];
  if (cited.some(holds)) return null;
  const besideCitation = claim !== undefined && claim.own.length > 0;
  const other = [...sources.shown.values()].find(holds);
  if (isTerm(quotation) && (!besideCitation || other || holds(sources.asker))) return null;
  if (!besideCitation && ([sources.asker, ...sources.supplied].some(holds) || wasSearchedFor(quotation, draft, steps)))
    return null;
  const place = besideCitation
    ? `in the text shown from ${
        cited
          .map(({ name }) => name)
          .slice(0, 5)
          .join(' or ') || 'the page it cites'
      }`
    : 'on a cited page';
  const hint = other ? `It is on ${other.name}.` : 'Quote the exact words, or take away the quotation marks.';
  const text = `The quotation "${excerpt(quotation.words)}" is not ${place}. ${hint}`;
  return { kind: 'quotation', text, span: originalSpan(draft, quotation) };
}

/** A draft may repeat its own query, so long as it says that this is what it looked for. */
function wasSearchedFor(quotation: Quotation, { masked }: Draft, steps: readonly Step[]): boolean {
  if (!/\b(?:search|look|quer|tried|match)/i.test(masked.slice(Math.max(0, quotation.start - 150), quotation.start)))
    return false;
  return steps.some((step) => isQuoted(quotation, normalise(JSON.stringify(step.arguments ?? ''))));
}

/** Of the passages shown from one page, the one that holds most of the words and numbers that cite it. */
function bestPassage({ name, passages }: Source, { claims }: Draft): Passage | undefined {
  if (passages.length === 1) return passages[0];
  const citing = claims.filter(({ own, near }) => [...own, ...near].some((citation) => citationOf(citation) === name));
  const wanted = [...new Set(citing.flatMap(({ text }) => wordsOf(text)))];
  const scored = passages.map((passage) => {
    const words = new Set(wordsOf(passage.text));
    return {
      passage,
      score: wanted.reduce((sum, word) => sum + (words.has(word) ? (/^\d/.test(word) ? 5 : 1) : 0), 0),
    };
  });
  return scored.sort((a, b) => b.score - a.score || a.passage.text.length - b.passage.text.length)[0]?.passage;
}

function distinct<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
