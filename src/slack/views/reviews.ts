import type { KnownBlock } from '@slack/web-api';
import { type Case, draftOf, type Review, shortId } from '../../cases/case.js';
import { can } from '../../cases/decide.js';
import type { Verdict } from '../../domain/events.js';
import { plural } from '../../domain/plural.js';
import type { Step } from '../../domain/research.js';
import { actions, button, context, DIVIDER, header, joined, link, type Markup, md, section, when } from './blocks.js';
import { clearanceBlocks } from './checks.js';
import { afterReleaseBlocks, evidenceBlocks, questionBlocks } from './evidence.js';
import type { SlackLinks } from './links.js';
import { fromMarkdown } from './markdown.js';
import { quoting } from './messages.js';
import { bold, line, quote, rich } from './rich.js';
import { excerpt } from './text.js';

export const RECALLS_SHOWN = 25;

const VERDICTS: Record<Verdict, string> = {
  fine: 'No action needed',
  should_have_been_held: 'Should have been held',
  flagged: 'Flagged in its thread',
  retracted: 'Retracted',
};

/** The card for a spot check or a reported problem. */
export function reviewView(c: Case, review: Review, steps: readonly Step[], links: SlackLinks): KnownBlock[] {
  // After a restore, the record's draft may not be the text that was released.
  const draft = c.recovered ? null : draftOf(c);
  const text =
    draft?.text ?? c.recovered?.text ?? 'The record lost this text in a restore. Open the thread to read it.';
  const standing = draft?.standing;
  const open = !review.closed;
  const spotCheck = review.cause === 'spot_check';
  return [
    header(spotCheck ? '🎲 Spot check' : '🚩 Problem reported'),
    ...(spotCheck
      ? [
          context(
            standing
              ? md`Picked at random from the uses of standing answer ${shortId({ id: standing.answer })}. Was it the right answer here?`
              : md`Picked at random from the answers released without review. Should it have come to compliance first?`,
          ),
        ]
      : rich(line(bold(review.openedBy?.name ?? ''), ' reported'), quote(review.detail))),
    ...questionBlocks(c, links),
    ...(draft ? clearanceBlocks(c) : []),
    DIVIDER,
    context(md`*ANSWER, AS RELEASED*`),
    ...fromMarkdown(text, links.ownHosts),
    DIVIDER,
    ...(draft ? evidenceBlocks(c, steps) : []),
    ...(review.closed && !c.retraction ? [section(verdictLine(review.closed))] : []),
    ...afterReleaseBlocks(c),
    ...actions(
      open && button(VERDICTS.fine, 'verdict', [c.id, review.id, 'fine'], 'primary'),
      open && !c.hold && button(VERDICTS.should_have_been_held, 'verdict', [c.id, review.id, 'should_have_been_held']),
      Boolean(draft?.evidence.cited.length) && button('See the source', 'source', [c.id, 0]),
      can(c, 'retract') && button('Retract', 'retract', [c.id], 'danger'),
    ),
  ];
}

/** The released answers that cited a document which is no longer current. */
export function recallView(
  recall: { review: string; change: string },
  { shown: cases, total }: { shown: Case[]; total: number },
  links: SlackLinks,
): KnownBlock[] {
  const closing = (c: Case): Review['closed'] => c.reviews.find(({ id }) => id === recall.review)?.closed ?? null;
  const open = cases.some((c) => !closing(c));
  const rows = cases.map((c) => {
    const closed = closing(c);
    const about = joined([
      md`${c.asker.name}`,
      when(c.askedAt),
      link(links.threadUrl(c), `Case ${shortId(c)}`),
      c.retraction ? verdictLine({ ...c.retraction, verdict: 'retracted' }) : closed && verdictLine(closed),
    ]);
    const flag = closed || c.erased ? undefined : button('Flag', 'verdict', [c.id, recall.review, 'flagged']);
    return quoting(`recalled case ${shortId(c)}`, section(md`“${excerpt(c.question, 140)}”\n${about}`, flag));
  });
  const rest = total - rows.length;
  return [
    header('📚 Recall'),
    ...rich(line(recall.change, ' ', bold(`${plural(total, 'released answer')} cited it.`))),
    ...rows,
    ...(rest > 0
      ? [context(md`…and ${rest} more, which move up as you deal with these. The buttons below cover them all.`)]
      : []),
    ...actions(
      open && button('Flag all in their threads', 'recall', [recall.review, 'flagged'], 'primary'),
      open && button(VERDICTS.fine, 'recall', [recall.review, 'fine']),
    ),
  ];
}

function verdictLine({ verdict, by, at }: NonNullable<Review['closed']>): Markup {
  return md`*${VERDICTS[verdict]}:* ${by.name}, ${when(at)}`;
}
