import type { KnownBlock } from '@slack/web-api';
import { type Case, shortId } from '../../cases/case.js';
import type { ContentOf } from '../../outbox/message.js';
import { context, joined, link, Markup, md, mention, section, smallPrint, when } from './blocks.js';
import type { SlackLinks } from './links.js';
import { bold, bullet, line, rich, titled } from './rich.js';
import { excerpt } from './text.js';

export function nudgeView(c: Case, { stage, to }: ContentOf<'nudge'>, links: SlackLinks): KnownBlock[] {
  const title = stage === 'reminder' ? '⏰ *Reminder:*' : '🚨 *Escalated:*';
  const called = joined(to.filter((id) => id !== c.asker.id).map(mention), ' ');
  const shown = c.hold?.shown;
  return [
    section(md`${new Markup(title)} “${excerpt(c.question, 140)}” is still waiting for a decision. ${called}`),
    context(
      joined([
        shown && md`Expires ${when(shown.expireAt)}`,
        link(links.cardUrl(c), 'Open the card'),
        md`Case ${shortId(c)}`,
      ]),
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
      command('queue', 'what is waiting, oldest first'),
      command('retract CASE', 'take back a released answer'),
      command('hold | pause | resume', 'hold every answer, answer nothing, or go back to normal'),
      command('publish', 'add a document to the library, or replace one'),
      command('checkpoint', 'sign the ledger now'),
      command('examples', 'officers’ marks, as examples for the policy'),
    ]),
    ...titled('For auditors', [command('export', 'the record, as a file that can be verified')]),
  ];
}
