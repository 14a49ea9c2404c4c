import { PlainError } from '../domain/errors.js';
import type { CaseEvents, Person, RecordedEvent } from '../domain/events.js';
import { sha256 } from '../domain/hash.js';
import { addUsage, NO_USAGE, type Step } from '../domain/research.js';
import { approvals, type Case, type CaseState, type Draft, type Hold, type Signed, type StepOutline } from './case.js';

type CaseEvent = RecordedEvent<keyof CaseEvents>;

/** The event may not happen to the case as it stands. It rolls back the transaction that tried. */
export class IllegalTransition extends PlainError {}

/** The states in which each event may happen. A run that is overtaken still records what it had begun. */
const ALLOWED_IN: Record<keyof CaseEvents, readonly CaseState[] | 'any'> = {
  'case.asked': [],
  'case.identified': 'any',
  'case.declined': ['queued', 'running'],
  'case.started': ['queued'],
  'case.requeued': ['running'],
  'model.called': 'any',
  'tool.called': 'any',
  'draft.checked': ['running'],
  'case.held': ['running'],
  'hold.shown': ['held'],
  'hold.reminded': ['held'],
  'hold.escalated': ['held'],
  'hold.queried': ['held'],
  'hold.answered': ['held'],
  'hold.warned': ['held'],
  'hold.marked': ['held', 'released', 'expired', 'withdrawn'],
  'draft.edited': ['held'],
  'vote.cast': ['held'],
  'case.released': ['running', 'held'],
  'case.rejected': ['held'],
  'case.expired': ['held'],
  'case.withdrawn': ['queued', 'running', 'held'],
  'case.failed': ['queued', 'running', 'held'],
  'case.retracted': ['released'],
  'case.amended': ['released', 'expired'],
  'case.flagged': ['released'],
  'feedback.given': ['released'],
  'review.opened': ['released'],
  'review.closed': ['released', 'retracted'],
  'source.viewed': 'any',
};

/** A case as its events leave it, or null if they hold no question. Events that change no case are passed over. */
export function foldCase(events: Iterable<RecordedEvent>): Case | null {
  let current: Case | null = null;
  for (const event of events) if (isCaseEvent(event)) current = transition(current, event);
  return current;
}

export function isCaseEvent(event: RecordedEvent): event is CaseEvent {
  return Object.hasOwn(ALLOWED_IN, event.type);
}

export function transition(current: Case | null, event: CaseEvent): Case {
  if (current === null) {
    insist(event.type === 'case.asked', `${event.type} came before its question`);
    return opened(event);
  }
  const allowed = ALLOWED_IN[event.type];
  insist(allowed === 'any' || allowed.includes(current.state), `${event.type} on a case that is ${current.state}`);
  return { ...current, ...changes(current, event) };
}

function opened(event: RecordedEvent<'case.asked'>): Case {
  insist(event.case !== null, 'a question has no case id');
  return {
    ...event.data,
    id: event.case,
    state: 'queued',
    askedAt: event.at,
    asker: actorOf(event),
    channelName: event.data.channel,
    policy: null,
    attempts: 0,
    steps: [],
    usage: NO_USAGE,
    toolCalls: 0,
    draft: null,
    hold: null,
    votes: [],
    release: null,
    ending: null,
    retraction: null,
    amended: false,
    flags: [],
    helpful: [],
    reviews: [],
  };
}

function changes(c: Case, event: CaseEvent): Partial<Case> {
  const { at } = event;
  const signed = (): Signed => ({ by: actorOf(event), at });
  const held = (change: Partial<Hold>): Partial<Case> => ({ hold: { ...holdOf(c), ...change } });
  const ended = (state: CaseState, cause: string | null = null, message: string | null = null): Partial<Case> => ({
    state,
    ending: { at, by: event.actor, cause, message },
  });

  switch (event.type) {
    case 'case.asked':
    case 'source.viewed':
      return {};
    case 'case.identified':
      return { asker: { id: c.asker.id, name: event.data.askerName }, channelName: event.data.channelName };
    case 'case.started':
      return { state: 'running', policy: event.data.policy, attempts: c.attempts + 1, steps: [] };
    case 'case.requeued':
      return { state: 'queued', attempts: event.data.cause === 'shutdown' ? c.attempts - 1 : c.attempts };
    case 'model.called':
      return { usage: addUsage(c.usage, event.data.usage) };
    case 'tool.called':
      return { steps: [...c.steps, outline(event.data)], toolCalls: c.toolCalls + 1 };
    case 'draft.checked': {
      const { draft, ...checks } = event.data;
      return { draft: { ...checks, original: draft, text: draft, hash: sha256(draft), edited: null } };
    }
    case 'case.held':
      draftOf(c);
      return {
        state: 'held',
        hold: {
          ...event.data,
          at,
          shown: null,
          reminded: false,
          escalated: false,
          queries: [],
          warnings: [],
          needless: null,
        },
      };
    case 'hold.shown':
      return held({ shown: { ...event.data, at } });
    case 'hold.reminded':
      return held({ reminded: true });
    case 'hold.escalated':
      return held({ reminded: true, escalated: true });
    case 'hold.queried':
      return held({ queries: [...holdOf(c).queries, { ...signed(), question: event.data.question, reply: null }] });
    case 'hold.answered':
      return held({ queries: holdOf(c).queries.map((q) => ({ ...q, reply: q.reply ?? event.data })) });
    case 'hold.warned':
      return held({ warnings: [...holdOf(c).warnings, event.data.warning] });
    case 'hold.marked':
      return held({ needless: signed() });
    case 'draft.edited': {
      const { text, evidence, replaces } = event.data;
      insist(replaces === draftOf(c).hash, 'an edit of an outdated text');
      return {
        draft: { ...draftOf(c), text, hash: sha256(text), evidence, edited: signed() },
        votes: c.votes.map((vote) => ({ ...vote, lapsed: true })),
      };
    }
    case 'vote.cast': {
      checkVote(c, event);
      // An approval also lapses when whoever gave it is no longer an approver.
      const before = c.votes.map((vote) =>
        event.data.eligible.includes(vote.by.id) ? vote : { ...vote, lapsed: true },
      );
      return { votes: [...before, { ...event.data, ...signed(), lapsed: false }] };
    }
    case 'case.released':
      checkRelease(c, event.data);
      return { ...ended('released'), release: event.data.release };
    case 'case.rejected':
      return ended('rejected', null, event.data.message);
    case 'case.expired':
      return ended('expired');
    case 'case.withdrawn':
      return ended('withdrawn', event.data.cause);
    case 'case.declined':
      return ended('declined', event.data.cause, event.data.message);
    case 'case.failed':
      return ended('failed', event.data.cause, event.data.message);
    case 'case.retracted':
      return { state: 'retracted', retraction: { ...signed(), reason: event.data.reason } };
    case 'case.amended':
      return { amended: true };
    case 'case.flagged':
      return { flags: [...c.flags, { ...signed(), notice: event.data.notice }] };
    case 'feedback.given':
      return { helpful: [...c.helpful, actorOf(event).id] };
    case 'review.opened': {
      const { review: id, cause, detail } = event.data;
      return { reviews: [...c.reviews, { id, cause, detail, openedBy: event.actor, openedAt: at, closed: null }] };
    }
    case 'review.closed': {
      const closed = { ...signed(), verdict: event.data.verdict };
      return { reviews: c.reviews.map((review) => (review.id === event.data.review ? { ...review, closed } : review)) };
    }
  }
}

function checkVote(c: Case, event: RecordedEvent<'vote.cast'>): void {
  const voter = actorOf(event).id;
  insist(voter !== c.asker.id, 'a vote by the asker');
  insist(event.data.eligible.includes(voter), 'a vote by someone who was not eligible');
  insist(event.data.textHash === draftOf(c).hash, 'a vote on another text');
  insist(event.data.decision === 'reject' || approvals(c).every(({ by }) => by.id !== voter), 'a second approval');
}

function checkRelease(c: Case, { text, textHash, release }: CaseEvents['case.released']): void {
  const draft = draftOf(c);
  insist(text === draft.text && textHash === draft.hash, 'a release of another text');
  if (release === 'terminal') insist(c.origin === 'terminal', 'a terminal release of a Slack case');
  else if (c.hold) insist(approvals(c).length >= c.hold.quorum, 'a release without a quorum');
  else insist(!draft.screening.tier && draft.evidence.findings.length === 0, 'a release of a draft that must be held');
}

const WORKING_LENGTH = 600;

function outline(step: Step): StepOutline {
  const pages = new Map(step.passages.map(({ doc, page }) => [`${page} ${doc}`, { doc, page }]));
  return {
    tool: step.tool,
    isError: step.isError,
    pages: [...pages.values()],
    working: workingOf(step)?.slice(0, WORKING_LENGTH).toWellFormed() ?? null,
  };
}

function workingOf(step: Step): string | null {
  if (step.isError) return null;
  if (step.calculation) return `${step.calculation.expression} = ${step.result}`;
  if (step.tool === 'analyse_table') return step.result;
  const input = step.arguments;
  const query = typeof input === 'object' && input !== null && 'query' in input ? input.query : null;
  return typeof query === 'string' ? `“${query}”` : null;
}

function actorOf(event: RecordedEvent): Person {
  insist(event.actor !== null, `${event.type} names nobody`);
  return event.actor;
}

export function draftOf({ draft }: Case): Draft {
  insist(draft !== null, 'the case has no draft');
  return draft;
}

export function holdOf({ hold }: Case): Hold {
  insist(hold !== null, 'the case was never held');
  return hold;
}

function insist(condition: boolean, problem: string): asserts condition {
  if (!condition) throw new IllegalTransition(`Not allowed: ${problem}.`);
}
