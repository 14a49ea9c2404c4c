import type { KnownBlock } from '@slack/web-api';
import { authorship, type Case, type Draft, describeChecks, draftOf, shortId } from '../../cases/case.js';
import { can } from '../../cases/decide.js';
import { describeSource } from '../../domain/documents.js';
import { figuresFrom } from '../../domain/findings.js';
import type { ActorStamp } from '../../domain/quorum.js';
import { approvals } from '../../domain/quorum.js';
import { actions, button, context, joined, type Markup, md, smallPrint, when } from './blocks.js';
import type { SlackLinks } from './links.js';
import { fromMarkdown } from './markdown.js';
import { bold, line, rich } from './rich.js';

/** The earlier words are not repeated: the asker may have changed them to take back a customer's details. */
const AMENDED = {
  edited: 'The question has been edited since. This answers it as it was first asked.',
  deleted: 'The question has been deleted since it was answered.',
};

/** A released answer: the stored text, with what code knows about how far to trust it. */
export function answerView(c: Case, { ownHosts }: SlackLinks): KnownBlock[] {
  const draft = draftOf(c);
  const { cited } = draft.evidence;
  return [
    ...c.flags.flatMap(({ notice }) => rich(line(bold('⚠ This answer may be out of date. '), notice))),
    ...(c.amended ? rich(line(AMENDED[c.amended])) : []),
    ...fromMarkdown(draft.text, ownHosts),
    ...warnings(c, draft).flatMap((caution) => smallPrint(`⚠ ${caution}`)),
    ...cited.flatMap((passage) => smallPrint(`📄 Source: ${describeSource(passage)}`)),
    context(
      joined([
        md`${authorship(draft)} ${review(c, draft)}`,
        !draft.standing && md`${describeChecks(draft)}`,
        md`Case ${shortId(c)}`,
      ]),
    ),
    ...actions(
      cited.length > 0 && button('See the source', 'source', [c.id, 0]),
      can(c, 'feedback') && button('Helpful', 'helpful', [c.id]),
      can(c, 'report') && button('Report a problem', 'report', [c.id]),
    ),
  ];
}

function warnings(c: Case, { notices, cautions = [], evidence }: Draft): string[] {
  const asked = figuresFrom(evidence.figures, 'asker').join('; ');
  const untraced = figuresFrom(evidence.figures, 'none').join('; ');
  return [
    ...notices,
    ...cautions,
    ...(c.hold?.warnings ?? []),
    ...(asked ? [`Unverified, taken from your question: ${asked}`] : []),
    ...(untraced ? [`Unverified, not traced to a source: ${untraced}`] : []),
  ];
}

function review(c: Case, { edited, standing }: Draft): Markup {
  const signed = (what: string, votes: readonly ActorStamp[]): Markup | undefined => {
    const last = votes.at(-1);
    return last && md`*${what}:* ${votes.map(({ by }) => by.name).join(', ')}, ${when(last.at)}.`;
  };
  const how = edited ? 'Edited and approved' : 'Reviewed and approved';
  const approved = [
    signed('Standing answer, approved by compliance', standing?.approvals ?? []),
    signed(`${how} by compliance`, approvals(c)),
  ];
  return approved.some(Boolean) ? joined(approved, ' ') : md`*Not reviewed by a person.*`;
}
