import { type DocumentRef, statusNote } from '../../domain/documents.js';
import { type Concern, firmConcern } from '../../domain/findings.js';
import { plain } from '../../policy/phrase.js';
import { leansOnThread } from './thread.js';

const RULES = String.raw`(?:version|edition|policy|policies|direction|circular|guideline|guidance|rule|rulebook|regulation|framework|manual|handbook|notification)s?\b`;
const DOCUMENT = String.raw`(?:${RULES}|(?:document|code|procedure|standard|amendment|paper|text)s?\b)`;
/** Up to four words of a document's name. A preposition or a verb ends it, so "old accounts under the policy" is none. */
const NAME = String.raw`(?: (?!(?:under|in|per|by|for|from|to|of|the|an?|is|are|was|were|does|do|new|current|latest)\b)[\p{L}\d'-]+){0,4}?`;
/** "Not the old policy" asks for the other one. */
const WANTED = String.raw`(?<!\b(?:not|instead of|rather than|ignore|ignoring|except)(?: use| from| in)?(?: the| any)? )\b`;

const ASKS_FOR_DRAFT = [
  `(?:the|this|that|its|our) (?:draft|proposed)${NAME} ${DOCUMENT}`,
  String.raw`(?:in|under|per|of|to|does|summari[sz]e) (?:the|this|that) draft\b(?! (?:amount|charge|fee|number))`,
  String.raw`(?:consultation paper|exposure draft)\b`,
];
const ASKS_FOR_TODAY = /\b(?:now|today|current\w*|latest|new|newer|still|in force|these days)\b/;

/**
 * A concern for each of the firm's cited documents that is not in force, unless the asker asks for that version.
 * `questions` are the asker's own in this thread, the current one last.
 */
export function checkDocumentStatus(questions: readonly string[], cited: readonly DocumentRef[]): Concern[] {
  const all = questions.map((question) => plain(question).replace(/\s+/g, ' '));
  // "And for cheques?" is still about the version that was asked for. A question that stands alone is not.
  const start = all.findLastIndex((question) => !leansOnThread(question) || ASKS_FOR_TODAY.test(question));
  const asked = all.slice(Math.max(0, start));
  const documents = new Map(cited.map((document) => [document.doc, document]));
  return [...documents.values()]
    .filter(
      (document) =>
        !document.attached && statusNote(document) && !asked.some((question) => asksFor(question, document)),
    )
    .map(({ doc, status, supersededBy }) => {
      const state =
        status === 'draft' ? 'is only a draft' : `is superseded${supersededBy ? ` by ${supersededBy}` : ''}`;
      return firmConcern(
        'document',
        `The answer rests on ${doc}, which ${state}. The question did not ask for that version.`,
      );
    });
}

function asksFor(question: string, document: DocumentRef): boolean {
  const byStatus = document.status === 'draft' ? ASKS_FOR_DRAFT : byAge(document);
  const ways = [...byStatus, byFileName(document), ...byYear(document)];
  return ways.some((way) => new RegExp(WANTED + way, 'u').test(question));
}

/** "The old travel policy" asks for one. "Original documents" and "the old age pension rules" do not. */
function byAge({ doc, title }: DocumentRef): string[] {
  const own: string[] = plain(`${doc.replace(/\.\w+$/, '')} ${title}`).match(/\p{L}{3,}/gu) ?? [];
  const ages = ['old', 'older', 'earlier', 'previous'].filter((age) => !plain(title).startsWith(`${age} `));
  const named = String.raw`(?:${NAME} (?:${own.map((word) => word.slice(0, 5)).join('|')})\p{L}*${NAME})?`;
  return [
    `(?:superseded|repealed|withdrawn)${NAME} ${DOCUMENT}`,
    `(?:${ages.join('|')})${named} ${RULES}`,
    String.raw`(?:original|prior|former)${named} (?:version|edition|circular|direction)s?\b`,
  ];
}

/** "travel" is an ordinary word, so only a name such as "travel_2019" may go without its extension. */
function byFileName({ doc }: DocumentRef): string {
  const file = plain(doc.slice(doc.lastIndexOf('/') + 1));
  const stem = file.replace(/\.\w+$/, '');
  const name = /[\d_]/.test(stem) ? stem : file;
  return String.raw`(?<![\w-])${name.replace(/[^\p{L}\d ]/gu, '.')}(?![\w-])`;
}

/** A year tells a superseded document from its successor. It does not say that the asker knows a draft for one. */
function byYear({ doc, title, date, status, supersededBy }: DocumentRef): string[] {
  if (status !== 'superseded') return [];
  const years = `${doc} ${title} ${date}`.match(/(?<!\d)(?:19|20)\d\d(?!\d)/g) ?? [];
  return years
    .filter((year) => !supersededBy?.includes(year))
    .flatMap((year) => [`${year}${NAME} ${DOCUMENT}`, String.raw`${DOCUMENT}(?:,| of| from| dated)? \(?${year}\b`]);
}
