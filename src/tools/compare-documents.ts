import { diffArrays } from 'diff';
import { z } from 'zod';
import type { DocumentInfo, Passage } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import { plural } from '../domain/plural.js';
import type { Shelf } from '../library/shelf.js';
import { termsOf } from '../library/text/terms.js';
import { showBriefly, showData, showListing } from '../models/markup.js';
import { listingOf } from './list-documents.js';
import { type Change, findChanges } from './reading/changes.js';
import { type Clause, splitClauses } from './reading/clauses.js';
import { docName, excerptOf, unreadPagesNote } from './reading/excerpts.js';
import { defineTool } from './tool.js';

const MAX_PAGES = 1000;
/** Characters of the documents' text in one result. */
const PART_SIZE = 16_000;
/** Past this many words struck or inserted, the clause is simply reworded. */
const MAX_EDITED_WORDS = 24;

const NUMBER =
  '(?:\\d[\\d,.]*|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty|sixty|ninety)';
const TERM = new RegExp(
  `(?:\\p{Sc}|\`|\\brs\\.?) ?\\d[\\d,.]*|\\b${NUMBER}\\)? ?(?:%|per ?cent|(?:working |business |calendar )?(?:day|week|month|year|hour)|lakh|crore|million|billion)|\\b(?:immediately|monthly|quarterly|annually)`,
  'giu',
);
const DUTY = /\b(?:shall|must|should|required|may not)\b/i;

export const compareDocumentsTool = defineTool({
  name: 'compare_documents',
  description:
    'Show what changed between two documents, clause by clause, with both pages to cite. ' +
    'Give one name twice to compare a document with its previous version.',
  schema: z.object({
    before: docName,
    after: docName,
    about: z.string().optional().describe('A word or two, to see only the changes that have them'),
    part: z.int().min(1).optional().describe('Omit, unless a result asks for it'),
  }),
  async run({ about = '', part = 1, ...names }, { shelf }) {
    const [before, after] = resolve(shelf, names.before, names.after);
    const [oldPages, newPages] = [shelf.pages(before.doc), shelf.pages(after.doc)];
    const { changes, unchanged } = await findChanges(splitClauses(oldPages), splitClauses(newPages));
    const counts = (['changed', 'added', 'removed', 'moved'] as const).map(
      (kind) => `${changes.filter((change) => change.kind === kind).length} ${kind}`,
    );
    const head = [
      `Before: ${showListing(listingOf(before))}${unreadPagesNote(oldPages)}`,
      `After: ${showListing(listingOf(after))}${unreadPagesNote(newPages)}`,
      `Clauses: ${counts.join(', ')}, ${unchanged} the same but for numbering and layout.`,
      ...(changes.length > unchanged
        ? [
            'Much was rewritten, so clauses are paired by their wording alone, and "added" and "removed" mean only that no like wording was found. Check with find_in_document before saying that a rule is new or gone.',
          ]
        : []),
    ];
    const wanted = changes.filter(mentions(about));
    const parts = intoParts(wanted);
    const shown = parts[part - 1] ?? [];
    if (part > Math.max(1, parts.length))
      throw new PlainError(`There ${parts.length > 1 ? `are only ${parts.length} parts` : 'is only one part'}.`);
    const foot = [
      about && `${plural(wanted.length, 'difference')} had those words.`,
      parts.length > 1 &&
        `This is part ${part} of ${parts.length}, with ${shown.length} of ${wanted.length} differences. Amounts and time limits come first. Give "part" for more, or "about" for one subject.`,
    ];
    return {
      text: [...head, ...shown.map(describe), ...foot].filter(Boolean).join('\n'),
      passages: shown.flatMap(({ before: was, after: now }) => [...passagesOf(was), ...passagesOf(now)]),
      coverage: {
        differences: changes.length,
        shown: shown.map((change) => changes.indexOf(change)),
        of: [before.doc, after.doc],
      },
    };
  },
});

function resolve(shelf: Shelf, ...names: [string, string]): [DocumentInfo, DocumentInfo] {
  const [before, after] = [shelf.document(names[0]), shelf.document(names[1])];
  for (const { doc, kind, pages } of [before, after]) {
    if (kind === 'table') throw new PlainError(`${doc} is a table. Use analyse_table on each of the two.`);
    if (pages > MAX_PAGES)
      throw new PlainError(`${doc} has ${pages} pages, and the limit for comparing is ${MAX_PAGES}.`);
  }
  if (before.doc !== after.doc) return [before, after];
  const previous = shelf.earlierVersions(after.doc).at(-1);
  if (!previous) throw new PlainError(`${after.doc} has no earlier version. Name two documents.`);
  return [previous, after];
}

function mentions(about: string): (change: Change) => boolean {
  const wanted = termsOf(about);
  return ({ before, after }) => {
    const terms = new Set(termsOf([before?.heading, before?.wording, after?.heading, after?.wording].join(' ')));
    return wanted.every((term) => terms.has(term));
  };
}

/** In the document's order if one part holds them all, and otherwise the weightiest first. */
function intoParts(changes: readonly Change[]): Change[][] {
  const sizeOf = ({ before, after }: Change): number =>
    200 + (before?.wording.length ?? 0) + (after?.wording.length ?? 0);
  const fits = changes.reduce((sum, change) => sum + sizeOf(change), 0) <= PART_SIZE;
  const weights = new Map(changes.map((change) => [change, fits ? 0 : weightOf(change)]));
  const parts: Change[][] = [];
  let room = 0;
  for (const change of changes.toSorted((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0))) {
    if (sizeOf(change) > room) {
      parts.push([]);
      room = PART_SIZE;
    }
    parts.at(-1)?.push(change);
    room -= sizeOf(change);
  }
  return parts;
}

function weightOf({ kind, before, after }: Change): number {
  const [was = '', now = ''] = [before?.wording, after?.wording];
  const [oldTerms, newTerms] = [was, now].map((text) => String([...new Set(text.toLowerCase().match(TERM))].sort()));
  if (kind === 'moved') return 0;
  if (oldTerms !== newTerms) return { changed: 7, added: 6, removed: 5 }[kind];
  if (DUTY.test(`${was} ${now}`)) return { added: 4, changed: 3, removed: 2 }[kind];
  return 1;
}

function describe(change: Change): string {
  const labels = {
    changed: 'Changed, before and after',
    moved: 'Moved, in the same words',
    added: 'Added',
    removed: 'Removed',
  };
  const edits = change.kind === 'changed' ? describeEdits(change.before.wording, change.after.wording) : '';
  const passages = [...passagesOf(change.before), ...passagesOf(change.after)];
  return [`${labels[change.kind]}:`, ...passages.map(showBriefly), ...(edits ? [showData(edits)] : [])].join('\n');
}

/** Points out a small edit, which is easy to miss in a long clause. */
function describeEdits(was: string, now: string): string {
  const runs = diffArrays(was.split(' '), now.split(' '), { maxEditLength: MAX_EDITED_WORDS }) ?? [];
  return runs
    .filter(({ added, removed }) => added || removed)
    .map(({ added, value }) => `${added ? 'inserted' : 'struck'}: ${value.join(' ')}`)
    .join('\n');
}

function passagesOf(clause: Clause | undefined): Passage[] {
  return clause?.parts.map(({ page, start, end }) => excerptOf(page, start, end)) ?? [];
}
