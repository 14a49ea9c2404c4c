import type { Verdict } from '../domain/case-events.js';
import type { CaseEvents } from '../domain/events.js';
import { type Address, type Content, messageKey, PRIORITY } from '../outbox/message.js';
import type { Outbox } from '../outbox/outbox.js';
import { type Case, cardKey, goesPrivately, holdOf, shortId } from './case.js';
import { refreshCardsLike } from './precedents.js';
import type { CaseEventType } from './rules.js';
import type { CaseStore } from './store.js';

/** The messages of one case, as it stands after an event. */
class CaseMessages {
  readonly outbox: Outbox;

  constructor(
    private readonly cases: CaseStore,
    readonly c: Case,
  ) {
    this.outbox = cases.outbox;
  }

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

  refresh(...kinds: (Parameters<typeof messageKey>[0] | 'card')[]): void {
    for (const kind of kinds) {
      // Slack's copy of a recovered case's card knows more than the record does.
      if (kind !== 'card') this.outbox.refresh(messageKey(kind, this.c.id));
      else if (!this.c.recovered || this.c.retraction || this.c.erased) this.outbox.refresh(cardKey(this.c));
    }
  }

  refreshKey(key: string): void {
    this.outbox.refresh(key);
  }

  /** The messages in the compliance channel that say what became of the case, waiting cards that cite it included. */
  refreshCompliance(): void {
    const { id, hold, reviews, question, votes } = this.c;
    this.refresh('card');
    for (const review of reviews) this.refreshKey(review.id);
    if (hold) for (const stage of ['reminder', 'escalation']) this.refreshKey(`${stage}:${hold.card}`);
    if (hold?.facts) this.refreshKey(`replied:${id}:${hold.facts}`);
    if (votes.length > 0 && !votes.at(-1)?.sharedWith) refreshCardsLike(this.cases, [question]);
  }

  /** A proposal and a suspension each get a new message, since an edit notifies nobody. */
  showStanding(): void {
    if (!this.c.standing) return;
    const { notices, latest, approved } = this.c.standing;
    this.refreshKey(`standing:${this.c.id}:${notices - 1}`);
    const content = { kind: 'standing', notice: notices } as const;
    this.toCompliance(`standing:${this.c.id}:${notices}`, content, PRIORITY.decision, latest.channel);
    this.refresh('card');
    refreshCardsLike(this.cases, [...latest.wordings, ...(approved?.wordings ?? [])]);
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

function showCard(messages: CaseMessages): void {
  const { card } = holdOf(messages.c);
  messages.toCompliance(cardKey(messages.c), { kind: 'card', card }, PRIORITY.decision);
}

function showEnding(messages: CaseMessages): void {
  const { id, state, hold, amended } = messages.c;
  // Someone who floods the bot past their limit must not delay other people's answers.
  messages.toAsker({ kind: 'outcome' }, state === 'declined' ? PRIORITY.notice : PRIORITY.decision);
  messages.refreshCompliance();
  if (amended) {
    messages.refreshAll();
    return;
  }
  messages.refresh('receipt');
  if (hold) messages.refreshKey(`query:${id}:${hold.askBacks.length - 1}`);
  // A released case's steps are brought up to date once its answer is delivered.
  if (state !== 'released') messages.refresh('progress');
}

function nudge(messages: CaseMessages, stage: 'reminder' | 'escalation', to: readonly string[]): void {
  // A shared card is reminded of once, however many wait on it.
  messages.toCompliance(`${stage}:${holdOf(messages.c).card}`, { kind: 'nudge', stage, to }, PRIORITY.notice);
}

const REPORT_OUTCOMES: Record<Verdict, string> = {
  fine: 'has reviewed the answer, and it stands',
  should_have_been_held: 'agrees that the answer should have come to them first. It has not been retracted',
  flagged: 'has flagged the answer as possibly out of date',
  retracted: 'has retracted the answer. Please do not rely on it',
};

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
    showCard(messages);
  },
  'hold.joined': refreshCard,
  'hold.separated': showCard,
  'hold.assigned': refreshCard,
  'hold.shown': none,
  'hold.extended': (messages) => messages.refreshCompliance(),
  'hold.tightened': (messages) => messages.refresh('card', 'receipt', 'progress'),
  'hold.reminded': (messages, { to = [] }) => nudge(messages, 'reminder', to),
  'hold.escalated': (messages, { to }) => nudge(messages, 'escalation', to),
  'hold.queried': showAskBack,
  'hold.answered': showAskBack,
  'hold.replied': (messages) => {
    const { facts, askBacks, assignee } = holdOf(messages.c);
    const to = [assignee?.id ?? askBacks.at(-1)?.by.id ?? []].flat();
    showAskBack(messages);
    messages.toCompliance(`replied:${messages.c.id}:${facts}`, { kind: 'replied', facts, to }, PRIORITY.notice);
  },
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
    messages.refreshCompliance();
  },
  'case.retracted': (messages) => {
    messages.refresh('outcome', 'progress', 'receipt');
    messages.refreshCompliance();
    messages.showStanding();
    messages.toAsker({ kind: 'retraction' }, PRIORITY.decision);
  },
  'feedback.given': none,
  // A review's id is its message's key. The answers of one recall share both.
  'review.opened': (messages, { review, cause, detail, channel }) => {
    if (cause === 'recall' && messages.c.hold) messages.refresh('card');
    if (!channel) return;
    const content: Content =
      cause === 'recall' ? { kind: 'recall', review, change: detail } : { kind: 'review', review };
    messages.toCompliance(review, content, cause === 'report' ? PRIORITY.decision : PRIORITY.notice, channel);
  },
  'review.closed': (messages, { review, verdict }) => {
    messages.refreshKey(review);
    const { cause, openedBy } = messages.c.reviews.find(({ id }) => id === review) ?? {};
    if (cause === 'recall' && messages.c.hold) messages.refresh('card');
    const text = `Thank you for reporting a problem with case ${shortId(messages.c)}. Compliance ${REPORT_OUTCOMES[verdict]}.`;
    if (cause === 'report' && openedBy) messages.outbox.alert([openedBy.id], text, review);
  },
  'source.viewed': none,
  'standing.used': refreshCard,
  'standing.proposed': (messages) => messages.showStanding(),
  'standing.voted': (messages) => messages.showStanding(),
  'standing.suspended': (messages) => messages.showStanding(),
  'standing.retired': (messages) => messages.showStanding(),
  // A request's card is posted by erasure/request.ts, since a terminal's case has one too.
  'erasure.requested': none,
  'erasure.voted': none,
  'erasure.finished': none,
  'case.erased': (messages) => {
    if (messages.c.ending?.cause === 'erased') showEnding(messages);
    messages.refreshCompliance();
    if (messages.c.standing?.suspension?.cause === 'erased') messages.showStanding();
  },
  // It is posted only if Slack shows no outcome already: see slack/delivery/restored.ts.
  'case.recovered': (messages, { state }) => {
    if (state !== 'retracted' || messages.c.ending?.cause === 'restore')
      messages.toAsker({ kind: 'outcome' }, PRIORITY.notice);
  },
};

/** `c` is the case after the event. */
export function enqueueMessages<T extends CaseEventType>(
  cases: CaseStore,
  c: Case,
  { type, data }: { type: T; data: CaseEvents[T] },
): void {
  EFFECTS[type](new CaseMessages(cases, c), data);
}
