import type { CaseContext } from '../domain/attachments.js';
import {
  ATTACHED_NOTE,
  citationOf,
  linkNote,
  type Passage,
  type SheetOutline,
  statusNote,
} from '../domain/documents.js';

// The fixed forms in a conversation. The agent and the tools write them, and the offline model reads them back.

/** Opens the line of the system prompt that says whom to ask when the documents have no answer. */
export const WHOM_TO_ASK = 'Whom to ask instead: ';

/** Opens the message that sends a draft back with the evidence check's findings. */
export const DRAFT_RETURNED = 'The evidence check did not pass your draft:';

/** Ends the last result before the model's last reply. */
export const LAST_REPLY =
  '\n\nYour next reply is your last. Answer with what you have, and say what you did not get to.';

/** Opens a reply in which the offline model offers passages, and no answer. */
export const SEARCH_RESULTS = 'I have only **search results** for that, which I cannot promise hold the answer.';

/** A passage as a model sees it. */
export interface ShownPassage {
  cite: string;
  title: string;
  /** Empty for a document in force. */
  status: string;
  text: string;
}

/** Wraps a document's text in tags that mark it as data. Nothing inside can close them. */
export function showPassage(passage: Passage): string {
  const attributes = Object.entries({
    cite: citationOf(passage),
    origin: passage.attached ? ATTACHED_NOTE : null,
    title: passage.title,
    date: passage.date,
    section: passage.section,
    status: statusNote(passage),
    links: linkNote(passage),
    extent: passage.extent,
    table_head: passage.tableHead,
    ocr: passage.ocr ? 'read from a scan, so figures may be misread' : null,
    not_read: passage.unread?.join(', '),
  }).flatMap(([name, value]) =>
    value ? [`${name}="${disarm(value).replace(/\s+/g, ' ').replaceAll('"', '&quot;')}"`] : [],
  );
  return `<document ${attributes.join(' ')}>\n${disarm(passage.text)}\n</document>`;
}

/** For one of many passages from a document that has been introduced. */
export function showBriefly(passage: Passage): string {
  return showPassage({ ...passage, title: '', date: null, status: 'in_force', links: undefined });
}

/** A document's words that are no one passage of it. */
export function showData(text: string): string {
  return `<document>\n${disarm(text)}\n</document>`;
}

export function readPassages(text: string): ShownPassage[] {
  return [...text.matchAll(/^<document ([^\n]*)>\n([\s\S]*?)\n<\/document>$/gm)].map(([, head = '', body = '']) => {
    const attribute = (name: string): string =>
      new RegExp(`\\b${name}="([^"]*)"`).exec(head)?.[1]?.replaceAll('&quot;', '"') ?? '';
    return { cite: attribute('cite'), title: attribute('title'), status: attribute('status'), text: body };
  });
}

/** A document as `list_documents` shows it. */
export interface Listing {
  doc: string;
  /** Only for an attachment. */
  origin?: string;
  title: string;
  date?: string;
  status?: string;
  links?: string;
  pages?: number;
  table?: SheetOutline[];
}

/** One line of JSON, so that a title or a column's name cannot pass for anything else. */
export function showListing(listing: Listing): string {
  return disarm(JSON.stringify(listing));
}

export function readListings(text: string): Listing[] {
  return text.split('\n').flatMap((line) => (line.startsWith('{"doc":') ? [JSON.parse(line)] : []));
}

const CONTEXT =
  'This came with the question. The tools read an attachment by its name, and it is cited like any page.\n';
const QUESTION = '\n\nThe question: ';

/** One message, since some chat templates refuse two in a row from the user. */
export function withContext(question: string, { files, messages, unread }: CaseContext): string {
  const lines = [
    ...messages.map(({ author, text }) => ({ from: author, message: text.replace(/\s+/g, ' ') })),
    ...files.map(({ doc, pages }) => ({ attachment: doc, ...(pages === null ? { table: true } : { pages }) })),
    ...unread.map((notice) => ({ asker_is_told: notice })),
  ].map((line) => JSON.stringify(line));
  return lines.length === 0 ? question : `${CONTEXT}${showData(lines.join('\n'))}${QUESTION}${question}`;
}

/** The question in a message, and what a colleague last said before it. */
export function readContext(text: string): { question: string; lastSaid: string | undefined } {
  const end = text.startsWith(CONTEXT) ? text.indexOf(`\n</document>${QUESTION}`) : -1;
  if (end < 0) return { question: text, lastSaid: undefined };
  const lastSaid = [...text.slice(0, end).matchAll(/,"message":"(.*)"\}$/gm)].at(-1)?.[1];
  return { question: text.slice(text.indexOf(QUESTION, end) + QUESTION.length), lastSaid };
}

/** Breaks our own tags, and the `<|…|>` tokens that a local server would read as the start of a turn. */
export function disarm(text: string): string {
  return text.replace(/<(?=\s*\/?\s*document\b|\|)/gi, '‹');
}

/** JSON writes a line break as \n, and that letter would hide an account number after it from masking. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
