import { z } from 'zod';
import { act, approve, askerReadsCard, begin, editAndApprove, readNote, reject } from '../../desk/actions.js';
import { closeRecall } from '../../desk/recall.js';
import { askBackForm, editedText, editForm, noticeModal, rejectForm, retractForm } from '../views/forms.js';
import { type ListenerDeps, onClick, onSubmit, requestOf } from './routes.js';

const verdict = z.enum(['fine', 'flagged', 'should_have_been_held']);

/** The buttons and forms on compliance's cards. The desk authorises each one. */
export function listenToOfficers(deps: ListenerDeps): void {
  const { desk } = deps;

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
    const c = await editAndApprove(desk, requestOf(form), (draft) => editedText(draft, form.value));
    const findings = c.draft?.evidence.findings.slice(0, 10).map(({ text }) => `• ${text}`) ?? [];
    if (findings.length === 0) return null;
    const next =
      c.state === 'released' ? 'It has been released; you can retract it from the card.' : 'The card shows this too.';
    return ['Your approval is recorded. The evidence check found this in the text:', ...findings, next].join('\n');
  });

  onClick(deps, 'ask_back', async (click) => click.show(askBackForm(await begin(desk, requestOf(click), 'ask back'))));
  onSubmit(deps, 'ask_back', (form) =>
    act(desk, requestOf(form), { action: 'ask back', question: form.value('question') }),
  );

  onClick(deps, 'retract', async (click) => click.show(retractForm(await begin(desk, requestOf(click), 'retract'))));
  onSubmit(deps, 'retract', (form) => act(desk, requestOf(form), { action: 'retract', reason: form.value('reason') }));

  onClick(deps, 'needless', (click) => act(desk, requestOf(click), { action: 'mark' }));
  onClick(deps, 'unmark', (click) => act(desk, requestOf(click), { action: 'unmark' }));
  onClick(deps, 'verdict', ({ user, ids: [caseId = '', review = '', chosen] }) =>
    act(desk, { user, caseId }, { action: 'review', review, verdict: verdict.parse(chosen) }),
  );
  onClick(deps, 'recall', ({ user, ids: [review = '', chosen] }) =>
    closeRecall(desk, user, review, verdict.extract(['fine', 'flagged']).parse(chosen)),
  );
}
