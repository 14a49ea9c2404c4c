import type { KnownBlock } from '@slack/web-api';
import { type Case, goesPrivately, shortId } from '../../cases/case.js';
import { earlierInThread } from '../../cases/thread.js';
import type { Desk } from '../../desk/desk.js';
import { documentsOnCards } from '../../desk/library.js';
import { precedentsFor } from '../../desk/precedents.js';
import { recalled } from '../../desk/recall.js';
import { type ContentOf, isForAsker, type Kind, messageKey, type OutboxMessage } from '../../outbox/message.js';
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
import { linkView, removalView } from '../views/library.js';
import type { SlackLinks } from '../views/links.js';
import { type Message, simplified, toMessages } from '../views/messages.js';
import { checkpointView, controlsView, helpView, nudgeView } from '../views/notices.js';
import { recallView, reviewView } from '../views/reviews.js';
import { line, rich } from '../views/rich.js';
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
  recall: (content, { desk, links }) => recallView(content, recalled(desk.cases, content.review), links),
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
  outcome: (_, { subject }) => outcomeView(subject()),
  query: ({ index }, { subject }) => queryView(subject(), index),
  flag: ({ index }, { subject }) => flagView(subject(), index),
  retraction: (_, { subject }) => retractionView(subject()),
  nudge: (content, { subject, links }) => nudgeView(subject(), content, links),
  card: (_, { desk: { cases }, subject, links }) => {
    const c = subject();
    const precedents = c.state === 'held' ? precedentsFor(cases, c) : [];
    return cardView(c, { earlier: earlierInThread(cases, c), precedents, steps: cases.stepsOf(c.id) }, links);
  },
  review: (content, { desk, subject, links }) => {
    const c = subject();
    const review = c.reviews.find(({ id }) => id === content.review);
    return review ? reviewView(c, review, desk.cases.stepsOf(c.id), links) : [];
  },
};

/** What Slack should show for a message, from stored state alone. */
export function render(desk: Desk, links: SlackLinks, outgoing: OutboxMessage): Message[] {
  const c = outgoing.caseId ? desk.cases.get(outgoing.caseId) : null;
  const subject = (): Case => c ?? desk.cases.get('');
  const toAsker = c !== null && isForAsker(outgoing);
  const inThread = outgoing.thread !== null;
  const blocks =
    toAsker && inThread && goesPrivately(c)
      ? privateCaseView()
      : [...(toAsker && !inThread ? aboutQuestion(c, links) : []), ...view(outgoing.content, { desk, links, subject })];
  return toMessages(outgoing.plain ? simplified(blocks) : blocks, c ? `Case ${shortId(c)}, ` : '');
}

function view<K extends Kind>(content: ContentOf<K> & { kind: K }, sources: Sources): KnownBlock[] {
  return VIEWS[content.kind](content, sources);
}

function answerDelivery({ cases, pause }: Desk, c: Case): AnswerDelivery {
  if (cases.outbox.find(messageKey('outcome', c.id))?.delivered) return 'delivered';
  return pause.withholds(c) ? 'withheld' : 'pending';
}
