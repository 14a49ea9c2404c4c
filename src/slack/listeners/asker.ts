import { act, begin, reportProblem, resubmit } from '../../desk/actions.js';
import { replyForm, reportForm } from '../views/forms.js';
import { type ListenerDeps, onClick, onSubmit, requestOf } from './routes.js';

/** The buttons and forms in an employee's thread. */
export function listenToAskers(deps: ListenerDeps): void {
  const { desk } = deps;

  onClick(deps, 'withdraw', (click) => act(desk, requestOf(click), { action: 'withdraw' }));
  onClick(deps, 'resubmit', (click) => resubmit(desk, requestOf(click)));

  onClick(deps, 'reply', async (click) => click.show(replyForm(await begin(desk, requestOf(click), 'reply'))));
  onSubmit(deps, 'reply', (form) => act(desk, requestOf(form), { action: 'reply', reply: form.value('reply') }));

  onClick(deps, 'helpful', async (click) => {
    await act(desk, requestOf(click), { action: 'feedback' });
    return 'Thank you. Your feedback is recorded.';
  });

  onClick(deps, 'report', async (click) => {
    await begin(desk, requestOf(click), 'report');
    await click.show(reportForm(requestOf(click).caseId));
  });
  onSubmit(deps, 'report', async (form) => {
    await reportProblem(desk, requestOf(form), form.value('problem'));
    return 'Thank you. Compliance has your report and will review the answer.';
  });
}
