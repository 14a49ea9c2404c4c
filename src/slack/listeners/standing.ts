import type { KnownBlock } from '@slack/web-api';
import { type Case, standingOf } from '../../cases/case.js';
import { inRoleOnCase } from '../../desk/actions.js';
import { findRemit, inRole } from '../../desk/desk.js';
import { ROWS } from '../../desk/overview.js';
import { decision } from '../../domain/case-events.js';
import { sha256 } from '../../domain/hash.js';
import { dayAtFirm } from '../../policy/working-hours.js';
import { useOffer } from '../../standing/give.js';
import { beginProposal, propose, REVIEW_DAYS, retire, voteOnProposal } from '../../standing/propose.js';
import { plain } from '../views/blocks.js';
import { previewBlocks } from '../views/checks.js';
import { editedText, partsOf, typedParts } from '../views/forms.js';
import {
  firstEntries,
  type StandingEntries,
  standingForm,
  standingList,
  standingText,
  standingView,
} from '../views/standing.js';
import { type Invocation, type ListenerDeps, onClick, onSubmit, requestOf, type Submission } from './routes.js';

/** The buttons and the form of standing answers. */
export function listenForStandingAnswers(deps: ListenerDeps): void {
  const { desk, links } = deps;
  onClick(deps, 'standing', async (click) => {
    const c = await beginProposal(desk, requestOf(click));
    const entries = firstEntries(c, dayAtFirm(desk.cases.ledger.clock(), desk.policy.firm, REVIEW_DAYS.usual));
    await click.show(standingForm(c, entries, partsOf(entries.text)));
  });
  onSubmit(deps, 'standing', async (form) => {
    const [, version, previewed = ''] = form.ids;
    const result = await propose(desk, requestOf(form), (c) => {
      const entries = entriesOf(c, form);
      return { ...entries, wordings: entries.wordings.split('\n'), version: Number(version), previewed };
    });
    if (!('evidence' in result)) return null;
    const preview = { blocks: previewBlocks(result, links), hash: sha256(result.text) };
    return standingForm(result.c, entriesOf(result.c, form), typedParts(standingText(result.c), form.value), preview);
  });
  onClick(deps, 'standing_vote', ({ user, ids: [caseId = '', version, chosen] }) =>
    voteOnProposal(desk, { user, caseId }, Number(version), decision.parse(chosen)),
  );
  onClick(deps, 'retire', async (click) => {
    await retire(desk, requestOf(click));
    return 'It is retired. Its questions go to review again.';
  });
  onClick(deps, 'use_standing', (click) =>
    useOffer(desk, requestOf(click), { answer: click.ids[3] ?? '', version: Number(click.ids[4]) }),
  );
  onClick(deps, 'show_standing', async (click) => {
    const c = await inRoleOnCase(
      desk,
      { ...requestOf(click), role: 'officer' },
      'see standing answer',
      (found) => found,
    );
    const blocks = standingView(c, standingOf(c).notices, desk.cases.givenStanding(c.id).length, links);
    await click.show({
      type: 'modal',
      title: plain('Standing answer'),
      close: plain('Close'),
      blocks: blocks.slice(-100),
    });
  });
}

function entriesOf(c: Case, { value }: Submission): StandingEntries {
  const text = editedText(standingText(c), value).trim();
  return { wordings: value('wordings'), text, onlyWhereAsked: value('place') === 'here', reviewOn: value('review') };
}

export function standingCommand({ desk }: ListenerDeps, { user, rest }: Invocation): Promise<KnownBlock[]> {
  return inRole(desk, { user, role: 'approver' }, 'standing', async () => {
    const [, words = '', number = '1'] = /^(.*?)\s*(?:\bpage (\d{1,6}))?$/s.exec(rest.toLowerCase()) ?? [];
    const page = { number: Math.max(1, Number(number)), size: ROWS };
    const list = desk.cases.searchStanding(
      words.split(/\s+/).filter(Boolean),
      (await findRemit(desk, user)) ?? (() => false),
      page,
    );
    const next = `For more: /countersign standing ${words && `${words} `}page ${page.number + 1}`;
    return standingList(list, list.total > page.number * ROWS ? next : null);
  });
}
