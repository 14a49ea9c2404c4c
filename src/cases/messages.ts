import type { CaseEvents } from '../domain/events.js';
import { type Address, type Content, messageKey, PRIORITY } from '../outbox/message.js';
import type { Outbox } from '../outbox/outbox.js';
import { type Case, goesPrivately, holdOf } from './case.js';
import type { CaseEventType } from './rules.js';

/** The messages of one case, as it stands after an event. */
class CaseMessages {
  constructor(
    private readonly outbox: Outbox,
    readonly c: Case,
  ) {}

  toThread(content: Content, priority: number): void {
    this.toAsker(content, priority, { channel: this.c.channel, thread: this.c.thread });
  }

  toAsker(content: Content, priority: number, address: Address = this.askerAddress()): void {
    const { id, asker } = this.c;
    const key = `${content.kind}:${id}${'index' in content ? `:${content.index}` : ''}`;
    this.outbox.enqueue({ key, content, ...address, priority, caseId: id, asker: asker.id });
  }

  toCompliance(key: string, content: Content, priority: number, channel: string = holdOf(this.c).channel): void {
    const about = content.kind === 'recall' ? {} : { caseId: this.c.id };
    const turn = content.kind === 'card' ? { asker: this.c.asker.id } : {};
    this.outbox.enqueue({ key, content, channel, thread: null, priority, ...about, ...turn });
  }

  refresh(...kinds: Parameters<typeof messageKey>[0][]): void {
    for (const kind of kinds) this.outbox.refresh(messageKey(kind, this.c.id));
  }

  refreshKey(key: string): void {
    this.outbox.refresh(key);
  }

  refreshAll(): void {
    const { id, hold, flags } = this.c;
    this.refresh('outcome', 'progress', 'receipt', 'card');
    this.refreshKey(`retraction:${id}`);
    for (const index of hold?.askBacks.keys() ?? []) this.refreshKey(`query:${id}:${index}`);
    for (const index of flags.keys()) this.refreshKey(`flag:${id}:${index}`);
  }

  private askerAddress(): Address {
    const { c } = this;
    return goesPrivately(c) ? { channel: c.asker.id, thread: null } : { channel: c.channel, thread: c.thread };
  }
}

type Effect<T extends CaseEventType> = (messages: CaseMessages, data: CaseEvents[T]) => void;

const none = (): void => {};
const refreshCard = (messages: CaseMessages): void => messages.refresh('card');
const showProgress = (messages: CaseMessages): void => messages.toThread({ kind: 'progress' }, PRIORITY.progress);

function showAskBack(messages: CaseMessages): void {
  messages.toAsker({ kind: 'query', index: holdOf(messages.c).askBacks.length - 1 }, PRIORITY.decision);
  messages.refresh('card');
}

function showEnding(messages: CaseMessages): void {
  const { id, state, hold, amended } = messages.c;
  // Someone who floods the bot past their limit must not delay other people's answers.
  messages.toAsker({ kind: 'outcome' }, state === 'declined' ? PRIORITY.notice : PRIORITY.decision);
  if (amended) {
    messages.refreshAll();
    return;
  }
  messages.refresh('card', 'receipt');
  if (hold) messages.refreshKey(`query:${id}:${hold.askBacks.length - 1}`);
  // A released case's steps are brought up to date once its answer is delivered.
  if (state !== 'released') messages.refresh('progress');
}

function nudge(messages: CaseMessages, stage: 'reminder' | 'escalation', to: readonly string[]): void {
  messages.toCompliance(`${stage}:${messages.c.id}`, { kind: 'nudge', stage, to }, PRIORITY.notice);
}

/** The messages that each event creates or outdates. */
const EFFECTS: { [T in CaseEventType]: Effect<T> } = {
  'case.asked': none,
  'case.identified': none,
  'case.attached': (messages) => messages.refresh('outcome', 'receipt', 'card'),
  'case.context_added': none,
  'case.started': showProgress,
  'case.screened': (messages) => {
    if (messages.c.toolCalls > 0 || goesPrivately(messages.c)) messages.refresh('progress');
  },
  'case.requeued': none,
  'model.called': none,
  'tool.called': showProgress,
  'draft.checked': none,
  'case.held': (messages) => {
    messages.refresh('progress');
    messages.toAsker({ kind: 'receipt' }, PRIORITY.notice);
    messages.toCompliance(messageKey('card', messages.c.id), { kind: 'card' }, PRIORITY.decision);
  },
  'hold.shown': none,
  'hold.tightened': (messages) => messages.refresh('card', 'receipt', 'progress'),
  'hold.reminded': (messages, { to = [] }) => nudge(messages, 'reminder', to),
  'hold.escalated': (messages, { to }) => nudge(messages, 'escalation', to),
  'hold.queried': showAskBack,
  'hold.answered': showAskBack,
  'hold.warned': refreshCard,
  'hold.marked': refreshCard,
  'hold.unmarked': refreshCard,
  'draft.edited': refreshCard,
  'vote.cast': refreshCard,
  'case.released': showEnding,
  'case.rejected': showEnding,
  'case.expired': showEnding,
  'case.withdrawn': showEnding,
  'case.failed': showEnding,
  'case.declined': showEnding,
  'case.amended': (messages) => messages.refreshAll(),
  'case.flagged': (messages) => {
    messages.toAsker({ kind: 'flag', index: messages.c.flags.length - 1 }, PRIORITY.notice);
    messages.refresh('outcome');
  },
  'case.retracted': (messages) => {
    messages.refresh('outcome', 'progress', 'receipt', 'card');
    messages.toAsker({ kind: 'retraction' }, PRIORITY.decision);
  },
  'feedback.given': none,
  // A review's id is its message's key. The answers of one recall share both.
  'review.opened': (messages, { review, cause, detail, channel }) => {
    if (!channel) return;
    const content: Content =
      cause === 'recall' ? { kind: 'recall', review, change: detail } : { kind: 'review', review };
    messages.toCompliance(review, content, cause === 'report' ? PRIORITY.decision : PRIORITY.notice, channel);
  },
  'review.closed': (messages, { review }) => messages.refreshKey(review),
  'source.viewed': none,
};

/** `c` is the case after the event. */
export function enqueueMessages<T extends CaseEventType>(
  outbox: Outbox,
  c: Case,
  { type, data }: { type: T; data: CaseEvents[T] },
): void {
  EFFECTS[type](new CaseMessages(outbox, c), data);
}
