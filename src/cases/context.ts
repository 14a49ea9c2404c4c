import type { ContextText } from '../checks/screen/context.js';
import {
  ATTACHMENT_LIMITS,
  type Attachment,
  type CaseContext,
  type RemoteFile,
  shorten,
  type ThreadMessage,
} from '../domain/attachments.js';
import { listPages } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import { sha256 } from '../domain/hash.js';
import { type AttachedFile, attachFiles } from '../library/attached-shelf.js';
import { queryOffThread, readOffThread } from '../library/read/off-thread.js';
import type { Shelf } from '../library/shelf.js';
import { type Case, messageTs, repliesOf } from './case.js';
import { keepFile, loadFile } from './files.js';
import type { CaseStore } from './store.js';
import { earlierInThread, isTakenBack, quotedBy } from './thread.js';

/** How much of a thread the model is given: its opening message, and then the latest. */
export const THREAD_LIMITS = { messages: 30, characters: 12_000, ofOne: 3000 };

const SCREENED = { sheets: 5, rows: 50 };

export interface PostedMessage extends ThreadMessage {
  files: Attachment[];
}

/** Where a question's files and thread come from: Slack, or a terminal's disk. */
export interface ContextSource {
  /** A file that cannot be had throws a PlainError with the reason. */
  download(file: RemoteFile, options: { signal: AbortSignal }): Promise<{ name: string; bytes: Uint8Array }>;
  /** What was said before the question, oldest first, apart from messages to or from the bot. */
  readThread?(c: Case): Promise<{ messages: PostedMessage[]; complete: boolean }>;
}

/** All that a run is given besides the questions. Close it when the run is over. */
export interface Gathered {
  context: CaseContext;
  /** The firm's shelf, with the files laid over it. */
  shelf: Shelf;
  /** The same messages and files, as the screen reads them. */
  texts: ContextText[];
  close(): void;
}

interface Gathering {
  cases: CaseStore;
  source: ContextSource;
  c: Case;
  /** The thread's earlier cases, oldest first. */
  earlier: Case[];
  signal: AbortSignal;
}

/** A file of the thread, and the case that is to keep it. */
interface Wanted {
  file: Attachment;
  keptBy: string;
}

type Opened = AttachedFile & { id: string; sha256: string; keptBy: string; forwarded: boolean };

/** Reads a running case's thread and files, and records what the model will be given and what was left unread. */
export async function gatherContext(
  { cases, source, shelf }: { cases: CaseStore; source: ContextSource; shelf: Shelf },
  c: Case,
  signal: AbortSignal,
): Promise<Gathered> {
  const gathering = { cases, source, c, earlier: earlierInThread(cases, c), signal };
  const thread = await readMessages(gathering);
  const { opened, unread } = await openFiles(gathering, listFiles(gathering, thread.messages));
  const attached = opened.length > 0 ? await attachFiles(shelf, opened) : null;
  const close = (): void => attached?.close();
  const named = opened.map((file, index) => ({ ...file, doc: attached?.attachments[index]?.doc ?? file.name }));
  const context = {
    files: named.map(({ id, doc, sha256, keptBy, reading }) => {
      return { id, doc, sha256, keptBy, pages: reading.kind === 'table' ? null : reading.pages.length };
    }),
    messages: thread.messages.map(({ files: _, ...message }) => message).filter(({ text }) => text !== ''),
    unread: [...unread, ...thread.unread],
  };
  try {
    const texts = [
      ...context.messages.map(({ author, text }) => {
        return { kind: 'message' as const, name: `a message from ${author}`, pages: [text] };
      }),
      ...(await Promise.all(named.map(screenedText))),
    ];
    signal.throwIfAborted();
    if (c.context || Object.values(context).some((list) => list.length > 0)) {
      const quotes = quotedBy(cases, c);
      cases.record(c.id, { type: 'case.context_added', data: { ...context, quotes } });
    }
    return { context, shelf: attached ?? shelf, texts, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** A table's pages list only its words, and a run of amounts can be the whole matter, so its first rows are added. */
async function screenedText({
  doc,
  sha256,
  bytes,
  reading,
  forwarded,
}: Opened & { doc: string }): Promise<ContextText> {
  const { sheets, pages } = reading;
  const rows = sheets.slice(0, SCREENED.sheets).map(({ name }) => {
    const query = { operation: 'list', n: SCREENED.rows, ...(sheets.length > 1 && { sheet: name }) } as const;
    return queryOffThread({ doc, sha256, sheets }, async () => bytes, query).catch((error: unknown) => {
      // The model cannot list them either.
      if (error instanceof PlainError) return '';
      throw error;
    });
  });
  const texts = [...(await Promise.all(rows)), ...pages.map(({ text }) => text)];
  return { kind: forwarded ? 'forwarded' : 'file', name: `the attachment ${doc}`, pages: texts };
}

async function readMessages({ cases, source, c }: Gathering): Promise<{ messages: PostedMessage[]; unread: string[] }> {
  if (!source.readThread || c.direct || c.thread === messageTs(c)) return { messages: [], unread: [] };
  const { messages, complete } = await source.readThread(c);
  // Questions reach the model through the history alone, which leaves out what is held, private or taken back.
  const spokenFor = new Set(cases.inThread(c.channel, c.thread).flatMap(messagesOf));
  const { kept, cut } = withinLimits(
    messages.filter(({ ts }) => !spokenFor.has(ts)),
    c.thread,
  );
  const { messages: most, characters } = THREAD_LIMITS;
  const limit = `at most ${most} messages and ${characters.toLocaleString('en')} characters`;
  const unread = [
    ...(complete ? [] : ['Slack did not give me all of this thread’s messages, so I may have missed something.']),
    ...(cut ? [`I read only part of this thread: its opening message and the latest ones, ${limit}.`] : []),
  ];
  return { messages: kept, unread };
}

/** The asker's messages that belong to a case: its question, and any replies to compliance. */
function messagesOf(c: Case): string[] {
  return [messageTs(c), ...repliesOf(c).flatMap(({ ts }) => ts ?? [])];
}

export function withinLimits(all: readonly PostedMessage[], opening: string): { kept: PostedMessage[]; cut: boolean } {
  const first = all.filter(({ ts }) => ts === opening);
  const kept: PostedMessage[] = [];
  let room = THREAD_LIMITS.characters;
  for (const message of [...first, ...all.filter(({ ts }) => ts !== opening).reverse()]) {
    const text = shorten(message.text, THREAD_LIMITS.ofOne);
    room -= text.length;
    if (room < 0 || kept.length === THREAD_LIMITS.messages) break;
    kept.push({ ...message, text });
  }
  const cut = kept.length < all.length || all.some(({ text }) => text.length > THREAD_LIMITS.ofOne);
  return { kept: kept.sort((a, b) => Number(a.ts) - Number(b.ts)), cut };
}

/** The question's own files, and then the thread's, the latest first. */
function listFiles({ c, earlier }: Gathering, messages: readonly PostedMessage[]): Wanted[] {
  const standing = earlier.filter((other) => !isTakenBack(other));
  const filesOf = (owner: Case) => owner.files.map((file) => ({ file, keptBy: owner.id, ts: messageTs(owner) }));
  // A colleague's file is kept by the first case to read it.
  const firstReader = ({ id }: Attachment): Case =>
    standing.find((other) => other.context?.files.some((kept) => kept.id === id && kept.keptBy === other.id)) ?? c;
  const posted = [
    ...standing.flatMap(filesOf),
    ...messages.flatMap(({ ts, files }) => files.map((file) => ({ file, keptBy: firstReader(file).id, ts }))),
  ];
  const wanted = [...filesOf(c), ...posted.sort((a, b) => Number(b.ts) - Number(a.ts))];
  return wanted.filter(({ file }, index) => wanted.findIndex((other) => other.file.id === file.id) === index);
}

/** One at a time, so that one question's scans do not take every reader. */
async function openFiles(gathering: Gathering, wanted: Wanted[]): Promise<{ opened: Opened[]; unread: string[] }> {
  const { c, signal } = gathering;
  const opened: Opened[] = [];
  // A question that waited through an upgrade has only its files' names.
  const unread = c.files.length > 0 ? [] : c.attachments.map((name) => notRead(name, 'Please attach it again.'));
  for (const each of wanted.slice(0, ATTACHMENT_LIMITS.files)) {
    try {
      const file = await openFile(gathering, each);
      opened.push(file);
      unread.push(...describeGaps(file));
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof PlainError)) throw error;
      unread.push(notRead(each.file.name, error.message));
    }
  }
  const beyond = wanted.slice(ATTACHMENT_LIMITS.files).map(({ file }) => file.name);
  const limit = `I read at most ${ATTACHMENT_LIMITS.files} files for a question.`;
  return { opened, unread: beyond.length > 0 ? [...unread, notRead(beyond.join(', '), limit)] : unread };
}

function notRead(name: string, reason: string): string {
  return `I have not read ${name}. ${reason}`;
}

async function openFile({ cases, source, c, earlier, signal }: Gathering, { file, keptBy }: Wanted): Promise<Opened> {
  const { home } = cases.ledger;
  const about = { id: file.id, forwarded: 'forwarded' in file && file.forwarded };
  const known = [c, ...earlier]
    .flatMap(({ context }) => context?.files ?? [])
    .find((kept) => kept.id === file.id && kept.keptBy === keptBy);
  const isDeleted = 'state' in file && file.state === 'deleted';
  if (known && !isDeleted)
    return { ...about, sha256: known.sha256, keptBy: known.keptBy, ...(await loadFile(home, known)) };

  const { name, bytes } =
    'text' in file ? { name: file.name, bytes: Buffer.from(file.text) } : await source.download(file, { signal });
  const reading = await readOffThread(name, bytes, { maxPages: ATTACHMENT_LIMITS.pages, signal });
  if (reading.pages.every(({ text }) => text.trim() === '')) throw new PlainError('It has no text that I could read.');
  if (cases.ledger.isErased(keptBy)) throw new PlainError('It has been erased.');
  const opened = { ...about, sha256: sha256(bytes), keptBy, name, bytes, reading };
  await keepFile(home, opened, { name, bytes, reading });
  return opened;
}

/** What a file holds that its reader could not put into words. */
function describeGaps({ name, reading }: AttachedFile): string[] {
  const gaps = new Map<string, number[]>();
  for (const [index, { unread = [] }] of reading.pages.entries()) {
    for (const gap of unread) gaps.set(gap, [...(gaps.get(gap) ?? []), index + 1]);
  }
  const listed = [...gaps].map(([gap, pages]) => (reading.kind === 'table' ? gap : `${gap} (${listPages(pages)})`));
  return listed.length > 0 ? [`In ${name} I have not read: ${listed.join('; ')}.`] : [];
}
