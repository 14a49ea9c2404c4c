import { citationOf, type Passage, statusNote } from '../../domain/documents.js';
import { PlainError } from '../../domain/errors.js';
import type { Step } from '../../domain/research.js';
import { disarm, oneLine, showPassage } from '../../models/markup.js';
import type { Citation } from '../draft/citations.js';
import type { Claim } from '../draft/claims.js';
import { type Draft, parseDraft } from '../draft/draft.js';
import { type NormalisedText, normalise } from '../draft/normalised.js';
import { visible } from '../draft/spans.js';
import { gatherSources, type Materials, type Source, sourcesOf } from '../evidence/sources.js';

/** A draft past one of these is held unread, since a reader that is shown part of a page can miss its exception. */
export const READER_LIMITS = { claims: 120, pages: 40, characters: 240_000 };

export const CALCULATIONS = 'the calculations';

/** A text that the reader may quote. */
export interface Quotable {
  name: string;
  text: NormalisedText;
}

export interface NumberedClaim {
  number: number;
  claim: Claim;
  /** On one line, with its citations. */
  text: string;
  /** The names of the sources that it cites. */
  cites: string[];
}

/** All that the reader is shown. */
export interface Brief {
  draft: Draft;
  claims: NumberedClaim[];
  quotable: Quotable[];
  message: string;
}

export type ReaderMaterials = Materials & Required<Pick<Materials, 'shelf'>> & { draft: string };

/** Throws a PlainError if a page cannot be opened or a limit is passed. */
export function prepareBrief({ draft: written, shelf, ...materials }: ReaderMaterials): Brief {
  const { steps, questions, today, given = [] } = materials;
  const draft = parseDraft(written, steps);
  const sources = gatherSources(materials, draft);
  const namesOf = (citations: readonly Citation[]): string[] => sourcesOf(citations, sources).map(({ name }) => name);
  const claims = draft.claims
    .filter(({ text }) => /[\p{L}\d]/u.test(text))
    .map((claim, index) => {
      const text = oneLine(draft.text.slice(claim.start, claim.end));
      return { number: index + 1, claim, text, cites: namesOf(claim.own) };
    });
  refuseOver('claims', claims.length);
  // A table's result may be used with no citation, as a calculation's may.
  const used = new Set([...sources.cited, ...[...sources.shown.values()].filter(({ kind }) => kind === 'table')]);
  refuseOver('pages', used.size);
  const pages = [...used].flatMap((source) => wholeText(source, shelf));

  const data = {
    background: [today ? `Today is ${today}.` : [], given].flat().map(oneLine),
    lookups: lookupsIn(steps),
    calculations: steps.flatMap(({ calculation: sum }) => (sum ? `${oneLine(sum.expression)} = ${sum.value}` : [])),
    earlier: questions.slice(0, -1).map(oneLine),
    question: oneLine(questions.at(-1) ?? ''),
    claims: claims.map(({ number, text, cites, claim }) => ({
      claim: number,
      text,
      ...(cites.length > 0 ? { cites } : { near: namesOf(claim.near) }),
    })),
  };
  // Nothing in the JSON may pass for a document, or for the start of a turn on a local server.
  const json = disarm(JSON.stringify(data));
  const message = [...pages.map(showPassage), json].join('\n\n');
  refuseOver('characters', message.length);

  const quotable = [
    ...pages.map((page) => quotableOf(citationOf(page), [page.text, ...aboutDocument(page)])),
    quotableOf(CALCULATIONS, data.calculations),
    quotableOf("a tool's result", data.lookups),
    quotableOf('the question', questions),
    quotableOf("the firm's settings", data.background),
  ];
  return { draft, claims, quotable, message };
}

function wholeText({ name, passages }: Source, shelf: ReaderMaterials['shelf']): Passage[] {
  const [shown] = passages;
  if (!shown || shown.page === null) return passages;
  const page = shelf.page(shown.doc, shown.page);
  if (page.sha256 !== shown.sha256) throw new PlainError(`${name} was replaced while the answer was being written.`);
  // A table's head may have been carried over from the page before.
  return [{ ...page, tableHead: page.tableHead ?? passages.find(({ tableHead }) => tableHead)?.tableHead }];
}

function aboutDocument(page: Passage): string[] {
  return [page.doc, page.title, page.date, page.section, page.tableHead, statusNote(page)].flatMap(
    (fact) => fact ?? [],
  );
}

/** What code found apart from passages and sums: a list of documents, or that a search found nothing. */
function lookupsIn(steps: readonly Step[]): string[] {
  return steps
    .filter((step) => !step.isError && !step.modelWritten && !step.calculation && step.passages.length === 0)
    .map(({ tool, result }) => `${tool}: ${oneLine(result)}`);
}

function quotableOf(name: string, texts: readonly string[]): Quotable {
  return { name, text: normalise(visible(texts.join('\n'))) };
}

function refuseOver(what: keyof typeof READER_LIMITS, count: number): void {
  if (count <= READER_LIMITS[what]) return;
  const most = READER_LIMITS[what].toLocaleString('en');
  throw new PlainError(`The draft and its sources come to over ${most} ${what}, which is more than it reads.`);
}
