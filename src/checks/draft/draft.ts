import { PlainError } from '../../domain/errors.js';
import type { Span } from '../../domain/findings.js';
import type { Step } from '../../domain/research.js';
import { type Listing, readListings } from '../../models/markup.js';
import { type Citation, parseCitations } from './citations.js';
import { CITED, type Claim, findClaims } from './claims.js';
import { type Figure, findFigures } from './figures.js';
import { findLinks } from './links.js';
import { findQuotations, isTerm, type Quotation } from './quotations.js';
import { blank, contains, visible, visibleMarkdown } from './spans.js';

/** A draft taken apart, in the one way that every check reads it. Each span is into both `text` and `masked`. */
export interface Draft {
  /** As a person will see it: with no invisible characters or Markdown escapes. */
  text: string;
  /** With citations and the names of files blanked, since their digits and stops are not the model's own. */
  masked: string;
  /** Where each character of `text` stands in the draft as it was written. */
  offsets: number[];
  citations: Citation[];
  links: Span[];
  quotations: Quotation[];
  figures: Figure[];
  claims: Claim[];
}

// These bound the work, so that checking takes time in step with the length of the sources.
const MOST = { characters: 40_000, citations: 400, quotations: 200, figures: 500, sentences: 1000 };

/** The steps tell which names are documents. Throws a PlainError for a draft too large to check. */
export function parseDraft(original: string, steps: readonly Step[] = []): Draft {
  const { text, offsets } = visibleMarkdown(refuseOver('characters', original));
  const passages = steps.flatMap((step) => (step.isError ? [] : step.passages));
  const names = [
    ...passages.flatMap(({ doc, supersededBy }) => [doc, supersededBy ?? doc]),
    ...listingsIn(steps).map(({ doc }) => doc),
  ];
  const docs = [...new Set(names.map(visible))];
  // With no page, the name of a known document that is not a table is a mention of it, not a citation.
  const citations = refuseOver('citations', parseCitations(text, docs)).filter(
    ({ doc, page }) =>
      page !== null || !docs.includes(doc) || passages.some((each) => each.doc === doc && each.page === null),
  );
  const named = blank(blank(text, namesIn(text, docs), ' '), citations, CITED);
  const links = findLinks(named);
  const masked = blank(named, links, ' ');
  const quotations = refuseOver('quotations', findQuotations(masked, text));
  const figures = refuseOver('figures', findFigures(masked));
  const claims = refuseOver('sentences', findClaims(masked, citations, [...quotations, ...figures]));
  return { text, masked, offsets, citations, links, quotations, figures, claims };
}

/**
 * What the draft says in its own voice: all but its citations and the quotations beside them, which the evidence check
 * holds to their pages. Other brackets, and quotation marks with no citation, hide nothing.
 */
export function ownWords(draft: Draft): string {
  const cited = draft.quotations.filter((each) => !isTerm(each) && claimAt(draft, each.start)?.own.length);
  const marked = blank(blank(draft.text, cited, '\ue001'), draft.citations, CITED);
  return marked.replace(/ ?\ue000+/g, '').replace(/\ue001+/g, '…');
}

export function claimAt({ claims }: Draft, offset: number): Claim | undefined {
  return claims.find((claim) => contains(claim, offset));
}

/** The same words in the draft as it was written, without the white space around them. */
export function originalSpan({ text, offsets }: Draft, span: Span): Span {
  const words = text.slice(span.start, span.end);
  const first = offsets[span.end - words.trimStart().length] ?? 0;
  const last = offsets[span.start + words.trimEnd().length - 1] ?? 0;
  return { start: first, end: Math.max(first, last + 1) };
}

export function listingsIn(steps: readonly Step[]): Listing[] {
  return steps.flatMap((step) => (step.tool === 'list_documents' && !step.isError ? readListings(step.result) : []));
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
