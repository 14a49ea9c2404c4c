import type { KnownBlock } from '@slack/web-api';
import { type Case, type CaseState, holdOf, shortId } from '../../cases/case.js';
import { can } from '../../cases/decide.js';
import { answerView } from './answer.js';
import { actions, button, context, joined, link, md, mention, section, smallPrint, when } from './blocks.js';
import type { SlackLinks } from './links.js';
import { bold, line, quote, rich } from './rich.js';
import { excerpt } from './text.js';

export const STATE_LABELS: Record<CaseState, string> = {
  queued: '⏳ Waiting its turn',
  running: '⏳ Being researched',
  held: '🔒 With compliance',
  released: '✅ Answered',
  rejected: '⛔ Rejected by compliance',
  expired: '⌛ Expired without a decision',
  withdrawn: '↩️ Withdrawn',
  declined: '🚫 Declined',
  failed: '⚠️ Could not be answered',
  retracted: '❌ Retracted by compliance',
};

const WITHDRAWALS: Record<string, string> = {
  asker: 'You withdrew this question, so it will not be answered.',
  edited: 'You changed the question before it was answered, so I withdrew it. Please ask again in a new message.',
  deleted: 'You deleted the question before it was answered, so I withdrew it.',
};

/** Tells the asker of a hold. The reasons stay on the card, since they may quote the draft. */
export function receiptView(c: Case): KnownBlock[] {
  if (c.state !== 'held') return [context(md`This was held for compliance review. That review is over.`)];
  return [
    section(
      md`🔒 *Held for compliance review.* An officer must approve this answer before you see it. I will tell you the outcome here.`,
    ),
    ...(c.draft?.notices ?? []).flatMap((notice) => smallPrint(`⚠ ${notice}`)),
    context(md`Case ${shortId(c)}`),
    ...actions(can(c, 'withdraw') && button('Withdraw my question', 'withdraw', [c.id])),
  ];
}

/** How the case ended. Only a released case shows any of its draft. */
export function outcomeView(c: Case, links: SlackLinks): KnownBlock[] {
  const message = c.ending?.message ?? '';
  const reference = context(md`Case ${shortId(c)}`);
  if (c.recovered && !c.retraction) {
    const lost =
      c.state === 'retracted'
        ? 'Do not rely on it.'
        : 'The details were lost when my record was restored from a backup. Please ask again.';
    return [section(md`*${STATE_LABELS[c.state]}.* ${lost}`), reference];
  }
  switch (c.state) {
    case 'released':
      return answerView(c, links);
    case 'retracted':
      return [
        ...rich(
          line(bold('❌ Compliance has retracted this answer.'), ' Do not rely on it.'),
          quote(c.retraction?.reason ?? ''),
        ),
        reference,
      ];
    case 'rejected':
      return [
        ...rich(
          line(bold('⛔ Compliance rejected the draft answer,'), ' so it is withheld. The reason given:'),
          quote(message),
        ),
        context(
          joined([c.ending && md`Decided by ${c.ending.by?.name ?? ''}, ${when(c.ending.at)}`, md`Case ${shortId(c)}`]),
        ),
      ];
    case 'expired':
      return [
        section(
          md`⌛ *This question expired.* Compliance did not decide in time, so the draft is neither approved nor rejected.`,
        ),
        reference,
        ...actions(can(c, 'resubmit') && button('Resubmit', 'resubmit', [c.id], 'primary')),
      ];
    case 'withdrawn':
      return [section(md`↩️ *Withdrawn.* ${WITHDRAWALS[c.ending?.cause ?? ''] ?? ''}`), reference];
    case 'declined':
      return rich(line(bold('I cannot take this question. '), message));
    default:
      return [...rich(line(bold('I could not answer this. '), message)), reference];
  }
}

export function queryView(c: Case, index: number): KnownBlock[] {
  const query = holdOf(c).askBacks[index];
  if (!query) return [];
  const open = can(c, 'reply') && index === holdOf(c).askBacks.length - 1;
  const sent = query.replies.filter(({ change }) => change !== 'deleted').length;
  const passedOn =
    sent === 0 ? [] : [sent === 1 ? 'Your reply is with compliance.' : `Your ${sent} replies are with compliance.`];
  const how =
    'All that you write in this thread goes to them until they decide. For a new question, start a new message.';
  const status = [...passedOn, ...(open ? [how] : [])].join(' ') || 'No reply is needed now.';
  return [
    section(md`💬 ${mention(c.asker.id)}, compliance (${query.by.name}) has a question before deciding:`),
    ...rich(quote(query.question)),
    ...smallPrint(status),
    ...actions(open && button('Reply', 'reply', [c.id], 'primary')),
  ];
}

/** A message that is merely replaced notifies nobody, so a retraction and a flag each get a new one. */
export function retractionView(c: Case): KnownBlock[] {
  return [
    section(
      md`❌ ${mention(c.asker.id)}, compliance has retracted my answer in case ${shortId(c)}. Please do not rely on it.`,
    ),
    ...rich(quote(c.retraction?.reason ?? '')),
  ];
}

export function flagView(c: Case, index: number): KnownBlock[] {
  return [
    section(
      md`⚠️ ${mention(c.asker.id)}, compliance has flagged my answer in case ${shortId(c)}: it may be out of date. Please ask again before you rely on it.`,
    ),
    ...rich(quote(c.flags[index]?.notice ?? '')),
  ];
}

/** All that a channel ever sees of a case that is answered privately. It is the same whatever becomes of the case. */
export function privateCaseView(): KnownBlock[] {
  return smallPrint('I will reply to this in a direct message.');
}

/** Heads a message that reaches the asker away from their thread. */
export function aboutQuestion(c: Case, links: SlackLinks): KnownBlock[] {
  return [
    context(
      joined([
        md`About your question${c.amended ? `, which you have ${c.amended}` : `: “${excerpt(c.question, 300)}”`}`,
        link(links.threadUrl(c), 'Open the thread'),
      ]),
    ),
  ];
}
