import { describe, expect, it } from 'vitest';
import { drafting, gate } from '../support/drafting.js';
import { CHANNELS, HIGH_STAKES, openFirm, PEOPLE, plainTextOf, ROUTINE } from '../support/firm.js';
import { scriptedModel } from '../support/scripted-model.js';

describe('what the bot takes as a question', () => {
  it('answers a direct message, and gives help for a bare mention', async () => {
    const firm = await openFirm();
    await firm.reply(firm.employee.dm('Compute 47 * 12'), '564');
    const bare = firm.employee.mention('');
    await firm.reply(bare, '/countersign status');
    await firm.slack.faults.redeliver(bare);
    await firm.quiet();
    expect(firm.employee.thread(bare)).toHaveLength(1);
    expect(firm.events('case.asked')).toHaveLength(1);
    firm.expectNoFaults();
  });

  it('takes a follow-up without a mention from the asker alone, with the history', async () => {
    const model = scriptedModel(['Hello there.', 'Goodbye now.']);
    const firm = await openFirm({ models: [model] });
    const { question } = await firm.answered('Hello');
    firm.colleague.reply(question, 'What about the weather?');
    firm.employee.reply(question, `<@${PEOPLE.colleague}> have a look`, { encoded: true });
    firm.employee.say('Talking to myself');
    firm.employee.reply(question, 'Thanks, bye');
    await firm.reply(question, 'Goodbye now.');
    await firm.quiet();

    expect(firm.events('case.asked').map(({ data }) => data.question)).toEqual(['Hello', 'Thanks, bye']);
    expect(JSON.stringify(model.requests[1].messages)).toContain('Hello there.');
  });

  it('holds a short follow-up to a held question', async () => {
    const firm = await openFirm();
    const { question } = await firm.hold();
    const followUp = firm.employee.reply(question, 'and for 8%?');
    expect(plainTextOf(await firm.card(followUp))).toMatch(/Earlier in the thread.*risk-weighted.*and for 8%\?/s);
  });

  it('holds “try again” after a high-stakes question that failed before its checks', async () => {
    const firm = await openFirm({ models: [scriptedModel(['', 'Hello.'])] });
    const question = firm.employee.mention(HIGH_STAKES);
    await firm.reply(question, 'I could not answer this');
    await firm.card(firm.employee.reply(question, 'Please try again'), 'follows up a held question');
  });

  it('reads a question as it was typed', async () => {
    const firm = await openFirm({ models: [drafting('Hello.')] });
    const typed = 'Is 1 < 2 & 3 > 2 on https://example.com/a?b=1&c=2 or in rules.md?';
    expect((await firm.caseOf(firm.employee.mention(typed))).question).toBe(typed);
  });
});

describe('a question that changes', () => {
  it('is withdrawn when edited while the model works, and its answer never appears', async () => {
    const slow = gate('A stale answer.');
    const firm = await openFirm({ models: [drafting(slow.play)] });
    const question = firm.employee.mention('Hello');
    await slow.waiting;
    firm.employee.edit(question, '@Countersign Something else');
    await firm.reply(question, 'You changed the question');
    slow.open();
    await firm.quiet();
    expect(firm.employee.seenText()).not.toContain('stale');
    expect(firm.events('case.asked')).toHaveLength(1);
    firm.expectNoFaults();
  });

  it('is withdrawn when deleted while held, and can no longer be approved', async () => {
    const firm = await openFirm();
    const { question, card } = await firm.hold();
    await firm.quiet();
    firm.employee.remove(question);
    await firm.reply(question, 'You deleted the question');
    await firm.card(question, /Withdrawn.* by the asker/);
    await firm.officer.click(card, 'Approve');
    await firm.told(firm.officer, 'already withdrawn');
    expect(firm.employee.seenText()).not.toContain('13.5');
  });

  it('is answered once when it gains its mention by an edit', async () => {
    const firm = await openFirm();
    const question = firm.employee.say('Compute 6 * 7');
    firm.employee.edit(question, '@Countersign Compute 6 * 7');
    await firm.reply(question, 'Not reviewed by a person');
    await firm.quiet();
    expect(firm.events('case.released')).toHaveLength(1);
  });
});

describe('the steps and the answer', () => {
  it('shows each step while the model is still at work', async () => {
    const slow = gate('The documents do not say. Ask the compliance team.');
    const firm = await openFirm({
      models: [drafting([['read_page', { doc: 'capital_policy.pdf', page: 2 }]], slow.play)],
    });
    const question = firm.employee.mention(ROUTINE);
    await slow.waiting;
    expect(plainTextOf(await firm.reply(question, 'capital_policy.pdf p.2'))).toContain('Working on it');
    slow.open();
    expect(plainTextOf(await firm.reply(question, 'Not reviewed by a person'))).toContain('AI-written');
  });

  it('splits a long answer to Slack’s limits, and loses none of it', async () => {
    const words = ['alpha', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot'];
    const paragraphs = words.map((word) => `${`Hello ${word} & <friends>, `.repeat(130)}goodbye ${word}.`);
    const firm = await openFirm({ models: [drafting(paragraphs.join('\n\n'))] });
    const { question } = await firm.answered('Hello');
    const parts = firm.employee.thread(question).filter((message) => /part \d of/.test(plainTextOf(message)));
    expect(parts.length).toBeGreaterThan(1);
    expect(
      parts
        .map(plainTextOf)
        .join('')
        .match(/<friends>/g),
    ).toHaveLength(6 * 130);
    firm.expectNoFaults();
  });

  it('stops at MAX_STEPS, says so and lists the pages read', async () => {
    const reads = [1, 2, 3].map((page): [string, unknown][] => [['read_page', { doc: 'ai_tools_policy.pdf', page }]]);
    const firm = await openFirm({ models: [drafting(...reads)], settings: { MAX_STEPS: '2' } });
    const notice = plainTextOf(await firm.reply(firm.employee.mention(ROUTINE), 'I could not answer this'));
    expect(notice).toMatch(/ai_tools_policy\.pdf p\.1.*ai_tools_policy\.pdf p\.2/s);
    expect(notice).not.toContain('p.3');
  });

  it('adds up a claim from two pages, and passes the evidence check', async () => {
    const draft =
      'Pune is a Class B city [travel_allowances.pdf p.1]. The Class B daily allowance is ₹6,000 [travel_allowances.pdf p.2], so 3 days come to ₹18,000.';
    const model = scriptedModel([
      [['search_documents', { query: 'Pune city class' }]],
      [['search_documents', { query: 'Class B daily allowance rates' }]],
      [['calculate', { expression: '₹6,000 × 3' }]],
      draft,
    ]);
    const firm = await openFirm({ models: [model] });
    const { question, answer } = await firm.answered("I'm travelling to Pune for 3 days, what can I claim in total?");
    expect(plainTextOf(answer)).toMatch(/₹18,000.*Source: .*p\.1.*Source: .*p\.2/s);
    const c = await firm.caseOf(question);
    expect(c.draft?.evidence.findings).toEqual([]);
    expect([c.toolCalls, c.usage.inputTokens, model.unplayed()]).toEqual([3, 400, 0]);
  });
});

describe('the checks on a draft', () => {
  const read: [string, unknown][] = [['read_page', { doc: 'capital_policy.pdf', page: 1 }]];
  const says = (figure: string) =>
    `The policy sets the minimum capital adequacy ratio at ${figure} [capital_policy.pdf p.1].`;

  it('sends a wrong figure back once, and releases the repair', async () => {
    const model = scriptedModel([read, says('19%'), says('9%')]);
    const firm = await openFirm({ models: [model] });
    await firm.answered('What is the minimum capital adequacy ratio?');
    expect(JSON.stringify(model.requests[2].messages.at(-1))).toContain('19%');
    expect(firm.employee.seenText()).not.toContain('19%');
  });

  it('holds a draft that fails twice, with the findings and each figure’s source on the card', async () => {
    const wrong = `${says('19%')} Tier 1 capital must be at least 7% [capital_policy.pdf p.1].`;
    const firm = await openFirm({ models: [scriptedModel([read, wrong, wrong])] });
    const card = plainTextOf((await firm.hold('What is the minimum capital adequacy ratio?')).card);
    expect(card).toMatch(/Check before you decide.*19%/s);
    expect(card).toMatch(/❌ 19% {2}not found in any source/);
    expect(card).toMatch(/✅ 7% {2}\[capital_policy\.pdf p\.1\].*at least 7%/);
  });

  it('holds a verdict given in reply to an innocent question', async () => {
    const firm = await openFirm({ models: [drafting('Yes, you can go ahead and approve this loan. I recommend it.')] });
    expect(plainTextOf((await firm.hold('Hello')).card)).toMatch(/Why it was held.*The draft/s);
  });

  it('labels a figure that only the asker supplied, on the card and in the answer', async () => {
    const ratio: [string, unknown][] = [['calculate_ratio', { numerator: 1350, denominator: 10000 }]];
    const firm = await openFirm({ models: [drafting(ratio, 'The ratio is 13.50%, above the 9% that you gave.')] });
    const { question, card } = await firm.hold(HIGH_STAKES);
    expect(plainTextOf(card)).toMatch(/9%[^\n]* {2}unverified/);
    await firm.officer.click(card, 'Approve');
    await firm.reply(question, /Unverified, taken from your question: .*9%/);
    expect(firm.employee.channel(CHANNELS.compliance)).toEqual([]);
  });
});
