import { type Research, startResearch } from '../agent/agent.js';
import type { Citation } from '../checks/draft/citations.js';
import { parseCitations, tidyCitations } from '../checks/draft/citations.js';
import { isOwnLink, linksIn } from '../checks/draft/links.js';
import { checkEvidence } from '../checks/evidence/check.js';
import type { Materials } from '../checks/evidence/sources.js';
import { readDraft } from '../checks/reader/reader.js';
import { evidenceConcerns, failure, isClearable, readerConcerns, strictestTier, summarise } from '../checks/release.js';
import { checkDocumentStatus } from '../checks/screen/document-status.js';
import type { Screen } from '../checks/screen/screen.js';
import { citationOf, referenceTo } from '../domain/documents.js';
import { messageOf, PlainError } from '../domain/errors.js';
import type { CaseEvents } from '../domain/events.js';
import type { Concern, Evidence } from '../domain/findings.js';
import type { Reading } from '../domain/reading.js';
import type { Exchange, Step } from '../domain/research.js';
import { stepShowing } from '../domain/research.js';
import type { Library } from '../library/library.js';
import type { Shelf } from '../library/shelf.js';
import {
  type Chat,
  type ChatContext,
  type ChatReply,
  type ChatRequest,
  type Model,
  ModelError,
} from '../models/chat.js';
import type { Policy } from '../policy/policy.js';
import { dayAtFirm } from '../policy/working-hours.js';
import { closedCollections } from './admission.js';
import { type Case, withNames } from './case.js';
import { type ContextSource, type Gathered, gatherContext } from './context.js';
import { pagesFor } from './files.js';
import type { CaseStore } from './store.js';
import { earlierInThread, quotedBy, screenedThread, visibleHistory } from './thread.js';

/** What it takes to turn a question into a checked draft. */
export interface Researcher {
  cases: CaseStore;
  policy: Policy;
  library: Library;
  screen: Screen;
  /** Tried in order, for as long as each is down. */
  models: readonly Model[];
  /** The same, for the second reader. Empty when it is off. */
  readers: readonly Model[];
  /** The checks that are switched off or absent, each with its cause. */
  skipped: string[];
  maxSteps: number;
}

type Failed = { kind: 'failed'; failure: CaseEvents['case.failed'] };
export type Researched = { kind: 'drafted'; checked: CaseEvents['draft.checked'] } | Failed;

/** One case in hand. */
interface Run extends Researcher {
  c: Case;
  context: ChatContext;
  shelf: Shelf;
  history: Exchange[];
}

/** A draft, with what the evidence check and the second reader made of it. */
interface Drafted {
  kind: 'drafted';
  draft: string;
  steps: Step[];
  cautions: string[];
  evidence: Evidence;
  reading: (Reading & { model: string }) | null;
}

/** Runs the agent and every check on a running case, recording each model call and step as it happens. */
export async function research(
  researcher: Researcher & { source: ContextSource },
  c: Case,
  signal: AbortSignal,
): Promise<Researched> {
  const gathered = await gatherContext({ ...researcher, shelf: shelfFor(researcher, c) }, c, signal);
  try {
    return await screenAndDraft(researcher, { ...c, context: gathered.context }, gathered, signal);
  } finally {
    gathered.close();
  }
}

async function screenAndDraft(
  researcher: Researcher,
  c: Case,
  { shelf, texts }: Gathered,
  signal: AbortSignal,
): Promise<Researched> {
  const { cases, policy, screen, models } = researcher;
  const quotes = quotedBy(cases, c);
  const record: ChatContext['record'] = (call) =>
    cases.recordWithoutSync(c.id, { type: 'model.called', data: { ...call, quotes } });
  const context: ChatContext = { signal, record };
  const asking = { question: withNames(c), thread: await screenedThread(cases, screen, c), context: texts };
  // The model's screen runs beside the agent. The local one must finish first, since it decides what the agent sees.
  const screeners = languageModels(models);
  const screenChat: Chat = async (request) => (await askFirstAvailable(screeners, context, request)).reply;
  const modelScreening = screen.checkWithModel(asking, screeners.length > 0 ? screenChat : null);
  const local = await screen.checkLocally(asking);
  const history = visibleHistory(policy, asking.thread, local);
  const screeningRecorded = modelScreening.then(({ concerns, routine }) =>
    recordScreening(researcher, c, [...local, ...concerns], routine),
  );
  // It is awaited below, unless the run throws first.
  screeningRecorded.catch(() => {});

  const result = await draftWithFallback({ ...researcher, c, context, shelf, history });
  await screeningRecorded;
  if (result.kind === 'failed') return result;
  const { draft, steps, model, notices, cautions, evidence, reading } = result;
  const screened = await modelScreening;
  const concerns = [
    ...local,
    ...screened.concerns,
    ...screen.checkDraft({ question: withNames(c), draft, steps }),
    ...checkDocumentStatus(
      [...history, c].map(({ question }) => question),
      evidence.cited,
    ),
    ...(reading ? readerConcerns(reading) : []),
    ...evidenceConcerns(evidence),
  ];
  const read = reading?.status === 'read' ? reading : null;
  const clearances = { screen: screened.routine, reader: read !== null && readerConcerns(read).length === 0 };
  const screening = {
    ...summarise(policy, concerns, clearances),
    skipped: [...researcher.skipped, ...screened.skipped],
  };
  const checks = {
    screening,
    evidence,
    concerns,
    clearances,
    ...(read && { reading: { model: read.model, claims: read.claims } }),
  };
  return { kind: 'drafted', checked: { draft, model, notices, cautions, ...checks } };
}

/** Until this is recorded the thread shows no steps, since even a document's name can give a private matter away. */
function recordScreening(
  { cases, policy, readers }: Researcher,
  c: Case,
  concerns: readonly Concern[],
  routine: boolean,
): void {
  const tier = concerns.length > 0 ? strictestTier(policy, concerns) : null;
  // A plain look-up that the reader may yet clear should not be sent privately on the classifier's doubt alone.
  const isUndecided = tier?.delivery === 'private' && routine && readers.length > 0 && isClearable(policy, concerns);
  const data = { delivery: isUndecided ? null : (tier?.delivery ?? 'thread'), ...(tier && { tier: tier.name }) };
  cases.recordWithoutSync(c.id, { type: 'case.screened', data });
}

async function draftWithFallback(run: Run): Promise<(Drafted & { model: string; notices: string[] }) | Failed> {
  const notices = [...(run.c.context?.unread ?? [])];
  for (const model of run.models) {
    try {
      const drafted = await draftAndRevise(run, model.open(run.context));
      if (drafted.kind === 'drafted') return { ...drafted, model: fullName(model), notices };
      return { ...drafted, failure: { ...drafted.failure, message: [...notices, drafted.failure.message].join(' ') } };
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      notices.push(`The language model could not be used. ${error.message}`);
    }
  }
  return { kind: 'failed', failure: { cause: 'model', message: notices.join(' ') } };
}

/** The findings of the evidence check and the second reader go back to the agent once, together. */
async function draftAndRevise(run: Run, chat: Chat): Promise<Drafted | Failed> {
  const { cases, policy, c, shelf, history, maxSteps } = run;
  const steps: Step[] = [];
  const agent = startResearch({
    chat,
    shelf,
    question: withNames(c),
    history,
    context: c.context,
    briefing: {
      today: today(run),
      firm: policy.firm.profile,
      askInstead: policy.askInstead,
      calendar: policy.firm.workingHours,
    },
    maxSteps,
    onStep: (step) => {
      cases.recordWithoutSync(c.id, { type: 'tool.called', data: step });
      steps.push(step);
    },
  });

  const answer = await agent.answer();
  if (answer.kind === 'stopped') return { kind: 'failed', failure: { cause: answer.cause, message: answer.message } };
  const first = await checkDraft(run, agent, tidyCitations(answer.draft, steps), [...steps]);
  const findings = [...first.evidence.findings, ...(first.reading?.status === 'read' ? first.reading.findings : [])];
  if (findings.length === 0) return first;

  const revision = await agent.revise(findings.map(({ text }) => text)).catch((error: unknown) => {
    if (error instanceof ModelError) return null;
    throw error;
  });
  if (revision?.kind !== 'drafted') return first;
  const revised = tidyCitations(revision.draft, steps);
  if (revised !== first.draft) return checkDraft(run, agent, revised, steps);
  // Reading the same draft again would only give the reader a second chance to miss its fault.
  return { ...(await checkDraft({ ...run, readers: [] }, agent, revised, steps)), reading: first.reading };
}

async function checkDraft(run: Run, agent: Research, draft: string, steps: Step[]): Promise<Drafted> {
  const { c, readers, context, shelf, history } = run;
  const materials = { ...materialsFor(run, questionsIn(history, c), steps), shelf, draft };
  const cautions = agent.cautions(draft);
  const drafted = { kind: 'drafted', draft, steps, cautions, evidence: checkEvidenceSafely(materials) } as const;
  if (readers.length === 0) return { ...drafted, reading: null };
  let model = '';
  const chat: Chat = async (request) => {
    const answered = await askFirstAvailable(readers, context, request);
    model = fullName(answered.model);
    return answered.reply;
  };
  const reading = await readDraft({ ...materials, chat }).catch((error: unknown): Reading => {
    context.signal.throwIfAborted();
    return { status: 'failed', message: failure('the second reader', error).text };
  });
  return { ...drafted, reading: { ...reading, model } };
}

/** The evidence check on an officer's text. They may cite any page, so each is opened as if a tool had. */
export function evidenceFor(
  context: Pick<Researcher, 'cases' | 'policy' | 'library'>,
  c: Case,
  draft: string,
  steps: readonly Step[],
): Evidence {
  const library = shelfFor(context, c);
  const shelf = pagesFor(context.cases.ledger.home, c, library);
  const names = [...library.documents(), ...(c.context?.files ?? [])].map(({ doc }) => doc);
  const fetched = new Set(steps.flatMap(({ passages }) => passages.map(citationOf)));
  const opened = parseCitations(draft, names)
    .filter((citation) => !fetched.has(citationOf(citation)))
    .flatMap((citation) => openCited(shelf, library, citation));
  const materials = materialsFor(context, questionsIn(earlierInThread(context.cases, c), c), [...steps, ...opened]);
  const ownLinks = linksIn(draft).filter((link) => isOwnLink(link, context.policy.ownHosts));
  return checkEvidenceSafely({ ...materials, given: [...(materials.given ?? []), ...ownLinks], shelf, draft });
}

/** Nothing if there is no such page, which the check then reports. A table is cited whole, with no figure to show. */
function openCited(pages: Pick<Shelf, 'page'>, library: Shelf, { doc, page }: Citation): Step[] {
  try {
    const unread = { page, printedPage: null, section: null, ocr: false, text: '' };
    const passage = page === null ? { ...referenceTo(library.document(doc)), ...unread } : pages.page(doc, page);
    return [stepShowing([passage])];
  } catch (error) {
    if (error instanceof PlainError) return [];
    throw error;
  }
}

/** An error in the check is a finding, and a finding holds the case. */
function checkEvidenceSafely(materials: Materials & { draft: string }): Evidence {
  try {
    return checkEvidence(materials);
  } catch (error) {
    const text = `The evidence check could not be completed: ${messageOf(error)}`;
    return { findings: [{ kind: 'error', text }], figures: [], cited: [] };
  }
}

function materialsFor(
  context: Pick<Researcher, 'cases' | 'policy'>,
  questions: string[],
  steps: readonly Step[],
): Materials {
  return { questions, steps, today: today(context), given: [context.policy.firm.profile, context.policy.askInstead] };
}

/** One request that needs no conversation, put to each model in turn for as long as each is down. */
async function askFirstAvailable(
  [model, ...others]: readonly Model[],
  context: ChatContext,
  request: ChatRequest,
): Promise<{ model: Model; reply: ChatReply }> {
  if (!model) throw new ModelError('No language model is configured.');
  try {
    return { model, reply: await model.open(context)(request) };
  } catch (error) {
    if (!(error instanceof ModelError) || others.length === 0) throw error;
    return askFirstAvailable(others, context, request);
  }
}

/** The offline model can draft, but it cannot judge. */
export function languageModels(models: readonly Model[]): Model[] {
  return models.filter(({ provider }) => provider !== 'offline');
}

function fullName({ provider, name }: Model): string {
  return `${provider}/${name}`;
}

function shelfFor({ library, policy }: Pick<Researcher, 'library' | 'policy'>, c: Case): Shelf {
  return library.shelf(closedCollections(policy, c.direct ? null : c.channel));
}

/** The words that people supplied, which are unverified. The question is last. */
function questionsIn(earlier: readonly { question: string }[], c: Case): string[] {
  const said = c.context?.messages.map(({ author, text }) => `${author} wrote: ${text}`) ?? [];
  return [...earlier.map(({ question }) => question), ...said, withNames(c)];
}

function today({ cases, policy }: Pick<Researcher, 'cases' | 'policy'>): string {
  return dayAtFirm(cases.ledger.clock(), policy.firm);
}
