import { z } from 'zod';
import { askBack, beginAskBack } from '../../desk/queries.js';
import { closeRecall } from '../../desk/recall.js';
import { beginRetraction, closeReview, markNeedless, retract } from '../../desk/reviews.js';
import { approve, beginDecision, editAndApprove, reject } from '../../desk/votes.js';
import { askBackForm, editedText, editForm, rejectForm, retractForm } from '../views/forms.js';
import { type Office, onClick, onSubmit, requestOf } from './routes.js';

const verdict = z.enum(['fine', 'flagged', 'should_have_been_held']);

/** The buttons and forms on compliance's cards. The desk authorises each one. */
export function listenToOfficers(office: Office): void {
  const { desk } = office;

  onClick(office, 'approve', (click) => approve(desk, requestOf(click)));

  onClick(office, 'reject', async (click) =>
    click.show(rejectForm(await beginDecision(desk, requestOf(click), 'reject'))),
  );
  onSubmit(office, 'reject', (form) =>
    reject(desk, requestOf(form), { message: form.value('reason'), note: form.value('note') }),
  );

  onClick(office, 'edit', async (click) => click.show(editForm(await beginDecision(desk, requestOf(click), 'edit'))));
  onSubmit(office, 'edit', async (form) => {
    const c = await editAndApprove(desk, requestOf(form), (draft) => editedText(draft, form.value));
    const findings = c.draft?.evidence.findings.slice(0, 10).map(({ text }) => `• ${text}`) ?? [];
    if (findings.length === 0) return null;
    const next =
      c.state === 'released' ? 'It has been released; you can retract it from the card.' : 'The card shows this too.';
    return ['Your approval is recorded. The evidence check found this in the text:', ...findings, next].join('\n');
  });

  onClick(office, 'ask_back', async (click) => click.show(askBackForm(await beginAskBack(desk, requestOf(click)))));
  onSubmit(office, 'ask_back', (form) => askBack(desk, requestOf(form), form.value('question')));

  onClick(office, 'retract', async (click) => click.show(retractForm(await beginRetraction(desk, requestOf(click)))));
  onSubmit(office, 'retract', (form) => retract(desk, requestOf(form), form.value('reason')));

  onClick(office, 'needless', (click) => markNeedless(desk, requestOf(click)));
  onClick(office, 'verdict', ({ user, ids: [caseId = '', review = '', chosen] }) =>
    closeReview(desk, { user, caseId, review }, verdict.parse(chosen)),
  );
  onClick(office, 'recall', ({ user, ids: [review = '', chosen] }) =>
    closeRecall(desk, user, review, verdict.extract(['fine', 'flagged']).parse(chosen)),
  );
}
