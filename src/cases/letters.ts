import type { CaseFact } from '../domain/events.js';
import type { Case } from './case.js';
import { type Address, type Content, type Outbox, PRIORITY } from './outbox.js';
import { holdOf } from './transition.js';

/** The outbox key of a case's one message of this kind. */
export function keyOf(kind: 'progress' | 'receipt' | 'outcome' | 'card', caseId: string): string {
  return `${kind}:${caseId}`;
}

/** Asks for each message that an event creates or outdates. `c` is the case after the event. */
export function wantLetters(outbox: Outbox, c: Case, fact: CaseFact): void {
  const want = (content: Content, address: Address, priority: number = PRIORITY.decision): void => {
    const which = 'index' in content ? `:${content.index}` : '';
    outbox.want({
      key: `${content.kind}:${c.id}${which}`,
      content,
      ...address,
      priority,
      caseId: c.id,
      asker: c.asker.id,
    });
  };
  const refresh = (...kinds: Parameters<typeof keyOf>[0][]): void => {
    for (const kind of kinds) outbox.refresh(keyOf(kind, c.id));
  };
  const thread = { channel: c.channel, thread: c.thread };
  const asker = goesPrivately(c) ? { channel: c.asker.id, thread: null } : thread;
  const lastQuery = (c.hold?.queries.length ?? 0) - 1;

  switch (fact.type) {
    case 'case.started':
    case 'tool.called':
      want({ kind: 'progress' }, thread, PRIORITY.progress);
      break;
    case 'case.held':
      refresh('progress');
      want({ kind: 'receipt' }, thread, PRIORITY.notice);
      want({ kind: 'card' }, { channel: holdOf(c).channel, thread: null });
      break;
    case 'hold.queried':
    case 'hold.answered':
      want({ kind: 'query', index: lastQuery }, asker);
      refresh('card');
      break;
    case 'hold.warned':
    case 'hold.marked':
    case 'draft.edited':
    case 'vote.cast':
      refresh('card');
      break;
    case 'case.released':
    case 'case.rejected':
    case 'case.expired':
    case 'case.withdrawn':
    case 'case.failed':
    case 'case.declined':
      // Someone who floods the bot past their limit must not delay other people's answers.
      want({ kind: 'outcome' }, asker, c.state === 'declined' ? PRIORITY.notice : PRIORITY.decision);
      refresh('card', 'receipt');
      outbox.refresh(`query:${c.id}:${lastQuery}`);
      // A released case's steps are brought up to date once its answer is delivered.
      if (c.state !== 'released') refresh('progress');
      break;
    case 'case.amended':
      refresh('outcome');
      break;
    case 'case.flagged':
      want({ kind: 'flag', index: c.flags.length - 1 }, asker, PRIORITY.notice);
      refresh('outcome');
      break;
    case 'case.retracted':
      refresh('outcome', 'progress', 'receipt', 'card');
      want({ kind: 'retraction' }, asker);
      break;
    case 'review.closed':
      outbox.refresh(fact.data.review);
      break;
    default:
  }
}

/** The tier sends its answers to the asker alone, and the thread is not already theirs alone. */
export function goesPrivately(c: Case): boolean {
  return c.hold?.delivery === 'private' && !c.direct;
}
