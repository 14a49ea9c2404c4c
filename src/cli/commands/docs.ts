import { type Command, InvalidArgumentError } from 'commander';
import { DateTime } from 'luxon';
import {
  citationOf,
  type DocumentInfo,
  type DocumentStatus,
  linkNote,
  statusNote,
  unreadNote,
} from '../../domain/documents.js';
import { UsageError } from '../../domain/errors.js';
import type { Corrections } from '../../library/catalogue/entry.js';
import { type Proposal, shortLinkId } from '../../library/links/links.js';
import { print, printJson, tell } from '../output.js';
import type { Environment } from '../settings.js';
import { withLibrary } from '../wiring/library.js';
import { operator } from '../wiring/operator.js';

const STATUSES: DocumentStatus[] = ['in_force', 'draft', 'superseded'];
const MAX_TITLE = 300;

interface SetFlags extends Omit<Corrections, 'date'> {
  date?: string;
  successor?: string;
}

export function register(program: Command, env: Environment): void {
  const docs = program
    .command('docs')
    .description('list the library')
    .option('--json', 'print a JSON object a document');
  const show = (document: DocumentInfo): void => (docs.opts().json ? printJson(document) : print(describe(document)));
  const showLink = (link: Proposal): void => (docs.opts().json ? printJson(link) : print(describeLink(link)));

  docs.action(async () => {
    const documents = await withLibrary(env, { embedder: null }, (library) => library.shelf().documents());
    for (const document of documents) show(document);
    if (documents.length === 0) tell('The library is empty. Add to it with: countersign ingest PATH');
  });

  docs
    .command('set')
    .description("change a document's title, date, status or successor, on the record")
    .argument('<doc>')
    .option('--title <title>', 'the title that citations give', parseTitle)
    .option('--date <date>', 'YYYY-MM-DD, YYYY-MM, or "none"', parseDate)
    .option('--status <status>', STATUSES.join(', '), parseStatus)
    .option('--superseded-by <doc>', 'the document that replaces it')
    .option('--successor <doc>', 'the same as --superseded-by')
    .action(async (doc: string, flags: SetFlags) => {
      const corrections = correctionsFrom(flags);
      show(await withLibrary(env, { embedder: null }, (library) => library.correct(doc, corrections, operator())));
    });

  docs
    .command('lift')
    .description('lift the limits that a document, or all in a folder, kept from a collection it left; on the record')
    .argument('<doc or folder>')
    .action(async (name: string) => {
      const lifted = await withLibrary(env, { embedder: null }, (library) => library.liftLimits(name, operator()));
      for (const document of lifted) show(document);
    });

  docs
    .command('links')
    .description('list which documents supersede, repeal or amend which, with the words that say so')
    .action(async () => {
      const proposals = await withLibrary(env, { embedder: null }, (library) => library.links.proposals());
      for (const proposal of proposals) showLink(proposal);
      if (proposals.length === 0) tell('No document has been found to supersede, repeal or amend another.');
    });

  for (const [verb, decision] of [
    ['confirm', 'confirmed'],
    ['dismiss', 'dismissed'],
  ] as const) {
    docs
      .command(verb)
      .description(`${verb} a proposed link, on the record`)
      .argument('<link>', 'its id, from docs links')
      .action((id: string) =>
        withLibrary(env, { embedder: null }, ({ links }) => {
          links.decide(findProposal(links.proposals(), id).id, decision, operator());
          showLink(findProposal(links.proposals(), id));
        }),
      );
  }

  docs
    .command('remove')
    .description('take a document out of search, on the record; it can still be cited')
    .argument('<doc>')
    .action(async (doc: string) => {
      show(await withLibrary(env, { embedder: null }, (library) => library.remove(doc, operator())));
      tell('Removed from search.');
    });
}

function correctionsFrom({ date, successor, ...flags }: SetFlags): Corrections {
  const corrections: Corrections = flags;
  if (date) corrections.date = date === 'none' ? null : date;
  if (successor) corrections.supersededBy = successor;
  const { status = 'superseded', supersededBy } = corrections;
  if (supersededBy && status !== 'superseded') throw new UsageError(`A document with a successor cannot be ${status}.`);
  if (Object.keys(corrections).length === 0) throw new UsageError('Give --title, --date, --status or --superseded-by.');
  return corrections;
}

function parseTitle(text: string): string {
  const title = text.replace(/\s+/g, ' ').trim();
  if (!title || title.length > MAX_TITLE) throw new InvalidArgumentError(`It must have 1 to ${MAX_TITLE} characters.`);
  return title;
}

function parseDate(text: string): string {
  if (text === 'none' || (/^\d{4}-\d\d(-\d\d)?$/.test(text) && DateTime.fromISO(text).isValid)) return text;
  throw new InvalidArgumentError('It must be a real date, as YYYY-MM-DD or YYYY-MM.');
}

function parseStatus(text: string): DocumentStatus {
  const status = STATUSES.find((known) => known === text.toLowerCase().replace(/[ -]/, '_'));
  if (!status) throw new InvalidArgumentError(`It must be one of ${STATUSES.join(', ')}.`);
  return status;
}

function describe(document: DocumentInfo): string {
  const { doc, title, date, kind, pages, collection } = document;
  const size = kind === 'table' ? 'table' : `${pages} ${pages === 1 ? 'page' : 'pages'}`;
  const unread = unreadNote(document);
  const former = document.formerCollections && `once in ${document.formerCollections.join(', ')}`;
  return [
    doc,
    title,
    date,
    size,
    collection && `in ${collection}`,
    former,
    statusNote(document),
    linkNote(document),
    unread && `not read: ${unread}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function findProposal(proposals: readonly Proposal[], id: string): Proposal {
  const [proposal, other] = proposals.filter((known) => [known.id, shortLinkId(known.id)].includes(id.toLowerCase()));
  if (!proposal || other)
    throw new UsageError(`"${id}" is not the id of one link. List them with: countersign docs links`);
  return proposal;
}

function describeLink({ id, newer, relation, older, state, statement }: Proposal): string {
  return `${shortLinkId(id)} · ${state} · ${newer} ${relation} ${older}\n   ${citationOf(statement)} ${statement.quote}`;
}
