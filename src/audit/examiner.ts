import { basename, extname } from 'node:path/posix';
import type { RecordedEvent } from '../domain/events.js';
import { ERASED } from '../domain/fields.js';
import { replaceText } from '../ledger/free-text.js';
import type { Ledger } from '../ledger/ledger.js';
import { citedIn } from './citations.js';
import { type ExportFilter, FilterError } from './filter.js';

type Events = Pick<Ledger, 'eventsAfter'>;
type CaseTest = (events: readonly RecordedEvent[]) => boolean;

/** Whether a case passes the filter's `about` and `cites`, which look at its events and not only at how it stands. */
export function contentTest(ledger: Events, { about, cites }: ExportFilter): CaseTest {
  const tests = [...(cites ? [citing(ledger, cites)] : []), ...(about ? [mentioning(about)] : [])];
  return (events) => tests.every((test) => test(events));
}

/** A misspelt name would give an empty export, and an examiner would take that for the answer. */
export function requireKnownDocument(ledger: Events, { cites }: ExportFilter): void {
  if (cites === undefined || versionsNamed(ledger, cites).size > 0) return;
  throw new FilterError(
    'cites',
    `The library has never held a document called "${cites}". Give its file name or title.`,
  );
}

function citing(ledger: Events, name: string): CaseTest {
  const versions = versionsNamed(ledger, name);
  return (events) => citedIn(events).some((passage) => versions.has(passage.sha256) || isNamed(passage, name));
}

/** Every version that ever had the name, with those that it replaced or was replaced by under another. */
function versionsNamed(ledger: Events, name: string): Set<string> {
  const events = ledger.eventsAfter(0, ['document.added', 'document.updated']);
  const versions = new Set(
    events.flatMap(({ data: { document } }) => (isNamed(document, name) ? document.sha256 : [])),
  );
  if (isHash(name)) return versions;
  const pairs = events.flatMap(({ data }) =>
    'replaces' in data && data.replaces ? [[data.replaces, data.document.sha256]] : [],
  );
  for (const version of versions) {
    for (const linked of pairs.filter((pair) => pair.includes(version)).flat()) versions.add(linked);
  }
  return versions;
}

function isHash(name: string): boolean {
  return /^[0-9a-f]{12,64}$/.test(name);
}

function isNamed({ doc, title, sha256 }: { doc: string; title: string; sha256: string }, name: string): boolean {
  if (isHash(name) && sha256.startsWith(name)) return true;
  const names = [doc, basename(doc), basename(doc, extname(doc)), title];
  return doc !== ERASED && names.some((known) => folded(known) === folded(name));
}

function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

/** Whole words, in any case and with any punctuation between them; a number matches however its digits are grouped. */
function mentioning(about: string): CaseTest {
  const pieces = folded(about).match(/[\p{L}\p{M}]+|\p{N}/gu) ?? [];
  const pattern = new RegExp(
    `(?<!${kindOf(pieces[0])})${pieces.join('[^\\p{L}\\p{M}\\p{N}]{0,8}')}(?!${kindOf(pieces.at(-1))})`,
    'u',
  );
  return (events) =>
    events.some((event) => {
      let found = false;
      replaceText(event, (text, marks) => {
        if (found || text === ERASED || marks.includes('shared') || marks.includes('hash')) return;
        // Prompts and tool arguments are JSON, in which a line break is written with a letter.
        const words = (typeof text === 'string' ? text : JSON.stringify(text)).replace(/\\+[nrt]/g, ' ');
        found = pattern.test(folded(words)) || (typeof text === 'string' && pattern.test(folded(text)));
      });
      return found;
    });
}

function kindOf(piece = ''): string {
  return /\p{N}/u.test(piece) ? '\\p{N}' : '[\\p{L}\\p{M}]';
}
