import type { CaseEvents, Delivery, RecordedEvent } from '../domain/events.js';
import { sha256 } from '../domain/hash.js';
import type { Vote } from '../domain/quorum.js';
import { type ActorStamp, addVote, lapseApprovals } from '../domain/quorum.js';
import { addUsage, NO_USAGE, type Usage } from '../domain/research.js';
import type { AskBack, Reply } from './case.js';
import {
  type Case,
  type CaseState,
  type Draft,
  draftOf,
  erasurePollOf,
  type Hold,
  holdOf,
  isOpen,
  standingOf,
} from './case.js';
import { actorOf, type CaseEvent, checkEvent, checkOpening, isCaseEvent } from './rules.js';
import { withProposal, withSuspension, withVote } from './standing.js';

/** US dollars a million tokens, for a model of unknown price. It is set high, so that the cap fires early, not never. */
export const ASSUMED_PRICE = { input: 5, output: 25 };

/** A case as its events leave it, or null if they hold no question. Events that change no case are passed over. */
export function foldCase(events: Iterable<RecordedEvent>): Case | null {
  let current: Case | null = null;
  for (const event of events) if (isCaseEvent(event)) current = transition(current, event);
  return current;
}

/** The case after one more event. An event that breaks a rule throws `IllegalTransition`. */
export function transition(current: Case | null, event: CaseEvent): Case {
  if (current === null) {
    checkOpening(event);
    return openCase(event);
  }
  checkEvent(current, event);
  return { ...current, ...changesFrom(current, event) };
}

function openCase(event: RecordedEvent<'case.asked'> & { case: string }): Case {
  return {
    ...event.data,
    id: event.case,
    seq: event.seq,
    state: 'queued',
    askedAt: event.at,
    asker: actorOf(event),
    channelName: event.data.channel,
    mentions: [],
    policy: null,
    attempts: 0,
    delivery: null,
    screenedAs: null,
    usage: NO_USAGE,
    files: [],
    context: null,
    chargedUsd: 0,
    toolCalls: 0,
    draft: null,
    hold: null,
    votes: [],
    release: null,
    ending: null,
    retraction: null,
    amended: null,
    flags: [],
    helpful: [],
    reviews: [],
    standing: null,
    erasureRequests: [],
    erased: null,
    recovered: null,
  };
}

function changesFrom(c: Case, event: CaseEvent): Partial<Case> {
  const { at } = event;
  const stamp = (): ActorStamp => ({ by: actorOf(event), at });
  const held = (change: Partial<Hold>): Partial<Case> => ({ hold: { ...holdOf(c), ...change } });
  const ended = (state: CaseState, cause: string | null = null, message: string | null = null): Partial<Case> => ({
    state,
    ending: { at, by: event.actor, cause, message },
  });

  const suspended = (cause: CaseEvents['standing.suspended']['cause'], detail: string): Partial<Case> => ({
    standing: withSuspension(c.standing, { cause, detail, at }),
  });

  switch (event.type) {
    case 'case.asked':
    case 'source.viewed':
      return {};
    case 'case.identified': {
      const { askerName, channelName, mentions = [] } = event.data;
      return { asker: { id: c.asker.id, name: askerName }, channelName, mentions };
    }
    case 'case.attached': {
      const { files } = event.data;
      const late = files.map(({ name }) => `I have not read ${name}. It reached me late: ask again in this thread.`);
      return { files, draft: c.draft && { ...c.draft, notices: [...c.draft.notices, ...late] } };
    }
    case 'case.context_added': {
      const { files, messages, unread } = event.data;
      return { context: { files, messages, unread } };
    }
    case 'case.started':
      return { state: 'running', policy: event.data.policy, attempts: c.attempts + 1 };
    case 'case.screened':
      return { delivery: stricter(c, event.data), screenedAs: event.data.tier ?? c.screenedAs };
    case 'case.requeued':
      return { state: 'queued', attempts: event.data.cause === 'shutdown' ? c.attempts - 1 : c.attempts };
    case 'model.called':
      return { usage: addUsage(c.usage, event.data.usage), chargedUsd: c.chargedUsd + chargeFor(event.data.usage) };
    case 'tool.called':
      return { toolCalls: c.toolCalls + 1 };
    case 'draft.checked':
      return { draft: newDraft(event.data) };
    case 'case.held': {
      const timing = { at, shown: null, reminded: false, escalated: false };
      const untouched = { askBacks: [], facts: 0, assignee: null, warnings: [], needless: null };
      const hold = { ...event.data, card: event.data.card ?? c.id, ...timing, ...untouched };
      return { state: 'held', delivery: stricter(c, event.data), hold };
    }
    case 'hold.joined': {
      const { reasons, from, ...copy } = event.data;
      return { ...held({ reasons }), draft: { ...newDraft(copy), from } };
    }
    case 'hold.separated':
      return held(event.data);
    case 'hold.assigned':
      return held({ assignee: event.data.to });
    case 'hold.extended':
      return held({ shown: { ...event.data, at: holdOf(c).shown?.at ?? at } });
    case 'hold.shown':
      return held({ shown: { ...event.data, at } });
    case 'hold.tightened':
      return { ...held(event.data), delivery: stricter(c, event.data) };
    case 'hold.reminded':
      return held({ reminded: true });
    case 'hold.escalated':
      return held({ reminded: true, escalated: true });
    case 'hold.queried':
      return held({ askBacks: [...holdOf(c).askBacks, { ...stamp(), question: event.data.question, replies: [] }] });
    case 'hold.answered':
      return held({ askBacks: withReply(holdOf(c), { ...event.data, change: 'sent', files: [], at }) });
    case 'hold.replied': {
      const askBacks = withReply(holdOf(c), { ...event.data, at });
      return { ...held({ askBacks, facts: holdOf(c).facts + 1 }), votes: lapseApprovals(c.votes) };
    }
    case 'hold.warned':
      return held({ warnings: [...holdOf(c).warnings, event.data.warning] });
    case 'hold.marked':
      return held({ needless: stamp() });
    case 'hold.unmarked':
      return held({ needless: null });
    case 'draft.edited': {
      const { text, evidence } = event.data;
      const { standing: _, ...before } = draftOf(c);
      const draft = { ...before, text, hash: sha256(text), evidence, edited: stamp() };
      return { draft, votes: lapseApprovals(c.votes) };
    }
    case 'vote.cast':
      return { votes: addVote(c.votes, { ...event.data, ...stamp(), lapsed: false }, event.data.eligible) };
    case 'case.released':
      return { ...ended('released'), release: event.data.release, delivery: c.delivery ?? 'thread' };
    case 'case.rejected':
      return ended('rejected', null, event.data.message);
    case 'case.expired':
      return ended('expired');
    case 'case.withdrawn': {
      const { cause } = event.data;
      return { ...ended('withdrawn', cause), amended: cause === 'asker' ? null : cause };
    }
    case 'case.declined':
      return ended('declined', event.data.cause, event.data.message);
    case 'case.failed':
      return ended('failed', event.data.cause, event.data.message);
    case 'case.retracted':
      return {
        state: 'retracted',
        retraction: { ...stamp(), reason: event.data.reason },
        ...suspended('retracted', 'The answer that it was made from has been retracted.'),
      };
    case 'case.amended':
      return { amended: event.data.cause };
    case 'case.flagged':
      return { flags: [...c.flags, { ...stamp(), notice: event.data.notice }] };
    case 'feedback.given':
      return { helpful: [...c.helpful, actorOf(event).id] };
    case 'review.opened': {
      const { review: id, cause, detail } = event.data;
      return { reviews: [...c.reviews, { id, cause, detail, openedBy: event.actor, openedAt: at, closed: null }] };
    }
    case 'review.closed': {
      const closed = { ...stamp(), verdict: event.data.verdict };
      return { reviews: c.reviews.map((review) => (review.id === event.data.review ? { ...review, closed } : review)) };
    }
    case 'standing.used': {
      const { text, textHash: hash, evidence, model, ...standing } = event.data;
      const screening = c.draft?.screening ?? { tier: standing.tier, reasons: [], skipped: [] };
      const taken = { text, hash, evidence, model, standing, edited: null, notices: [] };
      return { draft: { original: c.draft?.original ?? text, screening, ...taken }, votes: lapseApprovals(c.votes) };
    }
    case 'standing.proposed':
      return { standing: withProposal(c.standing, event.data, stamp()) };
    case 'standing.voted':
      return { standing: withVote(standingOf(c), event.data, stamp()) };
    case 'standing.suspended':
      return suspended(event.data.cause, event.data.detail);
    case 'standing.retired':
      return { standing: { ...standingOf(c), voting: false, retired: stamp() } };
    case 'erasure.requested': {
      const votes: Vote[] = [{ ...stamp(), decision: 'approve', lapsed: false }];
      return { erasureRequests: [...c.erasureRequests, { ...event.data, votes }] };
    }
    case 'erasure.voted': {
      const { decision, eligible } = event.data;
      const votes = addVote(erasurePollOf(c).votes, { ...stamp(), decision, lapsed: false }, eligible);
      const open = c.erasureRequests.at(-1);
      return { erasureRequests: c.erasureRequests.map((each) => (each === open ? { ...each, votes } : each)) };
    }
    case 'case.erased': {
      const { cause, officers } = event.data;
      return {
        erased: { cause, officers, seq: event.seq, at, unreached: null },
        ...(isOpen(c) && ended('withdrawn', 'erased')),
        ...suspended('erased', 'The case that it was made from has been erased.'),
      };
    }
    case 'erasure.finished':
      return { erased: c.erased && { ...c.erased, ...event.data } };
    case 'case.recovered':
      return { ...(isOpen(c) && ended(event.data.state, 'restore')), state: event.data.state, recovered: event.data };
  }
}

function newDraft({ draft, ...checks }: CaseEvents['draft.checked']): Draft {
  return { ...checks, original: draft, text: draft, hash: sha256(draft), edited: null };
}

/** A new reply goes under the last question. A changed one takes its own place. */
function withReply({ askBacks }: Hold, reply: Reply): AskBack[] {
  return askBacks.map((asked, index) => {
    if (reply.change === 'sent')
      return index === askBacks.length - 1 ? { ...asked, replies: [...asked.replies, reply] } : asked;
    return { ...asked, replies: asked.replies.map((each) => (each.ts === reply.ts ? reply : each)) };
  });
}

/** Once the thread has been told that the answer goes privately, it does. */
function stricter(c: Case, { delivery }: { delivery: Delivery | null }): Delivery | null {
  return c.delivery === 'private' ? 'private' : delivery;
}

function chargeFor({ costUsd, inputTokens, outputTokens }: Usage): number {
  return costUsd ?? (inputTokens * ASSUMED_PRICE.input + outputTokens * ASSUMED_PRICE.output) / 1e6;
}
