import { PlainError } from '../../domain/errors.js';
import { type Citation, parseCitations } from './citations.js';
import { CITED, type Claim, findClaims } from './claims.js';
import { type Figure, findFigures } from './figures.js';
import { findLinks } from './links.js';
import { findQuotations, type Quotation } from './quotations.js';
import { type Source, type Sources, sourceCited } from './sources.js';
import { blank, contains, type Span, visible } from './spans.js';

/** A draft taken apart. Every span is an offset into both `text` and `masked`. */
export interface Draft {
  text: string;
  /** With citations and the names of files blanked, since their digits and stops are not the model's own. */
  masked: string;
  citations: Citation[];
  links: Span[];
  quotations: Quotation[];
  figures: Figure[];
  claims: Claim[];
  /** The sources that it cites, in order of first citation. */
  cited: Source[];
}

// These bound the work, so that checking takes time in step with the length of the sources.
const MOST = { characters: 40_000, citations: 400, quotations: 200, figures: 500, sentences: 1000 };

const MARKDOWN_ESCAPE = /\\(?=[!-/:-@[-`{-~])/g;

/** Throws a PlainError for a draft too large to check. */
export function readDraft(original: string, sources: Sources): Draft {
  refuseOver('characters', original);
  const text = visible(original).replace(MARKDOWN_ESCAPE, '');
  const docs = documentsKnown(sources);
  const bracketed = refuseOver('citations', parseCitations(text, docs));
  // With no page, the name of a known document that is not a table is a mention of it, not a citation.
  const citations = bracketed.filter(
    (each) => each.page !== null || sourceCited(sources, each) || !docs.includes(each.doc),
  );
  const named = blank(blank(text, namesIn(text, docs), ' '), citations, CITED);
  const links = findLinks(named);
  const masked = blank(named, links, ' ');
  const quotations = refuseOver('quotations', findQuotations(masked, text));
  const figures = refuseOver('figures', findFigures(masked));
  const claims = refuseOver('sentences', findClaims(masked, citations, [...quotations, ...figures]));
  return { text, masked, citations, links, quotations, figures, claims, cited: sourcesOf(citations, sources) };
}

export function sourcesOf(citations: readonly Citation[], sources: Sources): Source[] {
  return [...new Set(citations.flatMap((citation) => sourceCited(sources, citation) ?? []))];
}

export function claimAt({ claims }: Draft, offset: number): Claim | undefined {
  return claims.find((claim) => contains(claim, offset));
}

/** Where a claim's words may come from: its own citations, or else its neighbours' and then any in the draft. */
export function sourcesFor(claim: Claim, draft: Draft, sources: Sources): Source[] {
  if (claim.own.length > 0) return sourcesOf(claim.own, sources);
  return [...new Set([...sourcesOf(claim.near, sources), ...draft.cited])];
}

function documentsKnown({ shown, listings }: Sources): string[] {
  const passages = [...shown.values()].flatMap((source) => source.passages);
  const names = [
    ...passages.flatMap(({ doc, supersededBy }) => [doc, supersededBy ?? doc]),
    ...listings.map(({ doc }) => doc),
  ];
  return [...new Set(names.map(visible))];
}

function namesIn(text: string, docs: readonly string[]): Span[] {
  const spans: Span[] = [];
  for (const doc of docs.filter((name) => name.includes('.'))) {
    for (let start = text.indexOf(doc); start >= 0; start = text.indexOf(doc, start + doc.length)) {
      const end = start + doc.length;
      const standsAlone =
        !/[\p{L}\d./@-]/u.test(text.charAt(start - 1)) && !/^[./]?[\p{L}\d]/u.test(text.slice(end, end + 2));
      if (standsAlone) spans.push({ start, end });
    }
  }
  return spans;
}

function refuseOver<Items extends { length: number }>(what: keyof typeof MOST, items: Items): Items {
  if (items.length <= MOST[what]) return items;
  throw new PlainError(
    `The draft is too long to check: it has over ${MOST[what].toLocaleString('en')} ${what}. Shorten it.`,
  );
}
