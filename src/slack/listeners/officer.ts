import { z } from 'zod';
import { casesOnCard } from '../../cases/cards.js';
import type { Case } from '../../cases/case.js';
import { draftOf } from '../../cases/case.js';
import {
  act,
  approve,
  askBack,
  askerReadsCard,
  begin,
  editAndApprove,
  readNote,
  reject,
  retract,
} from '../../desk/actions.js';
import { assign } from '../../desk/assignment.js';
import { closeRecall } from '../../desk/recall.js';
import { sha256 } from '../../domain/hash.js';
import { previewBlocks } from '../views/checks.js';
import {
  askBackForm,
  editedText,
  editForm,
  handOnForm,
  noticeModal,
  rejectForm,
  retractForm,
  typedParts,
} from '../views/forms.js';
import { type ListenerDeps, onClick, onSubmit, requestOf } from './routes.js';

const verdict = z.enum(['fine', 'flagged', 'should_have_been_held']);

/** The buttons and forms on compliance's cards. The desk authorises each one. */
export function listenToOfficers(deps: ListenerDeps): void {
  const { desk, links } = deps;
  const alike = (c: Case): Case[] => casesOnCard(desk.cases, c).filter(({ state }) => state === c.state);

  onClick(deps, 'approve', (click) => approve(desk, requestOf(click)));

  onClick(deps, 'reject', async (click) => {
    const c = await begin(desk, requestOf(click), 'reject');
    await click.show(rejectForm(c, await askerReadsCard(desk, c)));
  });
  onClick(deps, 'note', async (click) => click.show(noticeModal(await readNote(desk, requestOf(click)))));
  onSubmit(deps, 'reject', (form) =>
    reject(desk, requestOf(form), { message: form.value('reason'), note: form.value('note') }),
  );

  onClick(deps, 'edit', async (click) => click.show(editForm(await begin(desk, requestOf(click), 'edit'))));
  onSubmit(deps, 'edit', async (form) => {
    const ballot = { ...requestOf(form), previewed: form.ids[3] ?? '' };
    const preview = await editAndApprove(desk, ballot, (draft) => editedText(draft, form.value));
    if (!preview) return null;
    const shown = { blocks: previewBlocks(preview, links), hash: sha256(preview.text) };
    return editForm(preview.c, typedParts(draftOf(preview.c).text, form.value), shown);
  });

  onClick(deps, 'ask_back', async (click) => {
    const c = await begin(desk, requestOf(click), 'ask back');
    await click.show(askBackForm(c, alike(c)));
  });
  onSubmit(deps, 'ask_back', (form) =>
    askBack(desk, { user: form.user, caseId: form.value('whom') || requestOf(form).caseId }, form.value('question')),
  );

  onClick(deps, 'claim', (click) => assign(desk, requestOf(click), click.user));
  onClick(deps, 'hand_on', async (click) => click.show(handOnForm(await begin(desk, requestOf(click), 'assign'))));
  onSubmit(deps, 'hand_on', (form) => assign(desk, requestOf(form), form.value('officer') || null));

  onClick(deps, 'retract', async (click) => {
    const c = await begin(desk, requestOf(click), 'retract');
    await click.show(retractForm(c, alike(c).length));
  });
  onSubmit(deps, 'retract', (form) => retract(desk, requestOf(form), form.value('reason')));

  onClick(deps, 'needless', (click) => act(desk, requestOf(click), { action: 'mark' }));
  onClick(deps, 'unmark', (click) => act(desk, requestOf(click), { action: 'unmark' }));
  onClick(deps, 'verdict', ({ user, ids: [caseId = '', review = '', chosen] }) =>
    act(desk, { user, caseId }, { action: 'review', review, verdict: verdict.parse(chosen) }),
  );
  onClick(deps, 'recall', ({ user, ids: [review = '', chosen] }) =>
    closeRecall(desk, user, review, verdict.extract(['fine', 'flagged']).parse(chosen)),
  );
}
