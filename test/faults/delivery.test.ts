import { describe, expect, it } from 'vitest';
import { buttonsOf, CHANNELS, plainTextOf } from '../support/firm.js';
import {
  APPROVED,
  callsTo,
  DRAFT,
  matching,
  SUM,
  saying,
  smallFirm,
  spoilPosts,
  UNREVIEWED,
  VERDICT,
} from '../support/small-firm.js';

const LONG_DRAFT = `${'A paragraph that the officer must read in full. '.repeat(20)}\n\n`
  .repeat(25)
  .concat('The last words.');

describe('a post with an unknown outcome', () => {
  it('is made once, whether or not it took effect', async () => {
    const firm = await smallFirm();
    const faults = [
      [{ drop: true }, 1],
      [{ status: 500, afterEffect: true }, 1],
      [{ error: 'internal_error', afterEffect: true }, 1],
      [{ status: 500 }, 2],
      [{ error: 'service_unavailable' }, 2],
    ] as const;
    for (const [fault, posts] of faults) {
      spoilPosts(firm, UNREVIEWED, fault);
      const { question } = await firm.answered(SUM);
      await firm.quiet();
      expect(matching(firm.employee.thread(question), UNREVIEWED)).toHaveLength(1);
      const sent = callsTo(firm, 'chat.postMessage', UNREVIEWED).filter(({ args }) => args.thread_ts === question.ts);
      expect(sent).toHaveLength(posts);
    }
    expect(firm.events('message.delivered').filter(({ data }) => data.kind === 'outcome')).toHaveLength(faults.length);
  });

  it('is not sent again while the look for it fails, even across a restart', async () => {
    const firm = await smallFirm();
    spoilPosts(firm, UNREVIEWED, { drop: true });
    firm.slack.faults.on('conversations.replies', () => ({ status: 500 }));
    await firm.answered(SUM);
    await firm.slack.waitFor(() => callsTo(firm, 'conversations.replies').length >= 3);
    await firm.start();
    firm.slack.faults.clear();
    await firm.quiet();
    expect(callsTo(firm, 'chat.postMessage', UNREVIEWED)).toHaveLength(1);
  });

  it('is given up after about a day, and goes by direct message', async () => {
    const firm = await smallFirm();
    firm.slack.faults.on('chat.postMessage', ({ channel }) =>
      channel === CHANNELS.general ? { status: 500 } : undefined,
    );
    firm.employee.mention(SUM);
    await firm.slack.waitFor(() => {
      firm.ledger.db.exec(`UPDATE outbox SET attempts = 1440, retry_at = NULL WHERE channel = '${CHANNELS.general}'`);
      return matching(firm.employee.dms(), '564')[0];
    });
    expect(firm.events('message.undeliverable').map(({ data }) => data)).toContainEqual({
      kind: 'outcome',
      channel: CHANNELS.general,
      cause: 'HTTP 500',
    });
  });
});

describe('a rate limit', () => {
  it('is waited out, while other channels go on', async () => {
    const firm = await smallFirm();
    const lift = firm.slack.faults.on('chat.postMessage', ({ channel }) =>
      channel === CHANNELS.general ? { status: 429, retryAfter: 1 } : undefined,
    );
    const limited = firm.employee.mention(SUM);
    await firm.reply(firm.colleague.mention(SUM, { channel: CHANNELS.credit }), UNREVIEWED);
    lift();
    await firm.quiet();
    const [refused, next] = callsTo(firm, 'chat.postMessage', CHANNELS.general);
    expect(next!.at - refused!.at).toBeGreaterThanOrEqual(990);
    expect(matching(firm.employee.thread(limited), UNREVIEWED)).toHaveLength(1);
  });

  it('puts answers before progress, and shares them among people', async () => {
    const firm = await smallFirm();
    const lift = firm.slack.faults.on('chat.postMessage', () => ({ status: 429, retryAfter: 1 }));
    for (let n = 0; n < 6; n++) firm.employee.mention(SUM);
    const other = firm.colleague.mention(SUM);
    await firm.slack.waitFor(() => firm.cases.inState('released').length === 7);
    lift();
    await firm.quiet();
    const posts = callsTo(firm, 'chat.postMessage').filter(({ fault }) => !fault);
    expect(posts.slice(0, 7).every(({ args }) => String(args.blocks).includes(UNREVIEWED))).toBe(true);
    expect(posts.slice(0, 3).map(({ args }) => args.thread_ts)).toContain(other.ts);
  });

  it('that refuses every other post starves neither of two people', async () => {
    const firm = await smallFirm();
    const closed = firm.slack.faults.on('chat.postMessage', () => ({ status: 429, retryAfter: 1 }));
    const asked = [firm.employee, firm.colleague].flatMap((asker) => [1, 2, 3].map(() => asker.mention(SUM)));
    await firm.slack.waitFor(() => firm.cases.inState('released').length === asked.length);
    closed();
    let calls = 0;
    firm.slack.faults.on('chat.postMessage', () => (calls++ % 2 ? { status: 429, retryAfter: 0 } : undefined));
    await firm.quiet();
    const posts = callsTo(firm, 'chat.postMessage', UNREVIEWED).filter(({ fault }) => !fault);
    const askers = posts.map(({ args }) => asked.find(({ ts }) => ts === args.thread_ts)?.user);
    expect(new Set(askers.slice(0, 2)).size).toBe(2);
  });

  it('on looking a person up delays the question and does not fail it', async () => {
    const firm = await smallFirm();
    firm.slack.faults.next('users.info', { status: 429, retryAfter: 0 }, 20);
    expect(plainTextOf((await firm.answered(SUM)).answer)).toContain('564');
  });
});

describe('a card', () => {
  it('in several parts has no buttons and no clock until every part is delivered', async () => {
    const firm = await smallFirm({ models: saying(LONG_DRAFT) });
    const cards = () => firm.officer.channel(CHANNELS.compliance);
    const mend = spoilPosts(firm, 'part 2 of', { status: 500 }, Infinity);
    const question = firm.employee.mention(VERDICT);
    await firm.slack.waitFor(() => callsTo(firm, 'chat.postMessage', 'part 2 of').length >= 2);
    await firm.stop();
    expect(cards().map(buttonsOf)).toEqual([[]]);
    expect(firm.events('hold.shown')).toEqual([]);

    mend();
    spoilPosts(firm, 'part 2 of', { drop: true });
    await firm.start();
    await firm.quiet();
    const numbers = cards().map((card) => /part (\d) of 3/.exec(plainTextOf(card))?.[1]);
    expect(numbers).toEqual(['1', '2', '3']);
    expect(cards().map((card) => buttonsOf(card).includes('Approve'))).toEqual([false, false, true]);

    await firm.officer.click(cards()[2]!, 'Approve');
    await firm.reply(question, APPROVED);
    await firm.quiet();
    const answer = firm.employee.thread(question).map(plainTextOf).join('\n');
    expect(answer.match(/A paragraph that/g)).toHaveLength(500);
    expect(answer).toContain('The last words.');
  });

  it('that Slack calls invalid goes as plain text, whole and with its buttons, and so does its answer', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    firm.slack.faults.on('*', ({ blocks }) =>
      String(blocks).includes('rich_text') ? { error: 'invalid_blocks' } : undefined,
    );
    const { question, card } = await firm.hold(VERDICT);
    expect(plainTextOf(card)).toContain(DRAFT);
    await firm.officer.click(card, 'Approve');
    expect(plainTextOf(await firm.reply(question, APPROVED))).toContain(DRAFT);
    await firm.quiet();
    expect(firm.events('message.undeliverable')).toEqual([]);
  });

  it('loses its buttons after a decision, though the update fails at first', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { question, card } = await firm.hold(VERDICT);
    await firm.quiet();
    firm.slack.faults.next('chat.update', { status: 500 }, 4);
    await firm.officer.click(card, 'Approve');
    await firm.reply(question, APPROVED);
    await firm.quiet();
    expect(buttonsOf(firm.slack.current(card)!)).not.toContain('Approve');
  });

  it('that was deleted is posted again when it changes', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { question, card } = await firm.hold(VERDICT);
    await firm.quiet();
    firm.slack.faults.deleteMessage(card);
    await firm.officer.click(card, 'Approve');
    expect((await firm.card(question, /Approved.* by Officer/)).ts).not.toBe(card.ts);
  });
});

describe('a decision', () => {
  it('made with the first click after a restart counts', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { question, card } = await firm.hold(VERDICT);
    await firm.start();
    await firm.officer.click(card, 'Approve');
    expect(plainTextOf(await firm.reply(question, APPROVED))).toContain(DRAFT);
  });

  it('that Slack never took is delivered once after a restart, with no new call to the model', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { question, card } = await firm.hold(VERDICT);
    spoilPosts(firm, APPROVED, { status: 500 }, Infinity);
    await firm.officer.click(card, 'Approve');
    await firm.card(question, /Approved.* by Officer/);
    await firm.stop();
    expect(firm.employee.seenText()).not.toContain(DRAFT);

    firm.slack.faults.clear();
    await firm.start();
    await firm.quiet();
    expect(matching(firm.employee.thread(question), DRAFT)).toHaveLength(1);
    expect(firm.events('model.called')).toHaveLength(1);
  });
});
