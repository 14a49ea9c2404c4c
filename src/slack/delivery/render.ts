import type { KnownBlock } from '@slack/web-api';
import { type Case, shortId } from '../../cases/case.js';
import { keyOf } from '../../cases/letters.js';
import type { Content, Letter } from '../../cases/outbox.js';
import { earlierInThread } from '../../cases/thread.js';
import type { Desk } from '../../desk/desk.js';
import { precedentsFor } from '../../desk/precedents.js';
import { recalled } from '../../desk/recall.js';
import { aboutQuestion, flagView, outcomeView, queryView, receiptView, retractionView } from '../views/asker.js';
import { cardView } from '../views/card.js';
import { type Message, simplified, toMessages } from '../views/messages.js';
import { checkpointView, helpView, nudgeView } from '../views/notices.js';
import { recallView, reviewView } from '../views/reviews.js';
import { line, rich } from '../views/rich.js';
import type { Scene } from '../views/scene.js';
import { type AnswerDelivery, progressView } from '../views/steps.js';

const FOR_COMPLIANCE: ReadonlySet<Content['kind']> = new Set(['card', 'nudge', 'review', 'recall']);

/** Whether the letter shows a draft or other people's questions, and so may enter only a private channel. */
export function forCompliance({ content }: Letter): boolean {
  return FOR_COMPLIANCE.has(content.kind);
}

/** What Slack should show for a letter, from stored state alone. */
export function render(desk: Desk, scene: Scene, letter: Letter): Message[] {
  const c = letter.caseId ? desk.cases.get(letter.caseId) : null;
  const away = c && !forCompliance(letter) && letter.thread === null;
  const blocks = [...(away ? aboutQuestion(c, scene) : []), ...blocksOf(desk, scene, letter.content, c)];
  return toMessages(letter.plain ? simplified(blocks) : blocks, c ? `Case ${shortId(c)}, ` : '');
}

function blocksOf(desk: Desk, scene: Scene, content: Content, c: Case | null): KnownBlock[] {
  if (content.kind === 'alert') return rich(line(content.text));
  if (content.kind === 'help') return helpView(content.attachments);
  if (content.kind === 'checkpoint') return checkpointView(content);
  if (content.kind === 'recall') return recallView(content, recalled(desk.cases, content.review), scene);
  if (!c) return [];
  switch (content.kind) {
    case 'progress':
      return progressView(c, answerDelivery(desk, c));
    case 'receipt':
      return receiptView(c);
    case 'outcome':
      return outcomeView(c);
    case 'query':
      return queryView(c, content.index);
    case 'flag':
      return flagView(c, content.index);
    case 'retraction':
      return retractionView(c);
    case 'card': {
      const precedents = c.state === 'held' ? precedentsFor(desk.cases, c) : [];
      return cardView(c, { earlier: earlierInThread(desk.cases, c), precedents }, scene);
    }
    case 'nudge':
      return nudgeView(c, content, scene);
    case 'review':
      return c.reviews.filter(({ id }) => id === content.review).flatMap((review) => reviewView(c, review, scene));
  }
}

function answerDelivery({ cases, brake }: Desk, c: Case): AnswerDelivery {
  if (cases.outbox.find(keyOf('outcome', c.id))?.delivered) return 'delivered';
  return brake.withholds(c) ? 'withheld' : 'pending';
}
