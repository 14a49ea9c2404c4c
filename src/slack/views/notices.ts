import type { KnownBlock } from '@slack/web-api';
import { type Case, shortId } from '../../cases/case.js';
import { plural } from '../../domain/plural.js';
import type { ContentOf, Digest } from '../../outbox/message.js';
import { STATE_LABELS } from './asker.js';
import { context, header, joined, link, Markup, md, mention, section, smallPrint, when } from './blocks.js';
import type { SlackLinks } from './links.js';
import { quoting } from './messages.js';
import { bold, bullet, line, quote, rich, titled } from './rich.js';
import { excerpt } from './text.js';

export function nudgeView(c: Case, { stage, to }: ContentOf<'nudge'>, links: SlackLinks): KnownBlock[] {
  const title = stage === 'reminder' ? '⏰ *Reminder:*' : '🚨 *Escalated:*';
  const called = joined(to.filter((id) => id !== c.asker.id).map(mention), ' ');
  const shown = c.state === 'held' ? c.hold?.shown : null;
  const standing =
    c.state === 'held'
      ? md`is still waiting for a decision. ${called}`
      : md`no longer waits: ${STATE_LABELS[c.state]}.`;
  return [
    section(md`${new Markup(title)} “${excerpt(c.question, 140)}” ${standing}`),
    whereLine(c, links, shown && md`Expires ${when(shown.expireAt)}`),
  ];
}

function whereLine(c: Case, links: SlackLinks, first?: Markup | null): KnownBlock {
  return context(joined([first, link(links.cardUrl(c), 'Open the card'), md`Case ${shortId(c)}`]));
}

/** A card that merely changes notifies nobody. The reply's words are on the card alone, where they are kept current. */
export function repliedView(c: Case, { to }: ContentOf<'replied'>, links: SlackLinks): KnownBlock[] {
  const lapsed = c.votes.length > 0 ? ' Approvals given before it have lapsed.' : '';
  return [
    section(
      md`💬 ${joined(to.map(mention), ' ')} ${c.asker.name} has replied, or changed a reply, about “${excerpt(c.question, 140)}”.${lapsed}`,
    ),
    whereLine(c, links),
  ];
}

export function retractedView(c: Case, others: number, links: SlackLinks): KnownBlock[] {
  const also = others > 0 ? ` and ${plural(others, 'other')} who shared the card` : '';
  return [
    section(
      md`❌ *${c.retraction?.by.name ?? ''} retracted* the answer to “${excerpt(c.question, 140)}”, given to ${c.asker.name}${also}.`,
    ),
    ...rich(quote(c.retraction?.reason ?? '')),
    whereLine(c, links),
  ];
}

const OVERDUE_SHOWN = 10;

export function digestView(
  { since, waiting, overdue, decided, unanswered }: Digest,
  caseOf: (id: string) => Case,
  links: SlackLinks,
): KnownBlock[] {
  const { approved, rejected, expired, standing } = decided;
  const row = (label: string, id: string, details: (c: Case) => (Markup | null)[]): KnownBlock => {
    const c = caseOf(id);
    return quoting(`${label} ${shortId(c)}`, context(joined([md`“${excerpt(c.question, 140)}”`, ...details(c)])));
  };
  return [
    header('📋 Daily digest'),
    section(md`*Waiting:* ${plural(waiting, 'card')}. *Overdue:* ${overdue.length}.`),
    ...overdue
      .slice(0, OVERDUE_SHOWN)
      .map((id) =>
        row('overdue case', id, (c) => [md`asked ${when(c.askedAt)}`, link(links.cardUrl(c), 'Open the card')]),
      ),
    section(
      md`*Decided since ${when(since)}:* ${approved} approved, ${rejected} rejected, ${expired} expired. ${standing} had a standing answer at once.`,
    ),
    ...(unanswered.length > 0 ? [section(md`*The library could not answer these:*`)] : []),
    ...unanswered.map(({ example, askers }) =>
      row('unanswered case', example, () => [askers > 1 ? md`${askers} people asked the like` : null]),
    ),
  ];
}

/** The rest are in the ledger's event. */
const CHANGES_SHOWN = 25;

export function controlsView({ weaker, other }: ContentOf<'controls'>): KnownBlock[] {
  const listed = (title: string, changes: readonly string[]): KnownBlock[] => {
    const more = changes.length > CHANGES_SHOWN ? [`And ${changes.length - CHANGES_SHOWN} more, on the record.`] : [];
    const shown = [...changes.slice(0, CHANGES_SHOWN).map((change) => excerpt(change, 600)), ...more];
    return titled(
      title,
      shown.map((change) => bullet(change)),
    );
  };
  return [
    ...listed('⚠️ Controls that got weaker', weaker),
    ...listed(weaker.length > 0 ? 'Other changes' : 'A change to Countersign’s controls', other),
  ];
}

export function checkpointView({ seq, token }: ContentOf<'checkpoint'>): KnownBlock[] {
  return [
    ...rich(line(bold('🔏 Ledger checkpoint'), ` at event ${seq}`), { shape: 'code', spans: [{ text: token }] }),
    ...smallPrint(
      'With this line, “countersign audit verify --checkpoint” shows that nothing up to here has been rewritten.',
    ),
  ];
}

export function helpView(): KnownBlock[] {
  const command = (name: string, meaning: string): ReturnType<typeof bullet> =>
    bullet({ text: `/countersign ${name}`, style: { code: true } }, ` ${meaning}`);
  return [
    ...rich(
      line(bold('I can help with questions about the firm’s documents,'), ' with page citations and exact arithmetic.'),
      bullet('Mention me with a question, or send me a direct message. Follow up in the same thread.'),
      bullet(
        'Attach a file, paste cells or mention me in a thread, and I read that too. To ask privately about any message, choose “Ask Countersign” in its menu.',
      ),
      bullet('If you ask for a verdict, a permission or advice, compliance reviews my answer before you see it.'),
      bullet('Every question, step and decision is recorded for audit.'),
    ),
    ...titled('For everyone', [
      command('status', 'where your questions stand'),
      command('docs', 'what I can read here'),
    ]),
    ...titled('For compliance', [
      command('queue [mine] [replied] [TIER] [4h] [page 2]', 'what is waiting, oldest first'),
      command('away | back [@person]', 'mark an officer away, or back'),
      command('standing [WORDS]', 'list or search the standing answers'),
      command('retract CASE', 'take back a released answer'),
      command('erase CASE REASON', 'ask a second officer to approve an erasure'),
      command('keep CASE REASON', 'put a legal hold on a case, a person or a period'),
      command('hold | pause | resume', 'hold every answer, answer nothing, or go back to normal'),
      command('publish', 'add a document to the library, or replace one'),
      command('checkpoint', 'sign the ledger now'),
      command('examples', 'officers’ marks, as examples for the policy'),
    ]),
    ...titled('For auditors', [
      command('export', 'the record, as a file that can be verified'),
      command('who DATE', 'who could approve what on that day'),
    ]),
  ];
}
