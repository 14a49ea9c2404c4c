import type { KnownBlock } from '@slack/web-api';
import { type Case, type Erased, shortId } from '../../cases/case.js';
import { type LegalHold, openLifting, scopeInWords } from '../../cases/legal-holds.js';
import { plural } from '../../domain/plural.js';
import { approvals, type Vote } from '../../domain/quorum.js';
import type { Reach } from '../../erasure/reach.js';
import type { ContentOf, Kind } from '../../outbox/message.js';
import { STATE_LABELS } from './asker.js';
import {
  actions,
  button,
  context,
  header,
  joined,
  link,
  type Markup,
  md,
  section,
  smallPrint,
  when,
} from './blocks.js';
import type { SlackLinks } from './links.js';
import { bold, bullet, line, quote, rich, titled } from './rich.js';
import { excerpt } from './text.js';

const OUT_OF_REACH = [
  'The asker’s own messages and files in Slack. Ask them, or a Slack admin, to delete those.',
  'Exports that were saved elsewhere, and earlier backups.',
  'What the model’s provider has kept.',
];

/** What stands in for an erased case's message. Its outcome and its card say what happened; the rest are deleted. */
export function erasedView(c: Case, { cause, at }: Erased, kind: Kind): KnownBlock[] {
  if (cause === 'retention' || (kind !== 'outcome' && kind !== 'card')) return [];
  const wasOpen = c.ending?.cause === 'erased';
  const outcome = wasOpen ? 'It was not answered.' : STATE_LABELS[c.state];
  return [
    section(md`🧹 *Compliance has erased the text of this case*, ${when(at)}.`),
    ...(kind === 'card' ? c.votes.filter(({ lapsed }) => !lapsed).map((vote) => context(voteLine(vote))) : []),
    context(joined([md`${outcome}`, md`Case ${shortId(c)}`])),
  ];
}

function voteLine({ decision, by, at }: Vote): Markup {
  return decision === 'approve'
    ? md`✅ *Approved* by ${by.name}, ${when(at)}`
    : md`⛔ *Rejected* by ${by.name}, ${when(at)}`;
}

/** The card of a request to erase. It shows the question only while an officer needs it to decide. */
export function erasureView(c: Case, index: number, reach: Reach, links: SlackLinks): KnownBlock[] {
  const request = c.erasureRequests[index];
  if (!request) return [];
  const [first, ...votes] = request.votes;
  const rejected = votes.some(({ decision }) => decision === 'reject');
  const open = !rejected && !c.erased;
  const about = [
    md`Case ${shortId(c)}`,
    md`asked by ${c.asker.name}, ${when(c.askedAt)}`,
    md`${STATE_LABELS[c.state]}`,
  ];
  const references = (cases: { id: string }[]): string => cases.slice(0, 20).map(shortId).join(', ');
  const copies = references(reach.copies.map((id) => ({ id })));
  return [
    header(rejected ? '⛔ Erasure rejected' : c.erased ? '🧹 Erased' : '🧹 Erase this case?'),
    context(joined([...about, open && c.origin === 'slack' && link(links.threadUrl(c), 'Open the thread')])),
    ...(open ? rich(quote(excerpt(c.question, 300))) : []),
    ...rich(line(bold(`${first?.by.name} asked to erase it: `), request.reason)),
    ...(request.keepUntil ? rich(line(bold('⚠️ '), bold(minimumWarning(request.keepUntil)))) : []),
    ...(open
      ? smallPrint(
          'This cannot be undone. The question, drafts, answer, notes, prompts and files go, and the bot’s messages and uploads that hold them. Who asked, when, the outcome, the votes and this reason stay on the record.',
        )
      : []),
    ...(open && reach.resubmissions.length > 0
      ? smallPrint(`The same question was also asked as ${references(reach.resubmissions)}, which goes with it.`)
      : []),
    ...titled(
      'Out of reach',
      (rejected ? [] : [...OUT_OF_REACH, ...followUpNote(references(reach.quoting)), ...copiesNote(copies)]).map(
        (text) => bullet(text),
      ),
    ),
    ...votes.map((vote) => section(voteLine(vote))),
    ...(c.erased && !rejected ? progressBlocks(c.erased) : []),
    ...(open ? [context(md`*${approvals(request).length} of 2 officers*`)] : []),
    ...actions(
      open && button('Approve', 'erasure', [c.id, index, 'approve'], 'danger'),
      open && button('Reject', 'erasure', [c.id, index, 'reject']),
    ),
  ];
}

export function minimumWarning(keepUntil: string): string {
  return `The policy’s minimum period says to keep this case until ${keepUntil}. Erasing it sooner may break a rule on keeping records.`;
}

function followUpNote(references: string): string[] {
  const note = `The questions and answers of its follow-ups: ${references}. Their prompts lose its words. Erase them too if they repeat it.`;
  return references ? [note] : [];
}

function copiesNote(references: string): string[] {
  const note = `Other people’s cases with the same question or answer: ${references}. Erase them too if those words must go.`;
  return references ? [note] : [];
}

function progressBlocks({ unreached }: Erased): KnownBlock[] {
  if (unreached === null)
    return smallPrint('⏳ The text is gone from the record. Files and messages are being cleared.');
  if (unreached.length === 0) return smallPrint('✓ Finished. The bot’s files and messages are cleared.');
  return titled(
    '⚠️ Finished, but these could not be cleared. Ask an admin to delete them',
    unreached.map((what) => bullet(what)),
  );
}

/** A legal hold's card, or with `lifting`, the card of a request to lift it. */
export function holdView(hold: LegalHold, lifting: number | null): KnownBlock[] {
  const [request, ...votes] = lifting === null ? [] : (hold.liftings[lifting] ?? []);
  const asked = !hold.lifted && openLifting(hold).length > 0;
  const open = asked && lifting === hold.liftings.length - 1;
  const rejected = votes.some(({ decision }) => decision === 'reject');
  const title = rejected ? '⚖️ The legal hold stays' : hold.lifted ? '⚖️ Legal hold lifted' : '⚖️ Legal hold';
  return [
    header(open ? '⚖️ Lift this legal hold?' : title),
    ...rich(line(bold('On: '), scopeInWords(hold.scope)), line(bold('Reason: '), hold.reason)),
    context(
      joined([md`Placed ${hold.by ? md`by ${hold.by.name}, ` : ''}${when(hold.at)}`, md`Hold ${hold.id.slice(0, 8)}`]),
    ),
    ...(request ? [section(md`${request.by.name} asked to lift it, ${when(request.at)}`)] : []),
    ...votes.map((vote) => section(voteLine(vote))),
    ...(hold.lifted || rejected
      ? []
      : smallPrint(
          `Nothing that it covers can be erased. Lifting it takes two officers${asked ? ', and one has asked' : ''}.`,
        )),
    ...actions(
      lifting === null && !hold.lifted && !asked && button('Lift the hold', 'lift', [hold.id]),
      open && button('Approve', 'lift', [hold.id, lifting, 'approve'], 'danger'),
      open && button('Reject', 'lift', [hold.id, lifting, 'reject']),
    ),
  ];
}

const HOLDS_LISTED = 12;

/** The newest first. */
export function holdList(holds: readonly LegalHold[]): KnownBlock[] {
  if (holds.length === 0) return rich(line('No legal hold stands.'));
  const rows = holds
    .toReversed()
    .slice(0, HOLDS_LISTED)
    .map(({ id, scope, reason, at }) =>
      section(md`*On ${scopeInWords(scope)}*, ${when(at)}\n${excerpt(reason, 120)}`, button('Lift', 'lift', [id])),
    );
  const rest = holds.length - rows.length;
  const more = `…and ${rest} more. Add a case, a name or a word of the reason to find one: /countersign keep list WORD`;
  return [...rows, ...(rest > 0 ? smallPrint(more) : [])];
}

export function retentionView({ closedBefore, cases, eraseAt, kept = 0 }: ContentOf<'retention'>): KnownBlock[] {
  const which = md`${plural(cases, 'case')} that closed before ${when(closedBefore)}`;
  if (eraseAt === undefined) {
    return [section(md`🧹 *Retention:* erased the text of ${which}. Kept under legal holds: ${kept}.`)];
  }
  return [
    section(md`🧹 *Retention:* the text of ${which} will be erased after ${when(eraseAt)}.`),
    ...smallPrint(
      'To keep any, use /countersign keep. If these dates look wrong, use /countersign pause and have an operator check the clock and the policy.',
    ),
  ];
}
