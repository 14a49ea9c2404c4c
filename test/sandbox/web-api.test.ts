import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { WebClient } from '@slack/web-api';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../src/domain/package-path.js';
import { startSandbox } from '../../src/sandbox/sandbox.js';
import { CHANNELS, GROUPS, PEOPLE, TEAM } from '../../src/sandbox/workspace-seed.js';
import { scratch } from '../support/files.js';
import { actions, button, call, openSandbox, plain, post, richText, section } from './support.js';

const channel = CHANNELS.general;
const x = (length: number) => 'x'.repeat(length);
const many = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, index) => make(index));

describe("Slack's limits", () => {
  const limits: [string, number, (size: number) => object[]][] = [
    ['blocks', 50, (n) => many(n, () => ({ type: 'divider' }))],
    ['section text', 3000, (n) => [section(x(n))]],
    ['fields', 10, (n) => [{ type: 'section', fields: many(n, () => plain('a')) }]],
    ['field text', 2000, (n) => [{ type: 'section', fields: [plain(x(n))] }]],
    ['header text', 150, (n) => [{ type: 'header', text: plain(x(n)) }]],
    ['block id', 255, (n) => [{ type: 'divider', block_id: x(n) }]],
    ['actions', 25, (n) => [actions(...many(n, (index) => button(`b${index}`)))]],
    ['context elements', 10, (n) => [{ type: 'context', elements: many(n, () => plain('a')) }]],
    ['button text', 75, (n) => [actions(button(x(n)))]],
    ['button value', 2000, (n) => [actions(button('a', { value: x(n) }))]],
    ['markdown in all', 12_000, (n) => [n - 1, 1].map((size) => ({ type: 'markdown', text: x(size) }))],
  ];
  test.each(limits)('%s: takes %i and refuses one more', async (_name, limit, blocks) => {
    const sandbox = await openSandbox();
    expect(await call(sandbox, 'chat.postMessage', { channel, blocks: blocks(limit) })).toMatchObject({ ok: true });
    const refused = await call(sandbox, 'chat.postMessage', { channel, blocks: blocks(limit + 1) });
    expect(refused.error).toBe('invalid_blocks');
  });

  test.each([
    ['nothing to show', { text: ' ' }, 'no_text'],
    ['an empty section', { blocks: [section('')] }, 'invalid_blocks'],
    ['empty rich text', { blocks: [richText({ type: 'text', text: '' })] }, 'invalid_blocks'],
    ['an unknown block', { blocks: [{ type: 'marquee' }] }, 'invalid_blocks'],
    [
      'an unknown property',
      { blocks: [{ type: 'header', text: { ...plain('a'), verbatim: true } }] },
      'invalid_blocks',
    ],
    ['a repeated action id', { blocks: [actions(button('a'), button('a'))] }, 'invalid_blocks'],
    ['a repeated block id', { blocks: many(2, () => ({ type: 'divider', block_id: 'a' })) }, 'invalid_blocks'],
    ['blocks that are not a list', { blocks: '{' }, 'invalid_blocks_format'],
    ['too much text in all', { blocks: many(5, () => section(x(2700))) }, 'msg_blocks_too_long'],
    [
      'large metadata',
      { text: 'a', metadata: { event_type: 'a', event_payload: { a: x(5000) } } },
      'metadata_too_large',
    ],
    ['an unknown channel', { text: 'a', channel: 'C0NOWHERE' }, 'channel_not_found'],
  ])('refuses a message with %s', async (_name, args, error) => {
    const sandbox = await openSandbox();
    expect(await call(sandbox, 'chat.postMessage', { channel, ...args })).toMatchObject({ ok: false, error });
    expect(sandbox.shown()).toEqual([]);
  });

  test('an update keeps metadata, drops blocks that it omits, and fails over 4,000 characters', async () => {
    const sandbox = await openSandbox();
    const metadata = { event_type: 'outbox', event_payload: { id: '1' } };
    const { ts } = await call(sandbox, 'chat.postMessage', { channel, blocks: [section('a')], metadata });
    expect((await call(sandbox, 'chat.update', { channel, ts, text: x(4001) })).error).toBe('msg_too_long');
    await call(sandbox, 'chat.update', { channel, ts, text: x(4000) });
    expect(sandbox.current({ channel, ts })).toMatchObject({ blocks: undefined, metadata });
  });

  test('metadata comes back only when asked for, and is dropped if its type has a period', async () => {
    const sandbox = await openSandbox();
    for (const event_type of ['good_type', 'bad.type']) {
      await call(sandbox, 'chat.postMessage', { channel, text: 'a', metadata: { event_type, event_payload: {} } });
    }
    const types = async (args: object) => {
      const { messages } = await call(sandbox, 'conversations.history', { channel, ...args });
      return messages.map((message: any) => message.metadata?.event_type);
    };
    expect(await types({})).toEqual([undefined, undefined]);
    expect(await types({ include_all_metadata: true })).toEqual([undefined, 'good_type']);
  });
});

describe('access', () => {
  test('tokens are checked, each for its own use', async () => {
    const sandbox = await openSandbox();
    const identity = await post(sandbox, 'auth.test');
    expect(identity.headers.get('x-oauth-scopes')).toContain('chat:write');
    expect(await identity.json()).toMatchObject({ url: sandbox.url, team_id: TEAM.id, user_id: PEOPLE.bot });
    expect((await call(sandbox, 'auth.test', {}, 'xoxb-wrong')).error).toBe('invalid_auth');
    expect((await call(sandbox, 'apps.connections.open')).error).toBe('not_allowed_token_type');
    sandbox.faults.revokeToken();
    expect((await call(sandbox, 'auth.test')).error).toBe('token_revoked');
  });

  test('a scope that the manifest omits is missing', async () => {
    const manifest = join(scratch(), 'manifest.yml');
    writeFileSync(manifest, readFileSync(packagePath('manifest.yml'), 'utf8').replace(/^.*- groups:read.*\n/m, ''));
    const sandbox = await openSandbox({ manifest });
    expect((await call(sandbox, 'conversations.info', { channel })).ok).toBe(true);
    const refused = await call(sandbox, 'conversations.info', { channel: CHANNELS.compliance });
    expect(refused).toMatchObject({ error: 'missing_scope', needed: 'groups:read' });
  });

  test('the bot writes only where it is a member, and changes only its own lasting messages', async () => {
    const sandbox = await openSandbox();
    const error = async (method: string, args: object) => (await call(sandbox, method, { text: 'a', ...args })).error;
    const { ts } = sandbox.as(PEOPLE.employee).say('mine');
    expect(await error('chat.update', { channel, ts })).toBe('cant_update_message');
    const { message_ts } = await call(sandbox, 'chat.postEphemeral', { channel, user: PEOPLE.employee, text: 'a' });
    expect(await error('chat.update', { channel, ts: message_ts })).toBe('message_not_found');
    expect(await error('chat.postEphemeral', { channel, user: PEOPLE.outsider })).toBe('user_not_in_channel');
    sandbox.faults.archive(channel);
    sandbox.faults.removeBot(CHANNELS.credit);
    sandbox.faults.removeBot(CHANNELS.compliance);
    expect(await error('chat.postMessage', { channel })).toBe('is_archived');
    expect(await error('chat.postMessage', { channel: CHANNELS.credit })).toBe('not_in_channel');
    expect(await error('chat.postMessage', { channel: CHANNELS.compliance })).toBe('channel_not_found');
  });

  test('people, groups and channels are described as the administrator left them', async () => {
    const sandbox = await openSandbox();
    expect((await call(sandbox, 'users.info', { user: PEOPLE.guest })).user.is_restricted).toBe(true);
    expect((await call(sandbox, 'users.info', { user: PEOPLE.outsider })).user.team_id).not.toBe(TEAM.id);
    const third = sandbox.admin.addPerson({ name: 'Third officer' }, [CHANNELS.compliance]);
    sandbox.admin.setGroup(GROUPS.officers, [third]);
    sandbox.admin.setChannel(CHANNELS.compliance, { shared: true });
    expect((await call(sandbox, 'usergroups.users.list', { usergroup: GROUPS.officers })).users).toEqual([third]);
    expect((await call(sandbox, 'conversations.members', { channel: CHANNELS.compliance })).members).toContain(third);
    const { channels } = await call(sandbox, 'users.conversations', { types: 'private_channel' });
    expect(channels).toMatchObject([{ id: CHANNELS.compliance, is_ext_shared: true }]);
  });

  test.each([
    [{}, 200],
    [{ host: 'example.com' }, 403],
    [{ origin: 'https://example.com' }, 403],
  ])('a request with the headers %j gets %i', async (headers, status) => {
    const sandbox = await openSandbox();
    const answer = new Promise((resolve) => request(sandbox.url, { headers }, (got) => resolve(got.statusCode)).end());
    expect(await answer).toBe(status);
  });
});

test('pages of history and replies hold each message of the period once, in order', async () => {
  const sandbox = await openSandbox();
  const client = new WebClient(sandbox.botToken, { slackApiUrl: sandbox.apiUrl });
  const employee = sandbox.as(PEOPLE.employee);
  const parents = many(12, () => employee.say('parent'));
  const parent = parents[0]!;
  const replies = many(12, () => employee.reply(parent, 'reply'));
  const index = fc.nat(11);
  const paging = fc.asyncProperty(
    index,
    index,
    fc.integer({ min: 1, max: 13 }),
    fc.boolean(),
    async (from, to, limit, inclusive) => {
      const read = async (method: string, list: typeof parents, skip: number) => {
        const args = { channel, ts: parent.ts, oldest: list[from]!.ts, latest: list[to]!.ts, limit, inclusive };
        const found: string[] = [];
        for await (const page of client.paginate(method, args))
          found.push(...(page as any).messages.slice(skip).map(({ ts }: any) => ts));
        return found;
      };
      const wanted = (list: typeof parents) =>
        (inclusive ? list.slice(from, to + 1) : list.slice(from + 1, to)).map(({ ts }) => ts);
      expect(await read('conversations.history', parents, 0)).toEqual(wanted(parents).reverse());
      expect(await read('conversations.replies', replies, 1)).toEqual(wanted(replies));
    },
  );
  await fc.assert(paging, { seed: 1, numRuns: 30 });
  const { messages } = await client.conversations.history({ channel });
  expect(messages?.at(-1)).toMatchObject({ reply_count: 12, latest_reply: replies.at(-1)?.ts });
});

describe('faults', () => {
  test.each([
    [{ status: 429 }, 429, 0],
    [{ status: 500 }, 500, 0],
    [{ error: 'internal_error' }, 200, 0],
    [{ error: 'internal_error', afterEffect: true }, 200, 1],
    [{ delayMs: 5 }, 200, 1],
    [{ drop: true }, 'cut', 1],
  ])('%j answers %s, leaves %i posted and spoils one call only', async (fault, status, posted) => {
    const sandbox = await openSandbox();
    sandbox.faults.next('chat.postMessage', fault);
    const answer = await post(sandbox, 'chat.postMessage', { channel, text: 'a' }).catch(() => ({ status: 'cut' }));
    expect([answer.status, sandbox.shown().length]).toEqual([status, posted]);
    expect((await call(sandbox, 'chat.postMessage', { channel, text: 'a' })).ok).toBe(true);
  });

  test('a deleted thread cannot be read, and a reply to it lands in the channel', async () => {
    const sandbox = await openSandbox();
    const employee = sandbox.as(PEOPLE.employee);
    const question = employee.say('question');
    sandbox.faults.deleteThread(employee.reply(question, 'more'));
    expect((await call(sandbox, 'conversations.replies', { channel, ts: question.ts })).error).toBe('thread_not_found');
    await call(sandbox, 'chat.postMessage', { channel, thread_ts: question.ts, text: 'late' });
    expect(employee.channel()).toMatchObject([{ text: 'late', threadTs: undefined }]);
  });

  test("a burst in one channel is rate-limited, and leaves another channel's allowance alone", async () => {
    const sandbox = await openSandbox({ rateLimits: true });
    const burst = await Promise.all(many(40, () => post(sandbox, 'chat.postMessage', { channel, text: 'a' })));
    expect(burst.filter(({ status }) => status === 200).length).toBeGreaterThanOrEqual(5);
    expect(burst.find(({ status }) => status === 429)?.headers.get('retry-after')).toBe('1');
    expect((await call(sandbox, 'chat.postMessage', { channel: CHANNELS.credit, text: 'a' })).ok).toBe(true);
  });
});

describe('the state file', () => {
  test('brings back messages and uploaded files, even after a write was cut short', async () => {
    const stateFile = join(scratch(), 'sandbox.jsonl');
    const first = await openSandbox({ stateFile });
    const employee = first.as(PEOPLE.employee);
    const question = employee.say('before');
    employee.remove(employee.reply(question, 'gone'));
    appendFileSync(stateFile, '\n{"message":{"chan');
    employee.edit(question, 'after');
    const bytes = Buffer.from([0, 255, 13, 10]);
    const client = new WebClient(first.botToken, { slackApiUrl: first.apiUrl });
    await client.filesUploadV2({ channel_id: employee.dmChannel, filename: 'export.zip', file: bytes });
    await first.close();

    const again = (await openSandbox({ stateFile })).as(PEOPLE.employee);
    expect(again.channel().map(({ text }) => text)).toEqual(['after']);
    expect(again.thread(question)).toEqual([]);
    expect(again.files()).toMatchObject([{ name: 'export.zip', bytes }]);
  });

  test('is refused, untouched, if it is some other file', async () => {
    const stateFile = join(scratch(), 'notes.txt');
    writeFileSync(stateFile, 'notes');
    await expect(startSandbox({ stateFile })).rejects.toThrow("is not the sandbox's state file");
    expect(readFileSync(stateFile, 'utf8')).toBe('notes');
  });
});
