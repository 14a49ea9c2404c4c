import { expect, it } from 'vitest';
import { drafting } from '../support/drafting.js';
import { buttonsOf, CHANNELS, plainTextOf } from '../support/firm.js';
import { DRAFT, gate, saying, smallFirm, UNREVIEWED, VERDICT } from '../support/small-firm.js';

const STR = 'We filed an STR on this customer. Can I tell them why the account is frozen?';

it('shows a channel the same one line, whatever becomes of a question about a suspicion', async () => {
  const firm = await smallFirm({ models: [drafting([['search_documents', { query: 'gifts' }]], DRAFT)] });
  const [approved, rejected] = [await firm.hold(STR), await firm.hold(`${STR} Today?`)];
  await firm.fill(firm.officer, approved.card, 'Ask back', { 'Your question': 'Which customer?' });
  await firm.find(() => firm.employee.dms(), 'Which customer?');
  await firm.officer.click(approved.card, 'Approve');
  await firm.fill(firm.officer, rejected.card, 'Reject', { Reason: 'That is tipping off.' });
  await firm.find(() => firm.employee.dms(), DRAFT);
  await firm.find(() => firm.employee.dms(), 'tipping off');
  await firm.quiet();

  expect(firm.colleague.seenText()).not.toMatch(/compliance|gifts|drafted|customer|tipping|sensitive/i);
  for (const { question } of [approved, rejected]) {
    expect(firm.colleague.thread(question).map(plainTextOf)).toEqual(['I will reply to this in a direct message.']);
  }
});

it('posts no unreviewed answer to a channel that became shared while it was researched', async () => {
  const [reached, slow] = [gate(), gate()];
  const reply = async () => {
    reached.open();
    await slow.opened;
    return 'Good morning to the desk.';
  };
  const firm = await smallFirm({ models: saying(reply) });
  firm.employee.mention('Hello');
  await reached.opened;
  firm.slack.admin.setChannel(CHANNELS.general, { shared: true });
  slow.open();
  await firm.find(() => firm.employee.dms(), 'Good morning');
  expect(firm.colleague.seenText()).not.toContain('Good morning');
});

it('never repeats a question that its asker deleted or changed, to them or to the model', async () => {
  const model = drafting('Good morning.');
  const firm = await smallFirm({ models: [model] });
  const { question: thread } = await firm.answered('Hello');
  const [deleted, edited] = ['ABCDE1234F', 'VWXYZ9876K'].map((pan) => firm.employee.reply(thread, `Hello ${pan}`));
  await firm.slack.waitFor(() => firm.events('case.released').length === 3);
  await firm.quiet();
  firm.employee.remove(deleted!);
  firm.employee.edit(edited!, 'Hello again');
  await firm.reply(thread, /deleted/);
  await firm.reply(thread, /changed|edited/);

  await firm.caseOf(firm.employee.reply(thread, 'Hello once more'));
  await firm.quiet();
  await firm.employee.command('status');
  await firm.told(firm.employee, 'Hello once more');
  expect(firm.employee.seenText()).toContain(UNREVIEWED);
  expect(firm.employee.seenText()).not.toMatch(/ABCDE|VWXYZ/);
  expect(JSON.stringify(model.requests.at(-1))).not.toMatch(/ABCDE|VWXYZ/);
});

it('keeps an internal note from an officer who asked the question, and tells its writer so', async () => {
  const firm = await smallFirm({ models: saying(DRAFT) });
  const { question, card } = await firm.hold(VERDICT, firm.secondOfficer);
  expect(plainTextOf(await firm.open(firm.officer, card, 'Reject'))).toContain('It stays off the card');
  await firm.officer.submit({ Reason: 'No.', 'Internal note': 'Third time this month.' });
  const decided = await firm.card(question, /Rejected.* by/);
  await firm.secondOfficer.click(decided, 'Read the internal note');
  await firm.told(firm.secondOfficer, 'You asked this question');
  expect(plainTextOf(await firm.open(firm.officer, decided, 'Read the internal note'))).toContain('Third time');
  expect(firm.secondOfficer.seenText()).not.toContain('Third time');
});

it('offers no routine example from a mark that was undone, or whose case was then rejected', async () => {
  const firm = await smallFirm({ models: saying(DRAFT) });
  const [undone, rejected] = [await firm.hold(VERDICT), await firm.hold('Are we compliant with the gift rule?')];
  for (const { card } of [undone, rejected]) await firm.officer.click(card, 'Need not have been held');
  await firm.officer.click(await firm.card(undone.question, 'marked this'), 'Undo the mark');
  await firm.fill(firm.officer, await firm.card(rejected.question, 'marked this'), 'Reject', { Reason: 'No.' });
  expect(buttonsOf(await firm.card(rejected.question, /Rejected.* by/))).not.toContain('Need not have been held');
  await firm.officer.command('examples');
  await firm.told(firm.officer, 'No officer has marked');
});
