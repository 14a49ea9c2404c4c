import type { KnownBlock } from '@slack/web-api';
import type { CaseState, Draft, Reply } from '../../cases/case.js';
import { type Case, draftOf, holdOf, shortId } from '../../cases/case.js';
import { can } from '../../cases/decide.js';
import { filesOn } from '../../cases/files.js';
import { statusOf } from '../../cases/standing.js';
import { approvals } from '../../domain/quorum.js';
import type { Step } from '../../domain/research.js';
import type { Offer } from '../../standing/give.js';
import { barToStanding } from '../../standing/propose.js';
import { actions, button, context, DIVIDER, header, joined, link, type Markup, md, section, when } from './blocks.js';
import { concernBlocks } from './checks.js';
import { afterReleaseBlocks, contextBlocks, evidenceBlocks, questionBlocks } from './evidence.js';
import type { SlackLinks } from './links.js';
import { fromMarkdown } from './markdown.js';
import { quoting } from './messages.js';
import type { Paragraph } from './rich.js';
import { bold, italic, line, quote, rich } from './rich.js';
import { offerBlocks, STATUS_WORDS } from './standing.js';
import { clip, excerpt } from './text.js';

export const CARD_TITLES: Record<Exclude<CaseState, 'queued' | 'running'>, string> = {
  held: '🔒 Review needed',
  released: '✅ Approved',
  rejected: '⛔ Rejected',
  expired: '⌛ Expired',
  withdrawn: '↩️ Withdrawn',
  retracted: '❌ Retracted',
  declined: '🚫 Declined',
  failed: '⚠️ Failed',
};

export interface Background {
  /** Every case that shares the card, this one included. */
  onCard: Case[];
  /** The thread's questions before this one, oldest first. */
  earlier: Case[];
  /** The same question's cases that expired, oldest first. */
  resubmitted: Case[];
  precedents: Case[];
  offer: Offer | null;
  steps: Step[];
}

const EARLIER_SHOWN = 3;

/** The review card: the question, why it is here, the whole draft, the evidence, and last the decision. */
export function cardView(c: Case, background: Background, links: SlackLinks): KnownBlock[] {
  const { onCard, earlier, resubmitted, precedents, offer, steps } = background;
  const hold = holdOf(c);
  const draft = draftOf(c);
  return [
    header(`${CARD_TITLES[c.state === 'queued' || c.state === 'running' ? 'held' : c.state]} · ${hold.tier}`),
    // A follow-up means little alone, and an officer cannot open someone else's direct messages.
    ...earlier
      .filter((other) => !other.hold || other.hold.channel === hold.channel)
      .slice(-EARLIER_SHOWN)
      .map((other) => quoting(`earlier case ${shortId(other)}`, context(earlierLine(other)))),
    ...questionBlocks(c, links),
    ...sharingBlocks(c, onCard),
    ...contextBlocks(c),
    ...concernBlocks(c),
    DIVIDER,
    context(draftHeading(draft)),
    ...fromMarkdown(draft.text, links.ownHosts),
    DIVIDER,
    ...evidenceBlocks(c, steps),
    ...resubmitted.flatMap((before) =>
      exchangeBlocks(before).map((block, index) =>
        quoting(`part ${index + 1} of the exchange in ${shortId(before)}`, block),
      ),
    ),
    ...exchangeBlocks(c),
    ...precedents.map((other) => quoting(`precedent ${shortId(other)}`, context(precedentLine(other, links)))),
    ...(offer ? offerBlocks(c, offer, links) : []),
    ...decisionBlocks(c, onCard),
    ...fileButtons(c),
    ...buttons(c, offer),
  ];
}

function draftHeading({ edited, standing, model }: Draft): Markup {
  if (standing) return md`*STANDING ANSWER ${shortId({ id: standing.answer })}*, in place of the draft`;
  return edited ? md`*DRAFT ANSWER*, as edited by ${edited.by.name}` : md`*DRAFT ANSWER*, by ${model}`;
}

function sharingBlocks(c: Case, onCard: readonly Case[]): KnownBlock[] {
  const others = onCard.filter(({ id }) => id !== c.id);
  const describe = (other: Case): string => {
    const state = other.erased ? ', erased' : other.state === c.state ? '' : `, ${other.state}`;
    return `${other.asker.name} (${other.direct ? 'direct message' : `#${other.channelName}`}, ${shortId(other)}${state})`;
  };
  const title = c.state === 'held' ? 'Also waiting, with the same question: ' : 'Also asked by: ';
  const blocks = others.length > 0 ? rich(line(bold(title), others.map(describe).join('; '))) : [];
  return blocks.map((block, index) => quoting(`the other askers, part ${index + 1}`, block));
}

function exchangeBlocks({ hold, asker, state }: Case): KnownBlock[] {
  const said = ({ change, reply, files }: Reply): Paragraph => {
    if (change === 'deleted') return quote(italic('They have deleted this reply.'));
    const notes = [...files.map(({ name }) => `📎 ${name}`), ...(change === 'edited' ? ['(edited)'] : [])];
    return quote(reply, italic(notes.map((note) => `  ${note}`).join('')));
  };
  return (hold?.askBacks ?? []).flatMap(({ by, question, replies }) =>
    rich(
      line(bold(`${by.name} asked back${state === 'expired' ? ', before it expired' : ''}`)),
      quote(question),
      replies.length > 0
        ? line(bold(`${asker.name} replied`))
        : line(state === 'held' ? 'No reply yet.' : 'There was no reply.'),
      ...replies.map(said),
    ),
  );
}

function earlierLine({ asker, question }: Case): Markup {
  return md`Earlier in the thread, ${asker.name} asked: “${excerpt(question, 400)}”`;
}

function precedentLine(c: Case, links: SlackLinks): Markup {
  const approved = `${c.release === 'edited' ? 'edited and ' : ''}approved`;
  const outcome = c.state === 'released' ? approved : c.state;
  const isRecalled = c.reviews.some(({ cause, closed }) => cause === 'recall' && !closed);
  const deciders =
    c.state === 'released' ? approvals(c).map(({ by }) => by.name) : [(c.retraction ?? c.ending)?.by?.name];
  const why = c.retraction?.reason ?? c.ending?.message;
  return joined([
    md`*Precedent:* “${excerpt(c.question, 140)}” was *${outcome}* by ${deciders.join(', ')}${why ? `: ${excerpt(why, 120)}` : ''}`,
    c.state === 'released' && c.flags.length > 0 && md`⚠️ *since flagged as possibly out of date*`,
    c.state === 'released' && isRecalled && md`⚠️ *under recall*`,
    c.ending && when(c.ending.at),
    link(links.cardUrl(c), `Case ${shortId(c)}`),
  ]);
}

function decisionBlocks(c: Case, onCard: readonly Case[]): KnownBlock[] {
  const { quorum, needless, assignee } = holdOf(c);
  const waiting = onCard.filter(({ state }) => state === 'held').length;
  const votes = c.votes.flatMap(({ decision, by, at, lapsed, message, note, noteHidden }) => {
    if (lapsed)
      return [
        context(md`The approval by ${by.name} has lapsed: the text, the asker’s reply or the approvers have changed.`),
      ];
    if (decision === 'approve') return [section(md`✅ *Approved* by ${by.name}, ${when(at)}`)];
    const internal = note && !noteHidden ? [line('Internal note, not shown to the asker:'), quote(note)] : [];
    return [section(md`⛔ *Rejected* by ${by.name}, ${when(at)}`), ...rich(quote(message ?? ''), ...internal)];
  });
  const needs = quorum > 1 ? md`*${approvals(c).length} of ${quorum} approvals*` : md`Needs one approval`;
  const goes = md`The answer goes ${c.delivery === 'private' ? 'privately to the asker' : 'to the thread'}`;
  return [
    ...votes,
    ...(c.state === 'held'
      ? [
          context(
            joined([
              needs,
              waiting > 1 && md`*One decision answers all ${waiting}*`,
              goes,
              assignee && md`Claimed by *${assignee.name}*`,
            ]),
          ),
        ]
      : closingBlocks(c)),
    ...afterReleaseBlocks(c),
    ...(c.standing ? [context(md`📌 Its standing answer is ${STATUS_WORDS[statusOf(c.standing)]}.`)] : []),
    ...(needless ? [context(md`${needless.by.name} marked this “need not have been held”.`)] : []),
  ];
}

function closingBlocks({ state, ending }: Case): KnownBlock[] {
  if (!ending) return [];
  if (state === 'expired')
    return [section(md`⌛ *Expired* without a decision, ${when(ending.at)}. The asker may resubmit it.`)];
  if (state === 'failed')
    return [section(md`⚠️ *Closed unanswered*, ${when(ending.at)}. The asker was told: ${ending.message ?? ''}`)];
  if (state !== 'withdrawn') return [];
  const how = ending.cause === 'asker' ? '' : `, who ${ending.cause} the question`;
  return [section(md`↩️ *Withdrawn* by the asker${how}, ${when(ending.at)}`)];
}

function fileButtons(c: Case): KnownBlock[] {
  const files = filesOn(c).map(({ name }, index) => button(`Open ${clip(name, 50)}`, 'file', [c.id, index]));
  return actions(...files.slice(0, 25));
}

function buttons(c: Case, offer: Offer | null): KnownBlock[] {
  const { hash, evidence } = draftOf(c);
  const { facts, assignee } = holdOf(c);
  const seen = [c.id, hash, facts];
  const hiddenNote = c.votes.some(({ note, noteHidden }) => note && noteHidden);
  const mayStand = !barToStanding(c) && (!c.standing || ['retired', 'not_approved'].includes(statusOf(c.standing)));
  return actions(
    can(c, 'approve') && button('Approve', 'approve', seen, 'primary'),
    can(c, 'edit') && button('Edit', 'edit', seen),
    can(c, 'reject') && button('Reject', 'reject', seen, 'danger'),
    offer !== null &&
      button('Use the standing answer', 'use_standing', [...seen, offer.origin.id, offer.terms.version]),
    can(c, 'ask back') && button('Ask back', 'ask_back', [c.id]),
    can(c, 'assign') && (assignee ? button('Hand on', 'hand_on', [c.id]) : button('Claim', 'claim', [c.id])),
    mayStand && c.state === 'released' && button('Make standing answer', 'standing', [c.id]),
    evidence.cited.length > 0 && button('See the source', 'source', [c.id, 0]),
    hiddenNote && button('Read the internal note', 'note', [c.id]),
    can(c, 'mark') && button('Need not have been held', 'needless', [c.id]),
    can(c, 'unmark') && button('Undo the mark', 'unmark', [c.id]),
    can(c, 'retract') && button('Retract', 'retract', [c.id], 'danger'),
  );
}
