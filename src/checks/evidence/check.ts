import { citationOf, type Passage } from '../../domain/documents.js';
import { PlainError } from '../../domain/errors.js';
import type { Evidence, Finding } from '../../domain/findings.js';
import type { Step } from '../../domain/research.js';
import { claimAt, type Draft, parseDraft } from '../draft/draft.js';
import { linksIn } from '../draft/links.js';
import { normalise } from '../draft/normalised.js';
import { isQuoted, isTerm, type Quotation } from '../draft/quotations.js';
import { excerpt, wordsOf } from '../draft/spans.js';
import { traceCalculations, type Working } from './calculations.js';
import { checkRates } from './rates.js';
import { gatherSources, type Materials, type Source, type Sources, sourceCited, sourcesFor } from './sources.js';
import { checkStatements } from './statements.js';
import { type Trace, traceFigures } from './trace.js';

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
    ...checkInputs(context.workings, traces),
    ...checkRates(traces),
    ...traces.flatMap(({ finding }) => finding ?? []),
    ...checkStatements(context, traces),
  ];
  return {
    findings: distinct(findings, ({ text }) => text).slice(0, MOST_FINDINGS),
    figures: distinct(
      traces.flatMap(({ shown }) => shown ?? []),
      ({ figure, origin, source }) => `${figure}\n${origin}\n${source}`,
    ),
    cited: sources.cited.flatMap((source) => bestPassage(source, draft) ?? []),
  };
}

function checkLinks({ text, links }: Draft, { asker, supplied }: Sources): Finding[] {
  const trusted = [asker, ...supplied.filter(({ kind }) => kind === 'given')];
  const allowed = new Set(trusted.flatMap((source) => linksIn(source.text)));
  return links
    .map(({ start, end }) => text.slice(start, end))
    .filter((link) => !allowed.has(link))
    .map((link) => ({
      kind: 'link',
      text: `The link ${excerpt(link)} was not in the question. Leave it out: an answer carries no links.`,
    }));
}

function checkCitations({ citations }: Draft, sources: Sources): Finding[] {
  return citations
    .filter((citation) => !sourceCited(sources, citation))
    .map((citation) => {
      const shown = [...sources.shown.values()];
      const sameDoc = shown.filter(({ passages }) => passages[0]?.doc === citation.doc);
      const choices = (sameDoc.length > 0 ? sameDoc : shown).slice(0, 6).map(({ name }) => name);
      const hint =
        choices.length > 0 ? `Those returned include ${choices.join(', ')}.` : 'None was returned: search first.';
      return { kind: 'citation', text: `${citationOf(citation)} is not a page that a tool returned. ${hint}` };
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
  return { kind: 'quotation', text: `The quotation "${excerpt(quotation.words)}" is not ${place}. ${hint}` };
}

/** A draft may repeat its own query, so long as it says that this is what it looked for. */
function wasSearchedFor(quotation: Quotation, { masked }: Draft, steps: readonly Step[]): boolean {
  if (!/\b(?:search|look|quer|tried|match)/i.test(masked.slice(Math.max(0, quotation.start - 150), quotation.start)))
    return false;
  return steps.some((step) => isQuoted(quotation, normalise(JSON.stringify(step.arguments ?? ''))));
}

/**
 * A calculation counts if the draft gives its result, so that one abandoned in a repair does not hold the case.
 * A comparison leaves no figure behind, so the last one always counts.
 */
function checkInputs(workings: readonly Working[], traces: readonly Trace[]): Finding[] {
  const used = [...traces.map(({ working }) => working), workings.findLast(({ size }) => size === null)];
  return [...new Set(used)].flatMap((working) =>
    (working?.faults ?? []).map(({ text, origin, from }): Finding => {
      const fault =
        origin === 'uncited'
          ? `comes from ${from}, which the draft does not cite`
          : 'is not on a cited page, in an earlier result or in the question';
      return {
        kind: 'input',
        text: `The input ${text} behind the calculation ${excerpt(working?.expression ?? '')} ${fault}.`,
      };
    }),
  );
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
