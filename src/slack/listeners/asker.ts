import { beginReport, markHelpful, reportProblem, resubmit, withdraw } from '../../desk/asker.js';
import { beginReply, reply } from '../../desk/queries.js';
import { replyForm, reportForm } from '../views/forms.js';
import { type Office, onClick, onSubmit, requestOf } from './routes.js';

/** The buttons and forms in an employee's thread. */
export function listenToAskers(office: Office): void {
  const { desk } = office;

  onClick(office, 'withdraw', (click) => withdraw(desk, requestOf(click)));
  onClick(office, 'resubmit', (click) => resubmit(desk, requestOf(click)));

  onClick(office, 'reply', async (click) => click.show(replyForm(await beginReply(desk, requestOf(click)))));
  onSubmit(office, 'reply', (form) => reply(desk, requestOf(form), form.value('reply')));

  onClick(office, 'helpful', async (click) => {
    await markHelpful(desk, requestOf(click));
    return 'Thank you. Your feedback is recorded.';
  });

  onClick(office, 'report', async (click) => {
    await beginReport(desk, requestOf(click));
    await click.show(reportForm(requestOf(click).caseId));
  });
  onSubmit(office, 'report', async (form) => {
    await reportProblem(desk, requestOf(form), form.value('problem'));
    return 'Thank you. Compliance has your report and will review the answer.';
  });
}
