import { DateTime } from 'luxon';
import { startResearch } from '../agent/agent.js';
import { tidyCitations } from '../checks/draft/citations.js';
import { checkEvidence } from '../checks/evidence/check.js';
import type { Screen } from '../checks/screen/screen.js';
import { messageOf } from '../domain/errors.js';
import type { CaseEvents } from '../domain/events.js';
import type { Evidence, Screening } from '../domain/findings.js';
import type { Step } from '../domain/research.js';
import type { Library } from '../library/library.js';
import { type Chat, type Model, ModelError } from '../models/chat.js';
import type { Policy } from '../policy/policy.js';
import { closedCollections } from './admission.js';
import type { Case } from './case.js';
import type { CaseStore } from './store.js';
import { earlierInThread, historyOf, screenedThread } from './thread.js';

/** What it takes to turn a question into a checked draft. */
export interface Researcher {
  cases: CaseStore;
  policy: Policy;
  library: Library;
  screen: Screen;
  /** Tried in order, for as long as each is down. */
  models: readonly Model[];
  maxSteps: number;
}

export type Researched =
  { kind: 'drafted'; checked: CaseEvents['draft.checked'] } | { kind: 'failed'; failure: CaseEvents['case.failed'] };

type Drafted = { kind: 'drafted'; draft: string; evidence: Evidence } | Extract<Researched, { kind: 'failed' }>;

/** Runs the agent and both checks on a running case, recording each model call and step as it happens. */
export async function research(researcher: Researcher, c: Case, signal: AbortSignal): Promise<Researched> {
  const { cases, screen, models } = researcher;
  const notices = c.attachments.length > 0 ? [unreadNotice(c.attachments.length)] : [];
  const thread = await screenedThread(cases, screen, c);
  const screenWith = (chat: Chat | null): Promise<Screening> => screen.question({ question: c.question, thread, chat });
  let asked: Promise<Screening> | undefined;

  for (const model of models) {
    const chat = model.open({ signal, record: (data) => cases.note(c.id, { type: 'model.called', data }) });
    const judge = model.provider === 'offline' ? null : chat;
    // The screen runs beside the agent. Only another language model can make good a screening that erred.
    asked = asked?.then((before) => (judge && erred(before) ? screenWith(judge) : before)) ?? screenWith(judge);
    try {
      const drafted = await draftWith(researcher, c, chat);
      if (drafted.kind === 'failed') return drafted;
      const { draft, evidence } = drafted;
      const screening = screen.strictest(await asked, screen.draft({ question: c.question, draft }));
      return {
        kind: 'drafted',
        checked: { draft, model: `${model.provider}/${model.name}`, notices, screening, evidence },
      };
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      notices.push(`The language model could not be used. ${error.message}`);
    }
  }
  return { kind: 'failed', failure: { cause: 'model', message: notices.join(' ') } };
}

/** A draft that fails the evidence check goes back to the model once. */
async function draftWith(researcher: Researcher, c: Case, chat: Chat): Promise<Drafted> {
  const { cases, policy, library, maxSteps } = researcher;
  const steps: Step[] = [];
  const agent = startResearch({
    chat,
    shelf: library.shelf(closedCollections(policy, c.direct ? null : c.channel)),
    question: c.question,
    history: historyOf(cases, c),
    briefing: {
      today: today(researcher),
      firm: policy.firm.profile,
      askInstead: policy.askInstead,
      calendar: policy.firm.workingHours,
    },
    maxSteps,
    onEvent: (event) => {
      if (event.type !== 'tool_finished') return;
      cases.note(c.id, { type: 'tool.called', data: event.step });
      steps.push(event.step);
    },
  });
  const checked = (text: string): Extract<Drafted, { kind: 'drafted' }> => {
    const draft = tidyCitations(text, steps);
    return { kind: 'drafted', draft, evidence: evidenceFor(researcher, c, draft, steps) };
  };

  const answer = await agent.answer();
  if (answer.kind === 'stopped') return { kind: 'failed', failure: { cause: answer.cause, message: answer.message } };
  const first = checked(answer.draft);
  if (first.evidence.findings.length === 0) return first;
  try {
    const revision = await agent.revise(first.evidence.findings.map(({ text }) => text));
    return revision.kind === 'drafted' ? checked(revision.draft) : first;
  } catch (error) {
    if (error instanceof ModelError) return first;
    throw error;
  }
}

/** The evidence check, failing closed: an error in it is a finding, and a finding holds the case. */
export function evidenceFor(
  context: Pick<Researcher, 'cases' | 'policy'>,
  c: Case,
  draft: string,
  steps: readonly Step[],
): Evidence {
  const { cases, policy } = context;
  const questions = [...earlierInThread(cases, c), c].map(({ question }) => question);
  try {
    return checkEvidence({
      draft,
      questions,
      steps,
      today: today(context),
      given: [policy.firm.profile, policy.askInstead],
    });
  } catch (error) {
    const text = `The evidence check could not be completed: ${messageOf(error)}`;
    return { findings: [{ kind: 'error', text }], figures: [], cited: [] };
  }
}

function today({ cases, policy }: Pick<Researcher, 'cases' | 'policy'>): string {
  return DateTime.fromJSDate(cases.ledger.clock(), { zone: policy.firm.timeZone }).toFormat('yyyy-MM-dd');
}

function erred({ reasons }: Screening): boolean {
  return reasons.some(({ layer }) => layer === 'error');
}

export function unreadNotice(attachments: number): string {
  const what = attachments === 1 ? 'the attachment' : `the ${attachments} attachments`;
  return `I have not read ${what}. I read only the firm’s library.`;
}
