import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { CHANNELS, type Firm, HIGH_STAKES, openFirm, PEOPLE, ROUTINE } from '../support/firm.js';
import { modelServer } from '../support/model-server.js';

const tokensOf = ({ slack }: Firm) => ({
  SLACK_BOT_TOKEN: slack.botToken,
  SLACK_APP_TOKEN: slack.appToken,
  SLACK_API_URL: slack.apiUrl,
});

describe('the health routes', () => {
  it('are ready only while the socket is connected, and count without quoting', async () => {
    const firm = await openFirm();
    const get = (path: string) => fetch(`http://127.0.0.1:${firm.bot().port}${path}`);
    const becomes = (status: number) => firm.slack.waitFor(async () => (await get('/readyz')).status === status);
    await firm.hold();
    const metrics = await (await get('/metrics')).text();
    expect(metrics).toMatch(/^countersign_cases_held 1$/m);
    expect(metrics).toMatch(/^countersign_case_events_total\{type="case.asked"\} 1$/m);
    expect(metrics).not.toMatch(/capital|U0/);

    await becomes(200);
    firm.slack.faults.refuseConnections();
    firm.slack.faults.cutSocket();
    await becomes(503);
    expect([(await get('/healthz')).status, (await get('/other')).status]).toEqual([200, 404]);
    firm.slack.faults.refuseConnections(false);
    await becomes(200);
    await firm.answered();
  });
});

describe('start', () => {
  it.each([
    [{ SLACK_BOT_TOKEN: 'xoxb-1' }, /SLACK_APP_TOKEN.*SLACK_SIGNING_SECRET/],
    [{ SLACK_APP_TOKEN: 'xapp-1' }, /SLACK_BOT_TOKEN is missing/],
    [{ PORT: 'eighty' }, /PORT/],
  ])('refuses the settings %j by name', async (settings, message) => {
    const { status, stderr } = await countersign(['start'], { COUNTERSIGN_HOME: scratch(), ...settings });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });

  it('does not open a real workspace’s records in the sandbox', async () => {
    const firm = await openFirm();
    await firm.answered(ROUTINE, firm.slack.as(firm.slack.admin.addPerson({ name: 'Analyst' })));
    await firm.stop();
    const { status, stderr } = await countersign(['start'], { COUNTERSIGN_HOME: firm.home });
    expect([status, stderr]).toEqual([2, expect.stringContaining('Set SLACK_BOT_TOKEN')]);
  });

  it('refuses a home folder that another bot owns', async () => {
    const firm = await openFirm();
    const { status, stderr } = await countersign(['start'], { ...firm.settings(), ...tokensOf(firm) });
    expect([status, stderr]).toEqual([1, expect.stringContaining(firm.home)]);
  });
});

describe('doctor', () => {
  it('passes a sound set-up, and names each fault with its remedy', async () => {
    const firm = await openFirm({ started: false });
    const model = await modelServer([[['calculate', { expression: '47 * 12' }]], { status: 401, body: {} }]);
    onTestFinished(model.close);
    const settings = { ...firm.settings(), ...tokensOf(firm), ...model.settings };
    const sound = await countersign(['doctor', '--json'], settings);
    expect(
      sound
        .lines()
        .filter(({ status }) => status === 'ok')
        .map(({ check }) => check),
    ).toEqual(['settings', 'slack', 'model', 'index', 'ledger']);
    expect(sound.status).toBe(0);

    firm.slack.admin.leave(CHANNELS.compliance, PEOPLE.officer);
    const faulty = await countersign(['doctor'], {
      ...settings,
      COUNTERSIGN_DOCS: join(scratch(), 'gone'),
      SLACK_APP_TOKEN: 'xapp-wrong',
    });
    for (const remedy of [
      /✗.*COUNTERSIGN_DOCS/,
      /✗.*SLACK_APP_TOKEN/,
      /✗.*sees no cards\. Invite/,
      /✗.*MODEL_API_KEY/,
    ]) {
      expect(faulty.stdout).toMatch(remedy);
    }
    expect(faulty.status).toBe(1);
    expect(faulty.stdout).not.toContain('xapp-wrong');
  });
});

describe('an outbound proxy', () => {
  it('carries the calls to Slack and to the model', async () => {
    const firm = await openFirm({ started: false });
    const model = await modelServer(() => 'Hello.');
    onTestFinished(model.close);
    const hosts = [firm.slack.url, model.url].map((url) => new URL(url).host);
    const tunnelled = new Set<string>();
    const proxy = createServer().on('connect', ({ url = '' }, client) => {
      if (!hosts.includes(url)) return void client.destroy();
      tunnelled.add(url);
      const upstream = connect(Number(url.split(':')[1]), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      client.on('error', () => upstream.destroy()).pipe(upstream);
      upstream.on('error', () => client.destroy()).pipe(client);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());

    const HTTP_PROXY = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const { status } = await countersign(['doctor'], {
      ...firm.settings(),
      ...tokensOf(firm),
      ...model.settings,
      HTTP_PROXY,
      NO_PROXY: 'none.invalid',
    });
    expect([status, [...tunnelled]]).toEqual([0, hosts]);
  });
});

describe('ask', () => {
  it('prints a line a question, keeps a held draft held, and posts nothing to Slack', async () => {
    const firm = await openFirm();
    const batch = join(scratch(), 'questions.jsonl');
    writeFileSync(batch, [ROUTINE, HIGH_STAKES].map((question, id) => JSON.stringify({ id, question })).join('\r\n'));
    const [routine, held] = (await countersign(['ask', '--batch', batch], firm.settings())).lines();
    expect(routine).toMatchObject({
      id: 0,
      outcome: 'released',
      reasons: [],
      usage: { toolCalls: routine.steps.length },
    });
    expect(held).toMatchObject({ id: 1, outcome: 'held', draft: expect.stringContaining('13.50%') });
    expect(held.steps[0]).toEqual({
      tool: 'calculate_ratio',
      arguments: { numerator: 1350, denominator: 10000 },
      result: '13.50%',
      isError: false,
    });

    const approved = await countersign(['ask', HIGH_STAKES, '--auto-approve'], firm.settings());
    expect(approved.stdout).toMatch(/✓ calculate_ratio.*Held for review.*Not reviewed by compliance.*: released/s);
    expect(firm.events('case.released').map(({ data }) => data.release)).toEqual(['unreviewed', 'terminal']);
    expect(firm.events('vote.cast')).toEqual([]);
    await firm.quiet();
    expect(firm.slack.shown()).toEqual([]);
  });

  it('reads settings from a .env saved on Windows', async () => {
    const folder = scratch();
    writeFileSync(join(folder, '.env'), '\ufeffMAX_STEPS="many"\r\n', 'utf16le');
    const { status, stderr } = await countersign(['ask', 'Hello'], {}, folder);
    expect([status, stderr]).toEqual([2, expect.stringContaining('MAX_STEPS')]);
  });
});
