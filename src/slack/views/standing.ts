import type { KnownBlock, ModalView, PlainTextOption } from '@slack/web-api';
import { type Case, draftOf, hasOwnContext, repliesOf, shortId, standingOf } from '../../cases/case.js';
import { type StandingStatus, statusOf, type Terms } from '../../cases/standing.js';
import { describeSource } from '../../domain/documents.js';
import { plural } from '../../domain/plural.js';
import { approvals } from '../../domain/quorum.js';
import { markDifferences } from '../../standing/differences.js';
import type { Offer } from '../../standing/give.js';
import { barToStanding } from '../../standing/propose.js';
import {
  actions,
  button,
  context,
  DIVIDER,
  header,
  joined,
  link,
  type Markup,
  md,
  plain,
  section,
  smallPrint,
  when,
} from './blocks.js';
import { findingForOfficer } from './checks.js';
import { answerInputs, form, input, textInput } from './forms.js';
import type { SlackLinks } from './links.js';
import { fromMarkdown } from './markdown.js';
import { quoting } from './messages.js';
import { bold, bullet, line, quote, rich, type Span, titled } from './rich.js';
import { excerpt } from './text.js';

export const STATUS_WORDS: Record<StandingStatus, string> = {
  proposed: 'waiting for approval',
  in_force: 'in force',
  suspended: 'suspended',
  retired: 'retired',
  not_approved: 'not approved',
};

/** The terms that an officer's form begins on, and that a message shows. */
export function currentTerms({ standing }: Case): Terms | null {
  return standing && (standing.voting ? standing.latest : (standing.approved ?? standing.latest));
}

function placeInWords(c: Case): string {
  return c.direct ? 'direct messages' : `#${c.channelName}`;
}

/** `notice` numbers the message. Only the latest has buttons. */
export function standingView(c: Case, notice: number, uses: number, links: SlackLinks): KnownBlock[] {
  const answer = standingOf(c);
  const { voting, suspension, retired, latest, approved, notices } = answer;
  const reference = md`Standing answer ${shortId(c)}`;
  if (notice < notices)
    return [context(md`📌 ${reference} has changed since this message. A later one shows how it stands.`)];
  const terms = currentTerms(c) ?? latest;
  const status = voting ? 'proposed' : statusOf(answer);
  const rejection = voting ? undefined : latest.votes.find(({ decision }) => decision === 'reject');
  return [
    header(`📌 Standing answer: ${STATUS_WORDS[status]}`),
    ...(status === 'suspended' && suspension
      ? rich(
          line(
            bold(suspension.detail),
            c.erased
              ? ' The question goes to review again.'
              : ' The question goes to review until it is renewed. Renew, edit or retire it.',
          ),
        )
      : []),
    ...(c.erased ? [] : termsBlocks(c, terms, links)),
    ...approvals(terms).map(({ by, at }) => context(md`✅ *Approved* by ${by.name}, ${when(at)}`)),
    ...(rejection
      ? [context(md`⛔ *Version ${latest.version} was rejected* by ${rejection.by.name}, ${when(rejection.at)}`)]
      : []),
    ...(status === 'retired' && retired ? [context(md`*Retired* by ${retired.by.name}, ${when(retired.at)}`)] : []),
    context(
      joined([
        voting && md`*${approvals(latest).length} of ${latest.quorum} approvals*`,
        voting && statusOf(answer) === 'in_force' && md`Version ${approved?.version ?? ''} is given meanwhile`,
        uses > 0 && md`Given ${plural(uses, 'time')} so far`,
        md`${reference}, version ${terms.version}`,
        link(links.cardUrl(c), 'Open its case'),
      ]),
    ),
    ...actions(
      voting && button('Approve', 'standing_vote', [c.id, latest.version, 'approve'], 'primary'),
      voting && button('Reject', 'standing_vote', [c.id, latest.version, 'reject'], 'danger'),
      !barToStanding(c) && status === 'suspended' && button('Renew', 'standing', [c.id], 'primary'),
      !barToStanding(c) && button('Edit', 'standing', [c.id]),
      approved !== null && !retired && button('Retire', 'retire', [c.id]),
    ),
  ];
}

function termsBlocks(
  c: Case,
  { wordings, text, evidence, place, reviewOn }: Terms,
  { ownHosts }: SlackLinks,
): KnownBlock[] {
  return [
    ...titled(
      'Given at once to whoever asks',
      wordings.map((wording) => bullet(wording)),
    ),
    DIVIDER,
    ...fromMarkdown(text, ownHosts),
    DIVIDER,
    ...titled(
      '⚠️ The evidence check found',
      evidence.findings.map((finding) => bullet(findingForOfficer(finding))),
    ),
    ...evidence.cited.flatMap((passage) => smallPrint(`📄 Source: ${describeSource(passage)}`)),
    ...smallPrint(
      `${place ? `Only in ${placeInWords(c)}` : 'Wherever its sources may be read'}, until its review on ${reviewOn}.`,
    ),
  ];
}

/** On a waiting card: the standing answer whole, and the two questions with their differences in bold. */
export function offerBlocks(c: Case, { origin, terms, wording }: Offer, { ownHosts }: SlackLinks): KnownBlock[] {
  const marked = (question: string, other: string): Span[] =>
    markDifferences(question, other).map(({ text, differs }) =>
      differs ? { text, style: { bold: true, code: true } } : { text },
    );
  const blocks = [
    ...rich(
      line(bold('📌 A standing answer is close. '), 'Check that the marked differences do not matter.'),
      line('It answers:'),
      quote(...marked(wording, c.question)),
      line('This asks:'),
      quote(...marked(c.question, wording)),
    ),
    ...fromMarkdown(terms.text, ownHosts),
    context(
      md`Approved by ${approvals(terms)
        .map(({ by }) => by.name)
        .join(', ')}  ·  Standing answer ${shortId(origin)}`,
    ),
  ];
  return [
    DIVIDER,
    ...blocks.map((block, index) => quoting(`part ${index + 1} of standing answer ${shortId(origin)}`, block)),
    DIVIDER,
  ];
}

/** The text that the form's answer fields begin with. */
export function standingText(c: Case): string {
  return currentTerms(c)?.text ?? draftOf(c).text;
}

export interface StandingEntries {
  wordings: string;
  text: string;
  onlyWhereAsked: boolean;
  reviewOn: string;
}

export function firstEntries(c: Case, reviewOn: string): StandingEntries {
  const terms = currentTerms(c);
  // A question that leaned on its thread or on a reply would mean something else if it were asked alone.
  const asked = hasOwnContext(c) || repliesOf(c).length > 0 ? '' : c.question.replace(/\s+/g, ' ');
  return {
    wordings: terms?.wordings.join('\n') ?? asked,
    text: standingText(c),
    onlyWhereAsked: Boolean(terms?.place),
    reviewOn,
  };
}

/** `preview` is given when the form comes back with findings. */
export function standingForm(
  c: Case,
  entries: StandingEntries,
  parts: string[],
  preview?: { blocks: KnownBlock[]; hash: string },
): ModalView {
  const option = (label: string, value: string): PlainTextOption => ({ text: plain(excerpt(label, 70)), value });
  const [anywhere, here] = [
    option('Wherever its sources may be read', 'anywhere'),
    option(`Only in ${placeInWords(c)}`, 'here'),
  ];
  const hint =
    'One a line, each a whole question. Only these get the answer at once: case, spacing and punctuation aside.';
  const blocks = [
    ...(preview?.blocks ?? []),
    textInput('wordings', 'Questions that it answers', {
      hint,
      initial: entries.wordings.length <= 3000 ? entries.wordings : '',
    }),
    ...answerInputs(parts),
    input(
      'place',
      'Where it may be given',
      { type: 'radio_buttons', options: [anywhere, here], initial_option: entries.onlyWhereAsked ? here : anywhere },
      false,
    ),
    input('review', 'Review date', { type: 'datepicker', initial_date: entries.reviewOn }, false),
    ...smallPrint(
      'This counts as your approval, and it needs its tier’s quorum. It is suspended on its review date, or when a document that it cites changes.',
    ),
  ];
  const ids = [c.id, String(c.standing?.latest.version ?? 0), preview?.hash ?? ''];
  return form({ name: 'standing', title: 'Standing answer', submit: 'Approve', ids, blocks });
}

export function standingList({ found, total }: { found: Case[]; total: number }, more: string | null): KnownBlock[] {
  if (total === 0) return rich(line('No standing answer matches. An approved card offers “Make standing answer”.'));
  const rows = found.map((c) => {
    const { wordings = [], reviewOn = '' } = currentTerms(c) ?? {};
    const status = statusOf(standingOf(c));
    const details: (Markup | false)[] = [
      md`*${STATUS_WORDS[status]}*`,
      status === 'in_force' && md`review on ${reviewOn}`,
      md`${shortId(c)}`,
    ];
    return section(md`${excerpt(wordings[0] ?? '', 160)}\n${joined(details)}`, button('Show', 'show_standing', [c.id]));
  });
  return [...rich(line(`${plural(total, 'standing answer')}:`)), ...rows, ...(more ? smallPrint(more) : [])];
}
