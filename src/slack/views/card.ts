import type { KnownBlock } from '@slack/web-api';
import { type Case, draftOf, holdOf, shortId } from '../../cases/case.js';
import { can } from '../../cases/decide.js';
import { approvals } from '../../domain/quorum.js';
import type { Step } from '../../domain/research.js';
import { actions, button, context, DIVIDER, header, joined, link, type Markup, md, section, when } from './blocks.js';
import { concernBlocks } from './checks.js';
import { evidenceBlocks, questionBlocks } from './evidence.js';
import type { SlackLinks } from './links.js';
import { fromMarkdown } from './markdown.js';
import { quoting } from './messages.js';
import { bold, line, quote, rich } from './rich.js';
import { excerpt } from './text.js';

const TITLES: Partial<Record<Case['state'], string>> = {
  held: '🔒 Review needed',
  released: '✅ Approved',
  rejected: '⛔ Rejected',
  expired: '⌛ Expired',
  withdrawn: '↩️ Withdrawn',
  retracted: '❌ Retracted',
};

export interface Background {
  /** The thread's questions before this one, oldest first. */
  earlier: Case[];
  precedents: Case[];
  steps: Step[];
}

const EARLIER_SHOWN = 3;

/** The review card: the question, why it is here, the whole draft, the evidence, and last the decision. */
export function cardView(c: Case, { earlier, precedents, steps }: Background, links: SlackLinks): KnownBlock[] {
  const hold = holdOf(c);
  const draft = draftOf(c);
  return [
    header(`${TITLES[c.state] ?? '⚠️ Failed'} · ${hold.tier}`),
    // A follow-up means little alone, and an officer cannot open someone else's direct messages.
    ...earlier
      .filter((other) => !other.hold || other.hold.channel === hold.channel)
      .slice(-EARLIER_SHOWN)
      .map((other) => quoting(`earlier case ${shortId(other)}`, context(earlierLine(other)))),
    ...questionBlocks(c, links),
    ...concernBlocks(c),
    DIVIDER,
    context(
      draft.edited ? md`*DRAFT ANSWER*, as edited by ${draft.edited.by.name}` : md`*DRAFT ANSWER*, by ${draft.model}`,
    ),
    ...fromMarkdown(draft.text),
    DIVIDER,
    ...evidenceBlocks(c, steps),
    ...hold.askBacks.flatMap(({ by, question, reply }) =>
      rich(
        line(bold(`${by.name} asked back`)),
        quote(question),
        ...(reply ? [line(bold(`${c.asker.name} replied`)), quote(reply.reply)] : [line('No reply yet.')]),
      ),
    ),
    ...precedents.map((other) => quoting(`precedent ${shortId(other)}`, context(precedentLine(other, links)))),
    ...decisionBlocks(c),
    ...buttons(c),
  ];
}

function earlierLine({ asker, question }: Case): Markup {
  return md`Earlier in the thread, ${asker.name} asked: “${excerpt(question, 400)}”`;
}

function precedentLine(c: Case, links: SlackLinks): Markup {
  const outcome = c.state !== 'released' ? c.state : c.release === 'edited' ? 'edited and approved' : 'approved';
  const deciders =
    c.state === 'released' ? approvals(c).map(({ by }) => by.name) : [(c.retraction ?? c.ending)?.by?.name];
  const why = c.retraction?.reason ?? c.ending?.message;
  return joined([
    md`*Precedent:* “${excerpt(c.question, 140)}” was *${outcome}* by ${deciders.join(', ')}${why ? `: ${excerpt(why, 120)}` : ''}`,
    c.ending && when(c.ending.at),
    link(links.cardUrl(c), `Case ${shortId(c)}`),
  ]);
}

function decisionBlocks(c: Case): KnownBlock[] {
  const { quorum, needless } = holdOf(c);
  const votes = c.votes.flatMap(({ decision, by, at, lapsed, message, note, noteHidden }) => {
    if (lapsed) return [context(md`The approval by ${by.name} has lapsed: the text or the approvers have changed.`)];
    if (decision === 'approve') return [section(md`✅ *Approved* by ${by.name}, ${when(at)}`)];
    const internal = note && !noteHidden ? [line('Internal note, not shown to the asker:'), quote(note)] : [];
    return [section(md`⛔ *Rejected* by ${by.name}, ${when(at)}`), ...rich(quote(message ?? ''), ...internal)];
  });
  const needs = quorum > 1 ? md`*${approvals(c).length} of ${quorum} approvals*` : md`Needs one approval`;
  const goes = md`The answer goes ${c.delivery === 'private' ? 'privately to the asker' : 'to the thread'}`;
  return [
    ...votes,
    ...(c.state === 'held' ? [context(joined([needs, goes]))] : closingBlocks(c)),
    ...(needless ? [context(md`${needless.by.name} marked this “need not have been held”.`)] : []),
  ];
}

function closingBlocks({ state, ending, retraction }: Case): KnownBlock[] {
  if (retraction)
    return [
      section(md`❌ *Retracted* by ${retraction.by.name}, ${when(retraction.at)}`),
      ...rich(quote(retraction.reason)),
    ];
  if (!ending) return [];
  if (state === 'expired')
    return [section(md`⌛ *Expired* without a decision, ${when(ending.at)}. The asker may resubmit it.`)];
  if (state === 'failed')
    return [section(md`⚠️ *Closed unanswered*, ${when(ending.at)}. The asker was told: ${ending.message ?? ''}`)];
  if (state !== 'withdrawn') return [];
  const how = ending.cause === 'asker' ? '' : `, who ${ending.cause} the question`;
  return [section(md`↩️ *Withdrawn* by the asker${how}, ${when(ending.at)}`)];
}

function buttons(c: Case): KnownBlock[] {
  const { hash, evidence } = draftOf(c);
  const hiddenNote = c.votes.some(({ note, noteHidden }) => note && noteHidden);
  return actions(
    can(c, 'approve') && button('Approve', 'approve', [c.id, hash], 'primary'),
    can(c, 'edit') && button('Edit', 'edit', [c.id, hash]),
    can(c, 'reject') && button('Reject', 'reject', [c.id, hash], 'danger'),
    can(c, 'ask back') && button('Ask back', 'ask_back', [c.id]),
    evidence.cited.length > 0 && button('See the source', 'source', [c.id, 0]),
    hiddenNote && button('Read the internal note', 'note', [c.id]),
    can(c, 'mark') && button('Need not have been held', 'needless', [c.id]),
    can(c, 'unmark') && button('Undo the mark', 'unmark', [c.id]),
    can(c, 'retract') && button('Retract', 'retract', [c.id], 'danger'),
  );
}
