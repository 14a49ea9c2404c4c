import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { WebClient } from '@slack/web-api';
import { createEmulator } from 'emulate';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Bot } from '../../src/cli/bot/bot.js';
import { packagePath } from '../../src/domain/package-path.js';
import { readGrants } from '../../src/sandbox/manifest.js';
import { scratch } from '../support/files.js';
import { HIGH_STAKES } from '../support/firm.js';

const SECRET = 'signing-secret';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A Slack Web API that others wrote, granting the bot the manifest's scopes and no more. */
async function emulatedSlack() {
  const port = await freePort();
  const scopes = [...readGrants(packagePath('manifest.yml')).scopes];
  const names = ['employee', 'officer', 'countersign'];
  const tokens = names.map((user) => ({
    token: `xoxb-${user}`,
    user,
    scopes:
      user === 'countersign'
        ? scopes
        : [...scopes, 'groups:write', 'channels:manage', 'channels:write', 'channels:join'],
  }));
  const seed = { slack: { strict_scopes: true, users: names.map((name) => ({ name })), tokens } };
  const emulator = await createEmulator({
    service: 'slack',
    port,
    hostname: '127.0.0.1',
    baseUrl: `http://127.0.0.1:${port}`,
    seed,
  });
  onTestFinished(() => emulator.close());
  const apiUrl = `${emulator.url}/api/`;
  const people = names.map(async (name) => {
    const client = new WebClient(`xoxb-${name}`, { slackApiUrl: apiUrl, retryConfig: { retries: 0 } });
    const { user_id, team_id } = await client.auth.test();
    return { client, id: user_id!, team: team_id! };
  });
  const [employee, officer, bot] = await Promise.all(people);
  const create = async (name: string, is_private: boolean, users: string[]) => {
    const channel = (await officer.client.conversations.create({ name, is_private })).channel!.id!;
    await officer.client.conversations.invite({ channel, users: users.join() });
    return channel;
  };
  return {
    apiUrl,
    employee,
    officer,
    bot,
    work: await create('work', false, [employee.id, bot.id]),
    compliance: await create('compliance', true, [bot.id]),
  };
}

it('runs the main flow in HTTP mode against emulate', async () => {
  const { apiUrl, employee, officer, bot: botUser, work, compliance } = await emulatedSlack();
  const settings = {
    COUNTERSIGN_HOME: scratch(),
    COUNTERSIGN_DOCS: packagePath('data'),
    EMBEDDINGS: 'none',
    PORT: '0',
    LOG_LEVEL: 'silent',
  };
  const bot = new Bot({ ...settings, COMPLIANCE_CHANNEL: compliance, APPROVERS: officer.id }, { random: () => 1 });
  onTestFinished(() => bot.stop());
  await bot.start({ mode: 'http', apiUrl, botToken: 'xoxb-countersign', signingSecret: SECRET });

  const send = async (body: string, secret = SECRET) => {
    const now = String(Math.floor(Date.now() / 1000));
    const headers = {
      'content-type': body.startsWith('{') ? 'application/json' : 'application/x-www-form-urlencoded',
      'x-slack-request-timestamp': now,
      'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${now}:${body}`).digest('hex')}`,
    };
    return (await fetch(`http://127.0.0.1:${bot.port}/slack/events`, { method: 'POST', headers, body })).status;
  };
  const eventually = <T>(check: () => Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 200 });

  const text = `<@${botUser.id}> ${HIGH_STAKES}`;
  const { ts } = await employee.client.chat.postMessage({ channel: work, text });
  const thread = async () =>
    JSON.stringify((await employee.client.conversations.replies({ channel: work, ts: ts! })).messages);
  const event = { type: 'app_mention', user: employee.id, channel: work, ts, text };
  const mention = JSON.stringify({ type: 'event_callback', team_id: employee.team, event_id: 'Ev1', event });
  expect([await send(mention, 'forged'), await send(mention), await send(mention)]).toEqual([401, 200, 200]);

  const card = await eventually(async () => {
    const { messages = [] } = await officer.client.conversations.history({ channel: compliance });
    const cards = messages.filter((message) => message.text?.includes('13.50%'));
    expect(cards).toHaveLength(1);
    expect(await thread()).toContain('Held for compliance review');
    return cards[0];
  });
  expect(await thread()).not.toContain('13.50');

  const approve = card.blocks!.at(-1)!.elements!.find((element: any) => element.text.text === 'Approve');
  const click = {
    type: 'block_actions',
    team: { id: officer.team },
    user: { id: officer.id },
    channel: { id: compliance },
    message: card,
    actions: [approve],
  };
  expect(await send(new URLSearchParams({ payload: JSON.stringify(click) }).toString())).toBe(200);
  await eventually(async () => expect(await thread()).toMatch(/13\.50%.*approved by compliance/s));
});
