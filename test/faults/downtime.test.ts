import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CHANNELS, type Firm, plainTextOf } from '../support/firm.js';
import { callsTo, DRAFT, matching, SUM, saying, smallFirm, UNREVIEWED, VERDICT } from '../support/small-firm.js';

const readiness = async (firm: Firm) => (await fetch(`http://127.0.0.1:${firm.bot().port}/readyz`)).status;

/** An outage that outlasts Slack's retries. */
async function whileAway<T>(firm: Firm, act: () => T) {
  await firm.quiet();
  await firm.stop();
  firm.slack.faults.loseEvents();
  const result = act();
  firm.slack.faults.loseEvents(false);
  await firm.start();
  return result;
}

describe('the socket', () => {
  it('delivers a mention many times, and it is answered once', async () => {
    const firm = await smallFirm();
    const question = firm.employee.mention(SUM);
    await Promise.all([firm.slack.faults.redeliver(question), firm.slack.faults.redeliver(question)]);
    await firm.quiet();
    await firm.start();
    await firm.slack.faults.redeliver(question);
    await firm.quiet();
    expect(firm.events('case.asked')).toHaveLength(1);
    expect(matching(firm.employee.thread(question), UNREVIEWED)).toHaveLength(1);
  });

  it('is opened again after cuts, refusals and errors, and what was said meanwhile is answered', async () => {
    const firm = await smallFirm();
    const { faults } = firm.slack;
    faults.refuseConnections();
    faults.next('apps.connections.open', { status: 500 });
    faults.loseEvents();
    faults.cutSocket();
    const question = firm.employee.mention(SUM);
    await firm.slack.waitFor(() => callsTo(firm, 'apps.connections.open').length >= 4);
    expect(await readiness(firm)).toBe(503);

    faults.loseEvents(false);
    faults.refuseConnections(false);
    await firm.reply(question, UNREVIEWED);
    expect(await readiness(firm)).toBe(200);
    faults.cutSocket();
    await firm.answered(SUM);
  });

  it('ends the bot if it stays unreachable, so that a supervisor notices', async () => {
    const firm = await smallFirm();
    firm.slack.faults.refuseConnections();
    firm.slack.faults.cutSocket();
    await firm.slack.waitFor(() => callsTo(firm, 'apps.connections.open').length >= 2);
    const now = performance.now.bind(performance);
    const later = vi.spyOn(performance, 'now').mockImplementation(() => now() + 16 * 60_000);
    onTestFinished(() => later.mockRestore());
    expect(String(await firm.bot().failed)).toContain('unreachable for 15 minutes');
  });
});

describe('after downtime', () => {
  it('answers a person’s first direct message, once the gap is longer than Slack’s own retries', async () => {
    const firm = await smallFirm();
    const question = await whileAway(firm, () => {
      firm.cases.setBookmark('heard_until', String(Date.now() - 3_600_000));
      return firm.colleague.dm(SUM);
    });
    await firm.reply(question, UNREVIEWED);
    expect(firm.events('case.asked')).toHaveLength(1);
  });

  it('answers the mentions, direct messages and follow-ups that it missed, and nothing else', async () => {
    const firm = await smallFirm({ started: false });
    firm.slack.faults.loseEvents();
    const beforeFirstStart = firm.employee.mention(SUM);
    firm.slack.faults.loseEvents(false);
    await firm.start();
    const { question: earlier } = await firm.answered(SUM);
    await firm.reply(firm.employee.dm(SUM), UNREVIEWED);
    const remark = firm.colleague.say('Lunch?');
    const asked = firm.events('case.asked').length;

    firm.slack.faults.next('conversations.history', { status: 500 }, 2);
    const missed = await whileAway(firm, () => {
      firm.colleague.say('Nothing for the bot.');
      return [
        [firm.employee.mention('Compute 11 * 11'), '121'],
        [firm.colleague.mention('Compute 12 * 12', { channel: CHANNELS.credit }), '144'],
        [firm.employee.dm('Compute 13 * 13'), '169'],
        [firm.employee.reply(earlier, 'Compute 14 * 14'), '196'],
        [firm.employee.mention('Compute 15 * 15', { thread: remark }), '225'],
      ] as const;
    });
    for (const [question, result] of missed) await firm.reply(question, new RegExp(`= ${result}.*${UNREVIEWED}`, 's'));
    await firm.quiet();
    expect(firm.events('case.asked')).toHaveLength(asked + missed.length);
    expect(firm.employee.thread(beforeFirstStart)).toEqual([]);
  });

  it('withdraws held questions that were edited or deleted, and marks an answer whose question changed', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const [edited, deleted, untouched] = [await firm.hold(VERDICT), await firm.hold(VERDICT), await firm.hold(VERDICT)];
    const inThread = firm.employee.mention(VERDICT, { thread: firm.colleague.say('A thread.') });
    await firm.card(inThread);
    const { question: answered } = await firm.answered('What is the capital rule?');
    // The questions are older than the gap, so only their edits fall in it.
    await firm.quiet();
    await firm.stop();
    firm.cases.setBookmark('heard_until', String(Math.ceil(Number(answered.ts) * 1000)));

    firm.slack.faults.loseEvents();
    firm.employee.edit(edited.question, '@Countersign Are we compliant with the gift rule?');
    firm.employee.remove(deleted.question);
    firm.employee.remove(inThread);
    firm.employee.edit(answered, '@Countersign What is the gift rule?');
    firm.slack.faults.loseEvents(false);
    await firm.start();

    await firm.card(edited.question, 'who edited the question');
    await firm.card(deleted.question, 'who deleted the question');
    await firm.card(inThread, 'who deleted the question');
    expect(plainTextOf(await firm.reply(answered, 'has been edited since'))).not.toContain('What is the capital rule?');
    expect((await firm.caseOf(untouched.question)).state).toBe('held');
  });
});
