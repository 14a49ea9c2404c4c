import { type Listing, readListings, readPassages } from '../markup.js';
import { clip, SENTENCE_BREAK, splitExcerpts } from './excerpts.js';
import { code, couldNot, literal, paragraphs, type Script, statusWarning, use, wordsBeyond } from './script.js';
import { stems } from './search.js';

const MAX_LISTED = 30;
const MAX_PAGES = 4;
const MAX_POINTS = 6;

const SUMMARY = /\b(?:summar(?:y|i[sz]e)|sum up|recap|gist|overview|(?:key|main) points|tl;?dr)\b/i;
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const CARDINALS = 'one two three four five six seven eight nine ten'.split(' ');
const PAGE = new RegExp(
  String.raw`\b(?:(?:pages? ?|pg\.? ?|pp?\.? ?)(\d+|${CARDINALS.join('|')})(?: ?(-|–|to|and) ?(\d+))?|(${ORDINALS.join('|')}) page)\b`,
  'i',
);
const AROUND_A_NAME =
  'of in on from for this it document doc file attached attachment read open does say one short brief quick';
const LIBRARY = /\b(?:documents|docs|files|policies|tables|sources|library)\b/i;
const AROUND_A_LIST = 'list all of your which can do we have see search read access there available indexed in';
const PARAGRAPH_NUMBER = /^\(?(?:\d+(?:\.\d+)*[.)]?|[a-z]+[.)]) (?=\p{Lu})/u;
const SETS_A_RULE = /\d|\b(?:must|shall|never|only)\b/;

export interface Summary {
  /** The words that should name a document. */
  name: string[];
  /** Null for the whole document. */
  pages: number[] | null;
}

export function asksForList(question: string): boolean {
  return LIBRARY.test(question) && wordsBeyond(AROUND_A_LIST, question.replace(LIBRARY, ' ')).length === 0;
}

export function* listDocuments(question: string): Script {
  const result = yield* use('list_documents', /\btables\b/i.test(question) ? { filter: 'table' } : {});
  if (result.isError) return couldNot('list the documents', result);
  const found = readListings(result.text);
  return found.length > 0 ? paragraphs('I can search these:', showList(found)) : 'I found no such documents.';
}

/** A follow-up that names only a page keeps the earlier document. One may also say which document was meant. */
export function readSummary(question: string, earlier: Summary | null): Summary | null {
  const [words = '', first, link, last, ordinal] = PAGE.exec(question) ?? [];
  const saysWhich = earlier?.name.length === 0;
  if (words === '' && !SUMMARY.test(question) && !saysWhich) return null;
  const named = wordsBeyond(AROUND_A_NAME, question.replace(words, ' ').replace(SUMMARY, ' '));
  const name = named.length > 0 ? named : (earlier?.name ?? []);
  const word = (first ?? ordinal)?.toLowerCase();
  if (word === undefined) return { name, pages: named.length > 0 && !saysWhich ? null : (earlier?.pages ?? null) };
  const page = Math.max(CARDINALS.indexOf(word), ORDINALS.indexOf(word)) + 1 || Number(word);
  return { name, pages: link === 'and' ? [page, Number(last)] : range(page, Number(last ?? page)) };
}

/** Null if the words are not all in a document's name, for then they ask about something in it. */
export function* summarise({ name, pages }: Summary): Script<string | null> {
  const library = yield* use('list_documents', { filter: name.join(' ') });
  const fitting = readListings(library.text).filter(({ doc, title, pages: length }) => {
    const own = stems(`${doc} ${title}`);
    return length !== undefined && stems(name.join(' ')).every((stem) => own.includes(stem));
  });
  const meant = fitting.filter(({ doc, origin }) =>
    name.length > 0 ? `${wordsBeyond(AROUND_A_NAME, doc)}` === `${name}` : origin,
  );
  const [only, ...others] = meant.length > 0 ? meant : fitting;
  const namesFile = /^(?:pdf|docx|txt|md|html)$/.test(name.at(-1) ?? '');
  if (only === undefined)
    return namesFile ? 'I could not find a file of that name. Ask me to list the documents.' : null;
  if (others.length > 0) return paragraphs('Which document do you mean?', showList([only, ...others]));
  const { doc, pages: length = 1 } = only;
  const wanted = pages ?? range(1, length);
  if (wanted.some((page) => page < 1 || page > length)) {
    return `I could not find that page in ${code(doc)}, which has ${length} ${length === 1 ? 'page' : 'pages'}.`;
  }
  const results = yield wanted.slice(0, MAX_PAGES).map((page) => ({ tool: 'summarise_section', args: { doc, page } }));
  const summaries = results.map((result) => {
    const [page] = readPassages(result.text);
    if (page === undefined) return couldNot('summarise that page', result);
    const points = page.text.split('\n').map((point) => `\n- ${literal(point)}`);
    return paragraphs(`Key sentences from ${page.cite}:${points.join('')}`, statusWarning(page));
  });
  return paragraphs(
    ...summaries,
    wanted.length > MAX_PAGES && 'That is only the start. Please name a page to see more.',
  );
}

/** A page's own sentences, one a line, in page order. Those that open a section or set a rule are chosen first. */
export function pickKeySentences(page: string): string {
  const all = splitExcerpts(page).filter(({ text }) => text !== '');
  const numbered = all.filter(({ text }) => PARAGRAPH_NUMBER.test(text));
  const points = (numbered.length > all.length / 2 ? numbered : all).map(({ text, heading }, place, excerpts) => {
    const [sentence = ''] = text.replace(PARAGRAPH_NUMBER, '').split(SENTENCE_BREAK);
    const strength = Number(excerpts[place - 1]?.heading !== heading) + Number(SETS_A_RULE.test(sentence));
    return { sentence, strength };
  });
  const chosen = points.toSorted((a, b) => b.strength - a.strength).slice(0, MAX_POINTS);
  const lines = points.filter((point) => chosen.includes(point)).map(({ sentence }) => sentence);
  return lines.join('\n') || clip(page.replace(/\s+/g, ' ').trim(), 400);
}

/** One page more than is summarised is enough to show that there are more. */
function range(first: number, last: number): number[] {
  const length = Math.min(Math.abs(last - first), MAX_PAGES) + 1;
  return Array.from({ length }, (_, index) => Math.min(first, last) + index);
}

function showList(documents: readonly Listing[]): string {
  const items = documents.slice(0, MAX_LISTED).map(({ doc, title, status, table }) => {
    return `- **${literal(title)}** (${[code(doc), table && 'a table', status && literal(status)].filter(Boolean).join(', ')})`;
  });
  return paragraphs(items.join('\n'), documents.length > MAX_LISTED && 'I have more than I can list here.');
}
