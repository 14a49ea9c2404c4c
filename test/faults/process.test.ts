import { execFileSync, spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { verifyLive } from '../../src/audit/verify-live.js';
import { lockHome } from '../../src/ledger/lock.js';
import { CHANNELS, plainTextOf } from '../support/firm.js';
import {
  APPROVED,
  callsTo,
  DRAFT,
  gate,
  matching,
  saying,
  servedModel,
  smallFirm,
  spawnBot,
  UNREVIEWED,
  VERDICT,
} from '../support/small-firm.js';

const ROUTINE = 'What is the capital rule?';
const SLOW = 'What is the gift rule?';
const hasPrlimit = spawnSync('prlimit', ['--version']).status === 0;

describe('a full disk', () => {
  it.skipIf(!hasPrlimit)('releases nothing, tells people, and work resumes once there is room', async () => {
    const slow = gate();
    const model = await servedModel(({ question }) => (question === SLOW ? slow.opened.then(() => DRAFT) : DRAFT));
    const firm = await smallFirm({ started: false, settings: model.settings });
    const bot = spawnBot(firm);
    const readiness = `http://127.0.0.1:${await bot.ready()}/readyz`;
    const held = await firm.hold(VERDICT);
    const running = firm.employee.mention(SLOW);
    await firm.reply(running, 'Working on it');
    await firm.slack.waitFor(() => firm.cases.outbox.waiting().length === 0);

    // No file of this process can be written past its first byte: not the ledger, and not the log.
    const limitFiles = (bytes: string) => execFileSync('prlimit', [`--pid=${bot.child.pid}`, `--fsize=${bytes}:`]);
    limitFiles('1');
    slow.open();
    await firm.inCompliance('cannot write its ledger');
    const unheard = firm.colleague.mention(ROUTINE);
    await firm.told(firm.colleague, 'I cannot write to my record');
    await firm.officer.click(held.card, 'Approve');
    await firm.told(firm.officer, 'nothing was changed');
    expect(await (await fetch(readiness)).text()).toContain('The ledger cannot be written.');
    expect(firm.employee.seenText()).not.toContain(DRAFT);

    limitFiles('unlimited');
    await firm.slack.faults.redeliver(unheard);
    await firm.officer.click(held.card, 'Approve');
    await firm.reply(held.question, APPROVED);
    for (const question of [running, unheard]) await firm.reply(question, UNREVIEWED);
    expect((await fetch(readiness)).status).toBe(200);
    expect(matching(firm.officer.channel(CHANNELS.compliance), 'cannot write its ledger')).toHaveLength(1);
    expect(await verifyLive(firm.home)).toMatchObject({ ok: true });
  });

  it('picks up by itself a question that it had no room to store', async () => {
    const firm = await smallFirm({ models: saying(DRAFT), sandbox: { retryMs: [] } });
    const { db } = (firm.bot() as any).slack.desk.cases.ledger;
    db.pragma('max_page_count = 1');
    const question = firm.employee.mention(`${ROUTINE} ${'Please look it up. '.repeat(400)}`);
    await firm.told(firm.employee, 'I cannot write to my record');
    expect(firm.logs.map(({ code }) => code)).toContain('SQLITE_FULL');
    expect(firm.events('case.asked')).toEqual([]);
    db.pragma('max_page_count = 1000000');
    await firm.reply(question, /Working on it|No tools were used/);
    await firm.slack.waitFor(() => firm.events('draft.checked').length === 1);
  });
});

describe('a revoked token', () => {
  it('stops the bot with the cause, and what was waiting is delivered with a new one', async () => {
    const firm = await smallFirm({ started: false });
    const bot = spawnBot(firm);
    await bot.ready();
    const mend = firm.slack.faults.on('chat.postMessage', () => void firm.slack.faults.revokeToken());
    const question = firm.employee.mention('Compute 47 * 12');
    expect(await bot.exited).toBe(2);
    expect(bot.output()).toContain('Slack refused SLACK_BOT_TOKEN (token_revoked)');
    expect(callsTo(firm, 'chat.postMessage')).toHaveLength(1);
    await expect(firm.start()).rejects.toThrow('token_revoked');

    mend();
    firm.slack.faults.revokeToken(false);
    await firm.start();
    expect(plainTextOf(await firm.reply(question, UNREVIEWED))).toContain('564');
  });
});

describe('a question that crashes the bot', () => {
  it('fails after five runs, and does not take its neighbours with it', async () => {
    const firm = await smallFirm({ started: false });
    const { cases } = firm;
    const asker = { id: firm.employee.id, name: 'Employee' };
    const [guilty, innocent] = [SLOW, ROUTINE].map((question) => {
      const message = firm.employee.say(question);
      const { channel, ts } = message;
      const asked = {
        origin: 'slack',
        channel,
        ts,
        thread: ts,
        direct: false,
        question,
        attachments: [],
        resubmits: null,
      } as const;
      return { message, id: cases.open(asker, { ...asked, attachments: [] }).id };
    });
    // Three crashes have cut both short.
    for (const { id } of [guilty!, innocent!]) {
      for (let run = 0; run < 3; run++) {
        cases.record(id, { type: 'case.started', data: { policy: 'any' } });
        cases.record(id, { type: 'case.requeued', data: { cause: 'crash' } });
      }
    }
    let bot: ReturnType<typeof spawnBot>;
    const model = await servedModel(({ question }) => {
      if (question === SLOW) bot.child.kill('SIGKILL');
      // The innocent question would still be running when the crash came.
      return bot.child.killed || cases.get(guilty!.id).state !== 'failed' ? new Promise(() => {}) : DRAFT;
    });
    for (let run = 0; run < 2; run++) {
      bot = spawnBot(firm, model.settings);
      await bot.exited;
    }
    await firm.start({ models: saying(DRAFT) });
    await firm.reply(guilty!.message, 'I was interrupted 5 times');
    await firm.reply(innocent!.message, UNREVIEWED);
  });
});

describe('SIGTERM', () => {
  it('finishes what is nearly done, requeues the rest, and exits cleanly', async () => {
    const nearlyDone = gate();
    const model = await servedModel(({ question }) =>
      question === SLOW ? new Promise(() => {}) : nearlyDone.opened.then(() => DRAFT),
    );
    const firm = await smallFirm({ started: false, settings: model.settings });
    const bot = spawnBot(firm);
    await bot.ready();
    const [slow, quick] = [firm.employee.mention(SLOW), firm.employee.mention(ROUTINE)];
    await firm.slack.waitFor(() => model.requests.length === 2);
    bot.child.kill('SIGTERM');
    await firm.slack.waitFor(() => !firm.slack.connected);
    nearlyDone.open();
    expect(await bot.exited).toBe(0);
    expect(matching(firm.employee.thread(quick), UNREVIEWED)).toHaveLength(1);
    expect(await firm.caseOf(slow)).toMatchObject({ state: 'queued', attempts: 0 });
    expect(bot.output()).not.toContain('"level":"error"');

    await firm.start({ models: saying(DRAFT) });
    await firm.reply(slow, UNREVIEWED);
  });

  it('exits cleanly during start-up, while Slack is not answering', async () => {
    const firm = await smallFirm({ started: false });
    firm.slack.faults.next('auth.test', { delayMs: 600_000 }, Infinity);
    const bot = spawnBot(firm);
    await bot.until(() => callsTo(firm, 'auth.test').length > 0);
    bot.child.kill('SIGTERM');
    expect(await bot.exited).toBe(0);
    expect(callsTo(firm, 'auth.test')).toHaveLength(1);
    expect(firm.events('bot.started')).toEqual([]);
  });

  it('leaves nothing open or connected when it overtakes the start', async () => {
    const firm = await smallFirm({ started: false });
    firm.slack.faults.on('auth.test', () => void firm.stop());
    await expect(firm.start()).rejects.toThrow();
    lockHome(firm.home).release();
    expect(callsTo(firm, 'apps.connections.open')).toEqual([]);
  });
});
