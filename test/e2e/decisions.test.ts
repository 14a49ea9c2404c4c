import { describe, expect, it } from 'vitest';
import { drafting } from '../support/drafting.js';
import { buttonsOf, CHANNELS, type Firm, HIGH_STAKES, openFirm, PEOPLE, plainTextOf } from '../support/firm.js';

const HOUR = 3_600_000;
const TIMERS = `firm: { working_hours: always }
timers: { remind_after: 1h, escalate_after: 2h, expire_after: 3h }
escalate_to: [${PEOPLE.auditor}]`;

describe('editing', () => {
  it('releases the officer’s text, says so, checks it and keeps both texts', async () => {
    const firm = await openFirm();
    const { question, card } = await firm.hold();
    const edit = 'The ratio is 13.50%, and our internal target is 77%.';
    expect(await firm.fill(firm.officer, card, 'Edit', { Answer: edit })).toEqual({});
    const preview = plainTextOf(firm.officer.modal()!);
    expect(preview).toMatch(/Check before you approve.*"77%" is not on a cited page.*PREVIEW/s);
    expect(preview).not.toMatch(/tool|calculator/);
    expect(firm.events('vote.cast')).toEqual([]);
    await firm.officer.submit();

    const answer = plainTextOf(await firm.reply(question, 'Edited and approved by compliance'));
    expect(answer).toContain(edit);
    expect(answer).toContain('Written by compliance');
    expect(answer).not.toContain('made of quotations');
    expect(answer).toContain('Unverified, not traced to a source: 77%');
    expect(firm.events('draft.checked')[0].data.draft).toContain('capital_policy.pdf');
    expect(firm.events('draft.edited')[0].data.text).toBe(edit);
  });

  it('edits a draft of any length, and changes only the part that was touched', async () => {
    const draft = Array.from({ length: 12 }, () => `${'नमस्ते and hello, '.repeat(70)}end.`).join('\n\n');
    const firm = await openFirm({ models: [drafting(draft)] });
    const { question, card } = await firm.hold();
    const modal = await firm.open(firm.officer, card, 'Edit');
    const inputs = modal.blocks.filter(({ type }) => type === 'input');
    const second = String(inputs[1].element!.initial_value);
    await firm.officer.submit({ [inputs[1].block_id!]: 'Shorter.' });
    await firm.officer.submit();
    await firm.reply(question, 'Edited and approved');

    const { text } = firm.events('case.released')[0].data;
    expect(text).toContain('end.\n\nShorter.\n\nनमस्ते');
    expect(text.length).toBe(draft.length - second.length + 'Shorter.'.length);
    await firm.quiet();
    firm.expectNoFaults();
  });

  it('previews again when the text changes after its preview', async () => {
    const firm = await openFirm();
    const { question, card } = await firm.hold();
    await firm.fill(firm.officer, card, 'Edit', { Answer: 'Ask Finance.' });
    await firm.officer.submit({ Answer: 'Ask Treasury.' });
    expect(firm.events('vote.cast')).toEqual([]);
    await firm.officer.submit();
    await firm.reply(question, 'Ask Treasury.');
  });

  it('keeps a path whole, links to the firm’s own hosts alone, and traces a page that the bot never fetched', async () => {
    const firm = await openFirm({ policy: 'own_hosts: [intranet.example.com]' });
    const { question, card } = await firm.hold();
    const [path, own] = [String.raw`\\fileserver\returns\_2026`, 'https://intranet.example.com/returns?q=1'];
    const text = `See ${path} and ${own} or https://intranet.example.com.evil.test/a. An incident is reported within 24 hours [ai_tools_policy.pdf p.3].`;
    const preview = await firm.edit(firm.officer, card, { Answer: text });
    expect(preview).toContain('evil[.]test/a is not to one of the firm’s own hosts');
    const answer = await firm.reply(question, 'Edited and approved');
    expect(plainTextOf(answer)).toContain(path);
    expect(plainTextOf(answer)).not.toContain('Unverified');
    expect(JSON.stringify(answer.blocks).match(/"url":"[^"]*"/g)).toEqual([`"url":"${own}"`]);
    const c = await firm.caseOf(question);
    expect(firm.cases.citing(c.draft!.evidence.cited.find(({ doc }) => doc === 'ai_tools_policy.pdf')!.sha256)).toEqual(
      [c.id],
    );
  });

  it('counts an untouched edit as a plain approval', async () => {
    const firm = await openFirm();
    const { question, card } = await firm.hold();
    await firm.fill(firm.officer, card, 'Edit', {});
    await firm.reply(question, 'Reviewed and approved');
  });

  it('lapses earlier votes, and refuses an edit begun on an outdated text', async () => {
    const firm = await openFirm({ policy: 'quorum: 2' });
    const { question, card } = await firm.hold();
    await firm.officer.click(card, 'Approve');
    await firm.card(question, '1 of 2 approvals');
    await firm.open(firm.officer, card, 'Edit');
    await firm.edit(firm.secondOfficer, card, { Answer: 'The second officer’s text.' });
    expect(await firm.officer.submit({ Answer: 'Too late.' })).toEqual({
      Answer: expect.stringContaining('edited since'),
    });

    const edited = await firm.card(question, /lapsed.*1 of 2 approvals/s);
    await firm.officer.click(edited, 'Approve');
    await firm.reply(question, /second officer’s text.*Second officer, Officer/s);
  });
});

describe('a quorum', () => {
  it('needs distinct approvers, across a restart', async () => {
    const firm = await openFirm({ policy: 'quorum: 2' });
    const { question, card } = await firm.hold();
    await firm.officer.click(card, 'Approve');
    await firm.card(question, '1 of 2 approvals');
    await firm.start();
    await firm.officer.click(card, 'Approve');
    await firm.told(firm.officer, 'already approved');
    expect(firm.employee.seenText()).not.toContain('13.5');
    await firm.secondOfficer.click(card, 'Approve');
    await firm.reply(question, /13\.50%.*Officer, Second officer/s);
  });

  it('does not count the approval of someone who is no longer an approver', async () => {
    const firm = await openFirm({ policy: 'quorum: 2' });
    const { question, card } = await firm.hold();
    await firm.officer.click(card, 'Approve');
    await firm.card(question, '1 of 2 approvals');
    await firm.start({ settings: { APPROVERS: `${PEOPLE.secondOfficer},${PEOPLE.auditor}` } });
    await firm.secondOfficer.click(card, 'Approve');
    await firm.card(question, /approval by Officer has lapsed.*1 of 2 approvals/s);
    expect((await firm.caseOf(question)).state).toBe('held');
  });

  it('ends at one rejection, which needs a reason', async () => {
    const firm = await openFirm({ policy: 'quorum: 2' });
    const { question, card } = await firm.hold();
    await firm.officer.click(card, 'Approve');
    expect(await firm.fill(firm.secondOfficer, card, 'Reject', { Reason: '  ' })).toHaveProperty('Reason');
    await firm.secondOfficer.submit({ Reason: 'Not on these figures.' });
    await firm.reply(question, 'Not on these figures.');
  });
});

describe('a tier of its own', () => {
  it('goes to its own channel and approvers, and answers the asker privately', async () => {
    const firm = await openFirm({ started: false });
    const members = [PEOPLE.secondOfficer, PEOPLE.bot];
    const channel = firm.slack.admin.addChannel({ name: 'restricted', private: true, members });
    await firm.start({
      policy: `tiers:
  - name: standard
  - name: restricted
    channel: ${channel}
    approvers: [${PEOPLE.secondOfficer}]
    delivery: private
    rules: [{ reason: It names a secret deal., phrases: [project falcon] }]`,
    });
    const question = firm.employee.mention('For Project Falcon, compute 47 * 12');
    const card = await firm.find(() => firm.secondOfficer.channel(channel), 'It names a secret deal');
    await firm.officer.click(card, 'Approve');
    await firm.slack.waitFor(() => firm.events('action.refused').length);
    await firm.fill(firm.secondOfficer, card, 'Ask back', { 'Your question': 'Who wants it?' });
    await firm.find(() => firm.employee.dms(), 'Who wants it?');
    firm.employee.dm('The board.');
    const replied = await firm.find(() => firm.secondOfficer.channel(channel), /secret deal.*The board\./s);
    await firm.secondOfficer.click(card, 'Need not have been held');
    await firm.officer.command('examples');
    await firm.told(firm.officer, 'No officer has marked');
    await firm.secondOfficer.click(replied, 'Approve');

    const answer = await firm.find(() => firm.employee.dms(), /About your question.*564/s);
    firm.employee.reply(answer, 'and for 48?');
    await firm.find(() => firm.secondOfficer.channel(channel), 'and for 48?');
    await firm.reply(question, 'in a direct message');
    await firm.quiet();
    expect(firm.colleague.seenText()).not.toMatch(/\b564\b/);
    expect(firm.officer.channel(CHANNELS.compliance)).toEqual([]);
  });
});

describe('asking back', () => {
  it('puts the asker’s replies on the card, from the thread or from the button', async () => {
    const firm = await openFirm();
    const { question, card } = await firm.hold();
    await firm.fill(firm.officer, card, 'Ask back', { 'Your question': 'Which bank?' });
    await firm.reply(question, 'Which bank?');
    const reply = firm.employee.reply(question, 'Our own.');
    await firm.card(question, /Which bank\?.*Our own\./s);
    await firm.slack.faults.redeliver(reply);

    await firm.fill(firm.officer, card, 'Ask back', { 'Your question': 'Which quarter?' });
    const query = await firm.reply(question, 'Which quarter?');
    await firm.colleague.click(query, 'Reply');
    await firm.told(firm.colleague, 'Only the person who asked');
    await firm.fill(firm.employee, query, 'Reply', { 'Your reply': 'The last one.' });
    await firm.card(question, /Which quarter\?.*The last one\./s);
    expect(firm.events('case.asked')).toHaveLength(1);
  });
});

describe('precedent', () => {
  it('shows how a similar question was decided, and by whom', async () => {
    const firm = await openFirm();
    await firm.fill(firm.secondOfficer, (await firm.hold()).card, 'Reject', { Reason: 'Unaudited figures.' });
    const similar = await firm.hold(HIGH_STAKES.replace('1,350', '900'));
    expect(plainTextOf(similar.card)).toMatch(/Precedent:.*rejected.* by Second officer: Unaudited figures/);
    const unlike = await firm.hold('Should we onboard this customer without identity documents?');
    expect(plainTextOf(unlike.card)).not.toContain('Precedent');
  });
});

describe('timers', () => {
  it('remind, escalate, then expire, and the asker resubmits in one click', async () => {
    const firm = await openFirm({ policy: TIMERS });
    const { question, card } = await firm.hold();
    await firm.quiet();
    firm.advance(HOUR);
    await firm.inCompliance('Reminder');
    await firm.start();
    firm.advance(HOUR);
    await firm.inCompliance('Escalated');
    expect([...new Set(firm.slack.hazards().map(({ target }) => target))]).toEqual([
      PEOPLE.officer,
      PEOPLE.secondOfficer,
      PEOPLE.auditor,
    ]);
    firm.advance(HOUR);
    const notice = await firm.reply(question, 'This question expired');
    await firm.officer.click(card, 'Approve');
    await firm.told(firm.officer, 'already expired');
    expect(firm.employee.seenText()).not.toContain('13.5');

    await firm.employee.click(notice, 'Resubmit');
    await firm.employee.click(notice, 'Resubmit');
    await firm.told(firm.employee, 'already resubmitted');
    await firm.officer.click(await firm.inCompliance('again after an expiry'), 'Approve');
    await firm.reply(question, '13.50%');
    expect(firm.events('case.asked')).toHaveLength(2);
  });

  it('count working hours only', async () => {
    const firm = await openFirm({ policy: 'timers: { remind_after: 2h }' });
    const now = new Date();
    const fridayAtFive = Date.UTC(now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate() + 12 - now.getUTCDay(), 17);
    firm.advance(fridayAtFive - now.getTime());
    await firm.hold();
    await firm.quiet();
    const remindAt = new Date(firm.events('hold.shown')[0].data.remindAt);
    expect([remindAt.getUTCDay(), remindAt.getUTCHours()]).toEqual([1, 10]);
  });
});

describe('races', () => {
  type Held = Awaited<ReturnType<Firm['hold']>>;
  const rivals: Record<string, (firm: Firm, held: Held) => Promise<() => unknown>> = {
    async rejection(firm, { card }) {
      await firm.open(firm.secondOfficer, card, 'Reject');
      return () => firm.secondOfficer.submit({ Reason: 'No.' });
    },
    async edit(firm, { card }) {
      await firm.fill(firm.secondOfficer, card, 'Edit', { Answer: 'Edited.' });
      return () => firm.secondOfficer.submit();
    },
    async withdrawal(firm, { question }) {
      const receipt = await firm.reply(question, 'Held for compliance review');
      return () => firm.employee.click(receipt, 'Withdraw my question');
    },
    async expiry(firm) {
      return () => firm.advance(4 * HOUR);
    },
  };

  it.each(Object.keys(rivals))('leave one ending when an approval meets the %s', async (name) => {
    const firm = await openFirm({ policy: TIMERS });
    for (const slowApproval of [false, true]) {
      const held = await firm.hold();
      await firm.quiet();
      const rival = await rivals[name](firm, held);
      // The approval is left waiting on Slack, between its click and its transaction, while the rival goes by.
      if (slowApproval) firm.slack.faults.next('users.info', { delayMs: 400 });
      await Promise.all([firm.officer.click(held.card, 'Approve'), rival()]);
      const { id } = await firm.slack.waitFor(async () =>
        (await firm.caseOf(held.question)).ending ? firm.caseOf(held.question) : null,
      );
      await firm.slack.waitFor(
        () =>
          firm.events('action.refused').some((event) => event.case === id) ||
          (name === 'expiry' && firm.cases.get(id).release),
      );
      await firm.quiet();

      const c = firm.cases.get(id);
      const closing = firm.ledger
        .eventsOf(id)
        .filter(({ type }) => /^case\.(released|rejected|expired|withdrawn)/.test(type));
      expect(closing).toHaveLength(1);
      expect(firm.employee.seenText(held.question).includes('13.50')).toBe(c.release === 'approved');
      expect(buttonsOf(firm.slack.current(held.card)!)).not.toContain('Approve');
    }
    firm.expectNoFaults();
  });
});
