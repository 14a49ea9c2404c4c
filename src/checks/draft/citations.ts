import { citationOf, type Passage } from '../../domain/documents.js';
import type { Span } from '../../domain/findings.js';
import type { Step } from '../../domain/research.js';

export interface Citation extends Span {
  doc: string;
  /** A table has none. */
  page: number | null;
}

type Place = Pick<Passage, 'doc' | 'page'>;

/** A name may hold one level of brackets. One that holds more, or an odd one, is found by being known. */
const NAME = '(?:[^\\[\\]\\n]|\\[[^\\[\\]\\n]{0,80}\\]){1,300}?';
const EXTENSION = /\.(?:pdf|docx?|txt|md|markdown|html?|csv|tsv|xlsx?)$/i;
const ANY_CITATION = new RegExp(`\\[(${NAME})(?: p\\.(\\d{1,6}))?\\]`, 'y');
const ENDING = /^(?: p\.(\d{1,6}))?\]/;

/** Finds each `[doc p.N]` and `[doc]`. Other bracketed text, such as "[sic]", is not a citation. */
export function parseCitations(text: string, knownDocs: readonly string[] = []): Citation[] {
  const citations: Citation[] = [];
  for (let start = text.indexOf('['); start >= 0; ) {
    const citation = knownCitationAt(text, start, knownDocs) ?? anyCitationAt(text, start);
    if (citation) citations.push(citation);
    start = text.indexOf('[', citation?.end ?? start + 1);
  }
  return citations;
}

function knownCitationAt(text: string, start: number, knownDocs: readonly string[]): Citation | null {
  for (const doc of knownDocs) {
    const after = start + 1 + doc.length;
    const ending = text.startsWith(doc, start + 1) ? ENDING.exec(text.slice(after, after + 10)) : null;
    if (ending) return { doc, page: ending[1] ? Number(ending[1]) : null, start, end: after + ending[0].length };
  }
  return null;
}

function anyCitationAt(text: string, start: number): Citation | null {
  ANY_CITATION.lastIndex = start;
  const [whole, doc, page] = ANY_CITATION.exec(text) ?? [];
  if (!whole || !doc || (!page && !EXTENSION.test(doc))) return null;
  return { doc, page: page ? Number(page) : null, start, end: start + whole.length };
}

function docsShown(steps: readonly Step[]): string[] {
  return [...new Set(steps.flatMap((step) => step.passages.map((passage) => passage.doc)))];
}

const BRACKETED = new RegExp(
  [
    `\\[\\[(${NAME})\\]\\]`,
    `\\(\\[(${NAME})\\]\\)`,
    `\\[(${NAME})\\](?:,? ?\\(?(p(?:age|g|p)?s?\\.? ?\\d{1,6})(?:\\)|\\b))?`,
    '【([^【】\\n]{1,300})】',
    '\\(((?:[^()\\n]|\\([^()\\n]{0,80}\\)){1,300})\\)',
  ].join('|'),
  'g',
);
const PAGE_WORD = '(?:pages?|pgs?|pp?)\\.?[:=]? ?';
const PAGES = `\\d{1,6}(?: ?(?:[-–—‑,&]|and|to|, and) ?(?:${PAGE_WORD})?\\d{1,6}){0,9}`;
const PLACE = new RegExp(`^(?:(.*?)[\\s,:#†]{1,3})?${PAGE_WORD}(${PAGES})\\.?$`, 'i');
const BETWEEN_PLACES = new RegExp(`;|(?<=${PAGE_WORD}\\d{1,6})(?:,| and) (?=.*\\p{L}.*[ ,]${PAGE_WORD}\\d)`, 'iu');
const LABEL = /^(?:(?:sources?|see(?: also)?|ref|doc|document|file) ?: ?|see )/i;
const LONGEST_RANGE = 10;
const LONGEST_LIST_MARK = 3;

/**
 * Rewrites the loose citations that small models write as `[doc p.N]`. It never changes a page, and completes a
 * name only when just one document shown in these steps fits it.
 */
export function tidyCitations(draft: string, steps: readonly Step[]): string {
  const docs = docsShown(steps);
  let tidy = '';
  let at = 0;
  for (const exact of parseCitations(draft, docs)) {
    // These are set aside because a name may itself look loose, as "Rules (part 2, page 1).pdf" does.
    if (exact.page === null || !docs.includes(exact.doc) || /[[(]/.test(draft.charAt(exact.start - 1))) continue;
    tidy += tidyLoose(draft.slice(at, exact.start), docs) + draft.slice(exact.start, exact.end);
    at = exact.end;
  }
  return tidy + tidyLoose(draft.slice(at), docs);
}

function tidyLoose(text: string, docs: readonly string[]): string {
  return text.replace(BRACKETED, (whole, doubled, wrapped, square, pageAfter, lenticular, round) => {
    const inside: string = doubled ?? wrapped ?? lenticular ?? round ?? [square, pageAfter ?? []].flat().join(' ');
    // "(a)" is a list's letter, even beside a file called a.pdf.
    const places = inside.length > LONGEST_LIST_MARK ? placesIn(inside, docs) : null;
    // Round brackets hold prose too, so only a name that was shown makes them a citation.
    const isCitation = places?.every(({ doc, page }) => docs.includes(doc) || (page !== null && !round && !pageAfter));
    if (places && isCitation) return places.map(citationOf).join(' ');
    return round ? `(${tidyLoose(round, docs)})` : whole;
  });
}

function placesIn(inside: string, docs: readonly string[]): Place[] | null {
  const whole = placesOf(inside, docs, undefined);
  if (whole?.every(({ doc }) => docs.includes(doc))) return whole;
  const places: Place[] = [];
  for (const part of inside.split(BETWEEN_PLACES)) {
    const more = placesOf(part, docs, places.at(-1)?.doc);
    if (!more) return null;
    places.push(...more);
  }
  return places;
}

function placesOf(part: string, docs: readonly string[], previousDoc: string | undefined): Place[] | null {
  const text = part.replace(/\s/g, ' ').trim().replace(LABEL, '');
  const [, name, pages] = PLACE.exec(text) ?? [];
  if (pages === undefined) return [{ doc: fullName(text, docs), page: null }];
  const doc = name ? fullName(name, docs) : previousDoc;
  const numbers = pagesIn(pages);
  return doc && numbers ? numbers.map((page) => ({ doc, page })) : null;
}

function pagesIn(list: string): number[] | null {
  const pages: number[] = [];
  for (const item of list.split(/,|&|and/i)) {
    const [first, last = first] = (item.match(/\d+/g) ?? []).map(Number);
    if (first === undefined || last === undefined) continue;
    if (last < first || last - first >= LONGEST_RANGE) return null;
    for (let page = first; page <= last; page++) pages.push(page);
  }
  return pages;
}

function fullName(written: string, docs: readonly string[]): string {
  const name = written.replace(/^[\s"'`*]{0,3}|[\s"'`*,]{0,3}$/g, '');
  if (docs.includes(name)) return name;
  const fits = docs.filter((doc) => {
    const file = doc.slice(doc.lastIndexOf('/') + 1);
    return [doc, file].some((form) => [loose(form), loose(form.replace(EXTENSION, ''))].includes(loose(name)));
  });
  return fits.length === 1 && fits[0] ? fits[0] : name;
}

function loose(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\\\p{Pd}]+/gu, ' ');
}
