import type { KnownBlock } from '@slack/web-api';
import { casesOnCard, leadOf, stepsBehind } from '../../cases/cards.js';
import { type Case, goesPrivately, shortId } from '../../cases/case.js';
import { precedentsFor } from '../../cases/precedents.js';
import type { CaseStore } from '../../cases/store.js';
import { earlierInThread } from '../../cases/thread.js';
import type { Desk } from '../../desk/desk.js';
import { documentsOnCards } from '../../desk/library.js';
import { recalled } from '../../desk/recall.js';
import { findHold } from '../../erasure/keep.js';
import { reachOf } from '../../erasure/reach.js';
import { type ContentOf, isForAsker, type Kind, messageKey, type OutboxMessage } from '../../outbox/message.js';
import { findOffer } from '../../standing/give.js';
import {
  aboutQuestion,
  flagView,
  outcomeView,
  privateCaseView,
  queryView,
  receiptView,
  retractionView,
} from '../views/asker.js';
import { cardView } from '../views/card.js';
import { erasedView, erasureView, holdView, retentionView } from '../views/erasure.js';
import { linkView, removalView } from '../views/library.js';
import type { SlackLinks } from '../views/links.js';
import { type Message, quotedIn, simplified, toMessages } from '../views/messages.js';
import {
  checkpointView,
  controlsView,
  digestView,
  helpView,
  nudgeView,
  repliedView,
  retractedView,
} from '../views/notices.js';
import { RECALLS_SHOWN, recallView, reviewView } from '../views/reviews.js';
import { line, rich } from '../views/rich.js';
import { standingView } from '../views/standing.js';
import { type AnswerDelivery, progressView } from '../views/steps.js';

interface Sources {
  desk: Desk;
  links: SlackLinks;
  /** The case that the message is about. It throws for a kind that has none. */
  subject: () => Case;
}

const VIEWS: { [K in Kind]: (content: ContentOf<K>, sources: Sources) => KnownBlock[] } = {
  alert: ({ text }) => rich(line(text)),
  controls: controlsView,
  help: helpView,
  checkpoint: checkpointView,
  recall: (content, { desk, links }) => recallView(content, recalled(desk.cases, content.review, RECALLS_SHOWN), links),
  digest: ({ digest }, { desk, links }) => digestView(digest, (id) => desk.cases.get(id), links),
  retention: retentionView,
  keep: ({ keep, lifting }, { desk }) => holdView(findHold(desk.cases, keep), lifting),
  erasure: ({ index }, { desk, subject, links }) =>
    erasureView(subject(), index, reachOf(desk.cases, subject()), links),
  standing: ({ notice }, { desk, subject, links }) =>
    standingView(subject(), notice, desk.cases.givenStanding(subject().id).length, links),
  retracted: ({ others }, { subject, links }) => retractedView(subject(), others, links),
  replied: (content, { subject, links }) => repliedView(subject(), content, links),
  published: ({ text }) => rich(line(text)),
  link: ({ id }, { desk }) => {
    const proposal = desk.library.links.proposals().find((known) => known.id === id);
    return proposal ? linkView(proposal, documentsOnCards(desk)) : [];
  },
  removal: ({ id }, { desk }) => {
    const removal = desk.library.removals.find(id);
    return removal ? removalView(removal, documentsOnCards(desk)) : [];
  },
  progress: (_, { desk, subject }) => {
    const c = subject();
    return progressView(c, c.toolCalls > 0 ? desk.cases.stepsOf(c.id) : [], answerDelivery(desk, c));
  },
  receipt: (_, { subject }) => receiptView(subject()),
  outcome: (_, { subject, links }) => outcomeView(subject(), links),
  query: ({ index }, { subject }) => queryView(subject(), index),
  flag: ({ index }, { subject }) => flagView(subject(), index),
  retraction: (_, { subject }) => retractionView(subject()),
  nudge: (content, { subject, links }) => nudgeView(subject(), content, links),
  card: (_, { desk, subject, links }) => {
    const c = subject();
    const { cases } = desk;
    const background = {
      onCard: casesOnCard(cases, c),
      earlier: earlierInThread(cases, c).filter(({ erased }) => !erased),
      resubmitted: earlierSubmissions(cases, c),
      precedents: c.state === 'held' ? precedentsFor(cases, c) : [],
      offer: findOffer(desk, c),
      steps: stepsBehind(cases, c),
    };
    return cardView(c, background, links);
  },
  review: (content, { desk, subject, links }) => {
    const c = subject();
    const review = c.reviews.find(({ id }) => id === content.review);
    return review ? reviewView(c, review, stepsBehind(desk.cases, c), links) : [];
  },
};

export interface Rendered {
  messages: Message[];
  /** The case whose words they show, and the references of any others that they quote. */
  caseId: string | null;
  quotes: string[];
}

/** What Slack should show for a message, from stored state alone. No message at all means that it is deleted. */
export function render(desk: Desk, links: SlackLinks, outgoing: OutboxMessage): Rendered {
  const c = subjectOf(desk, outgoing);
  const blocks = blocksFor(outgoing, c, { desk, links, subject: () => c ?? desk.cases.get('') });
  return {
    messages: toMessages(outgoing.plain ? simplified(blocks) : blocks, c ? `Case ${shortId(c)}, ` : ''),
    caseId: c?.id ?? null,
    quotes: [...quotedIn(blocks), ...(c && c.id !== outgoing.caseId ? [shortId(c)] : [])],
  };
}

/** A shared card, and a reminder of it, are about whichever of its cases leads it now. */
function subjectOf({ cases }: Desk, { caseId, content }: OutboxMessage): Case | null {
  if (!caseId) return null;
  if (content.kind === 'card') return leadOf(cases.onCard(content.card ?? caseId)) ?? cases.get(caseId);
  const c = cases.get(caseId);
  return content.kind === 'nudge' ? (leadOf(casesOnCard(cases, c)) ?? c) : c;
}

function blocksFor(outgoing: OutboxMessage, c: Case | null, sources: Sources): KnownBlock[] {
  const { content, thread } = outgoing;
  const toAsker = c !== null && isForAsker(outgoing);
  if (toAsker && thread !== null && goesPrivately(c)) return privateCaseView();
  // These two go on telling compliance what the erasure did.
  if (c?.erased && content.kind !== 'erasure' && content.kind !== 'standing')
    return erasedView(c, c.erased, content.kind);
  return [...(toAsker && thread === null ? aboutQuestion(c, sources.links) : []), ...view(content, sources)];
}

function earlierSubmissions(cases: CaseStore, { resubmits }: Case): Case[] {
  const before = resubmits && cases.find(resubmits);
  return before && !before.erased ? [...earlierSubmissions(cases, before), before] : [];
}

function view<K extends Kind>(content: ContentOf<K> & { kind: K }, sources: Sources): KnownBlock[] {
  return VIEWS[content.kind](content, sources);
}

function answerDelivery({ cases, pause }: Desk, c: Case): AnswerDelivery {
  if (cases.outbox.find(messageKey('outcome', c.id))?.delivered) return 'delivered';
  return pause.withholds(c) ? 'withheld' : 'pending';
}
