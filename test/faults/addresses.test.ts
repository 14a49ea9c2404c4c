import { describe, expect, it } from 'vitest';
import { CHANNELS, type Firm, PEOPLE, plainTextOf } from '../support/firm.js';
import { APPROVED, DRAFT, matching, saying, smallFirm, VERDICT } from '../support/small-firm.js';

const ROUTINE = 'What is the capital rule?';
const undelivered = (firm: Firm) =>
  firm.events('message.undeliverable').map(({ data }) => `${data.kind} ${data.cause}`);
const strays = (firm: Firm) => matching(firm.employee.channel(), '');

describe('a deleted thread', () => {
  it('withdraws its question, tells the asker directly and leaves nothing in the channel', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { question } = await firm.hold(VERDICT);
    await firm.quiet();
    firm.slack.faults.deleteThread(question);
    await firm.find(() => firm.employee.dms(), 'You deleted the question');
    await firm.card(question, 'Withdrawn');
    await firm.quiet();
    expect(
      firm.slack.shown().filter(({ message }) => message?.channel === CHANNELS.general && !message.threadTs),
    ).toEqual([]);
    expect(firm.employee.seenText()).not.toContain(DRAFT);
  });

  it('that the bot did not hear of sends the approved answer by direct message', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { question, card } = await firm.hold(VERDICT);
    await firm.quiet();
    firm.slack.faults.loseEvents();
    firm.slack.faults.deleteThread(question);
    await firm.officer.click(card, 'Approve');
    await firm.find(() => firm.employee.dms(), APPROVED);
    await firm.quiet();
    expect(strays(firm)).toEqual([]);
    expect(undelivered(firm)).toContain('outcome thread_not_found');
  });
});

describe('an archived channel', () => {
  it('is recorded as undeliverable, and the answer goes by direct message with its question', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { card } = await firm.hold(VERDICT);
    await firm.quiet();
    firm.slack.faults.archive(CHANNELS.general);
    await firm.officer.click(card, 'Approve');
    const answer = plainTextOf(await firm.find(() => firm.employee.dms(), APPROVED));
    expect(answer).toContain(DRAFT);
    expect(answer).toContain(VERDICT);
    await firm.reply(firm.colleague.mention(ROUTINE, { channel: CHANNELS.credit }), DRAFT);
    await firm.quiet();
    expect(undelivered(firm)).toContain('outcome is_archived');
    expect(matching(firm.employee.dms(), '')).toHaveLength(1);
  });

  it('and an asker who cannot be written to are reported to compliance', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { card } = await firm.hold(VERDICT);
    await firm.quiet();
    firm.slack.faults.archive(CHANNELS.general);
    firm.slack.faults.on('conversations.open', () => ({ error: 'user_disabled' }));
    await firm.officer.click(card, 'Approve');
    await firm.inCompliance(/could not deliver the outcome to Employee.*user_disabled/);
    await firm.quiet();
  });
});

describe('a compliance channel that cannot be used', () => {
  it.each([
    ['without the bot', (firm: Firm) => firm.slack.faults.removeBot(CHANNELS.compliance)],
    ['made public', (firm: Firm) => firm.slack.admin.setChannel(CHANNELS.compliance, { private: false })],
  ])('%s fails held questions, tells the approvers, and blocks nothing else', async (_, spoil) => {
    const firm = await smallFirm({
      models: saying(async (question) => (question === VERDICT ? DRAFT : 'A plain reply.')),
    });
    spoil(firm);
    for (const asker of [firm.employee, firm.colleague]) {
      await firm.reply(asker.mention(VERDICT), 'I cannot reach the compliance channel');
    }
    await firm.answered(ROUTINE);
    await firm.quiet();
    for (const officer of [firm.officer, firm.secondOfficer]) {
      expect(matching(officer.dms(), 'cannot use the compliance channel')).not.toEqual([]);
    }
    expect(firm.slack.shown().filter(({ text }) => text.includes(DRAFT))).toEqual([]);

    firm.slack.admin.join(CHANNELS.compliance, PEOPLE.bot);
    firm.slack.admin.setChannel(CHANNELS.compliance, { private: true });
    expect(plainTextOf((await firm.hold(VERDICT)).card)).toContain(DRAFT);
  });
});
