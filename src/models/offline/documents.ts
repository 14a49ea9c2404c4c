import { type Listing, readListings, readPassages } from '../markup.js';
import { literal } from './quote.js';
import { code, couldNot, paragraphs, type Query, type Result, type Script, use } from './script.js';
import { best, overlap, terms } from './words.js';

const MAX_LISTED = 30;
const MAX_PAGES_SUMMARISED = 4;

const ASKS_FOR_SUMMARY = /\b(?:summar(?:y|i[sz]e)|sum up|recap|gist|overview|key points|main points|tl;?dr)\b/i;
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth', 'tenth'];
const CARDINALS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const PAGE_NUMBERS = String.raw`(?:pages? |pg\.? ?|pp?\. ?)(\d+|${CARDINALS.join('|')})(?: ?(?:-|–|to) ?(\d+)| and (\d+))?`;
const NTH_PAGE = String.raw`(${ORDINALS.join('|')}|\d+(?=st|nd|rd|th))(?:st|nd|rd|th)? page`;
const PAGE = new RegExp(String.raw`\b(?:${PAGE_NUMBERS}|${NTH_PAGE})\b`, 'i');
/** After any other word, it could be only the end of a name that has spaces. */
const FILE_NAME = /(?<=^|\b(?:of|in|from|summari[sz]e) )[\p{L}\d_./-]+\.(?:pdf|docx|md|html?|txt)\b/iu;

const LIBRARY = '(?:documents?|docs|files|policies|tables|sources|library|pdfs)';
const LIST_REQUESTS = [
  `(?:list|show)(?: me| all| of| the| your| our| available)* ${LIBRARY}`,
  `(?:what|which) ${LIBRARY} (?:do (?:you|we) have|can you (?:see|search|read|access))`,
  `(?:what|which) ${LIBRARY} are (?:there|available|indexed|in (?:the|your) library)`,
  "what(?:['’]s| is) in (?:the|your) library",
];
const ASKS_FOR_LIST = new RegExp(
  String.raw`^(?:please |can you |could you )*(?:${LIST_REQUESTS.join('|')})\b(.*)`,
  'i',
);
const FILLER = new Set(
  terms('document doc file pdf read open short brief quick quickly briefly available library access'),
);

export function* listing({ text }: Query): Script<string | null> {
  const rest = ASKS_FOR_LIST.exec(text)?.[1];
  if (rest === undefined) return null;
  const result = yield* use('list_documents', /\btables\b/i.test(text) ? { filter: 'table' } : {});
  if (result.isError) return couldNot('list the documents', result);
  const subject = terms(rest).filter((term) => !FILLER.has(term));
  const all = readListings(result.text);
  const found = subject.length > 0 ? bestNamed(all, subject) : all;
  if (found.length === 0) return subject.length > 0 ? null : 'I found nothing like that in the library.';
  const more = found.length > MAX_LISTED && 'There are more. Name a subject to narrow the list.';
  return paragraphs('I can search these:', listOf(found), more);
}

/** A summary of named pages, or of the start of a named document. */
export function* pageRequest({ text }: Query): Script<string | null> {
  const pages = pagesIn(text);
  const subject = terms(text.replace(PAGE, ' ').replace(ASKS_FOR_SUMMARY, ' ')).filter((term) => !FILLER.has(term));
  if (pages === null && !ASKS_FOR_SUMMARY.test(text)) return null;
  const file = FILE_NAME.exec(text)?.[0];
  if (file !== undefined && pages !== null) return yield* summarise(file, pages);

  const library = yield* use('list_documents', file === undefined ? {} : { filter: file });
  const documents = readListings(library.text).filter((listed) => listed.pages !== undefined);
  const named = subject.length > 0 ? bestNamed(documents, subject) : documents;
  const [only] = named;
  // With no page, words beyond a document's name ask about a topic in it, and a search serves better.
  if (pages === null && (only === undefined || overlap(subject, nameOf(only)) < new Set(subject).size)) return null;
  if (only === undefined && !ASKS_FOR_SUMMARY.test(text)) return null;
  if (only === undefined) return 'I could not tell which document you mean. Ask me to list the documents.';
  if (named.length > 1) return paragraphs('Which document do you mean?', listOf(named));
  return yield* summarise(only.doc, pages ?? range(1, only.pages ?? 1));
}

function* summarise(doc: string, pages: number[]): Script {
  const results = yield pages
    .slice(0, MAX_PAGES_SUMMARISED)
    .map((page) => ({ tool: 'summarise_section', args: { doc, page } }));
  const more = pages.length > MAX_PAGES_SUMMARISED && 'That is only the start. Name a page to see more.';
  return paragraphs(...results.map(summaryOf), more);
}

function summaryOf(result: Result): string {
  const [page] = readPassages(result.text);
  if (page === undefined) return couldNot('summarise that page', result);
  const points = page.text.split('\n').map((point) => `- ${literal(point)}`);
  const warning = page.status && `**Take care:** that document is marked ${literal(page.status)}.`;
  return paragraphs(`Main points of ${page.cite}:\n${points.join('\n')}`, warning);
}

function pagesIn(text: string): number[] | null {
  const [, first, last, other, ordinal] = PAGE.exec(text) ?? [];
  const word = (first ?? ordinal)?.toLowerCase();
  if (word === undefined) return null;
  const page = Math.max(CARDINALS.indexOf(word), ORDINALS.indexOf(word)) + 1 || Number(word);
  return other === undefined ? range(page, Number(last ?? page)) : [page, Number(other)];
}

/** One page more than is summarised is enough to show that there are more. */
function range(first: number, last: number): number[] {
  const length = Math.min(Math.max(last - first, 0), MAX_PAGES_SUMMARISED) + 1;
  return Array.from({ length }, (_, index) => first + index);
}

function bestNamed(documents: readonly Listing[], subject: readonly string[]): Listing[] {
  return best(documents, (listed) => overlap(subject, nameOf(listed)));
}

function nameOf({ doc, title }: Listing): string {
  return `${doc} ${title}`;
}

function listOf(documents: readonly Listing[]): string {
  return documents.slice(0, MAX_LISTED).map(listItem).join('\n');
}

function listItem({ doc, title, status, table }: Listing): string {
  const notes = [table && 'a table', status && literal(status)].filter(Boolean).map((note) => `, ${note}`);
  return `- **${literal(title)}** (${code(doc)}${notes.join('')})`;
}
