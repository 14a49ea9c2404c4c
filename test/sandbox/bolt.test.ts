import { once } from 'node:events';
import type { App } from '@slack/bolt';
import { describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { plainTextOf, type Sandbox, type SandboxOptions } from '../../src/sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../../src/sandbox/workspace-seed.js';
import { actions, button, call, connectApp, input, modal, openSandbox, option, section } from './support.js';

const channel = CHANNELS.general;

/** A sandbox whose app records all that it is sent. */
async function recording(listen: (app: App) => void = () => {}, options: SandboxOptions = {}) {
  const sandbox = await openSandbox(options);
  const bodies: any[] = [];
  const app = await connectApp(sandbox, (each) => {
    each.use(async ({ body, next }) => {
      bodies.push(body);
      await next();
    });
    each.action(/./, ({ ack }) => ack());
    listen(each);
  });
  const received = async (count: number) => {
    await sandbox.waitFor(() => bodies.length >= count && sandbox.unacknowledged === 0);
    return bodies.splice(0);
  };
  const kinds = async (count: number) => (await received(count)).map(({ event }) => event.subtype ?? event.type);
  return { sandbox, client: app.client, employee: sandbox.as(PEOPLE.employee), received, kinds };
}

describe('events', () => {
  test('a mention comes twice and again when edited; a direct message comes once', async () => {
    const { employee, kinds } = await recording();
    const question = employee.mention('hello');
    expect(await kinds(2)).toEqual(['app_mention', 'message']);
    employee.edit(question, '@Countersign hello again');
    expect(await kinds(2)).toEqual(['message_changed', 'app_mention']);
    employee.remove(question);
    employee.dm('@Countersign see this', { files: [{ name: 'a.txt', bytes: Buffer.from('a') }] });
    employee.openHome();
    expect(await kinds(3)).toEqual(['message_deleted', 'file_share', 'app_home_opened']);
  });

  test("the bot hears its own reply, and a deleted parent's tombstone", async () => {
    const { employee, client, received } = await recording();
    const question = employee.say('hello');
    await client.chat.postMessage({ channel, thread_ts: question.ts, text: 'reply' });
    employee.remove(question);
    expect((await received(3)).slice(1).map(({ event }) => event)).toMatchObject([
      { user: PEOPLE.bot, bot_id: expect.any(String), thread_ts: question.ts },
      { subtype: 'message_changed', message: { subtype: 'tombstone', ts: question.ts } },
    ]);
  });

  test('nothing comes during downtime or from a channel without the bot; a redelivery keeps its id', async () => {
    const { sandbox, employee, received } = await recording();
    sandbox.faults.loseEvents();
    employee.say('lost');
    sandbox.faults.loseEvents(false);
    sandbox.faults.removeBot(CHANNELS.credit);
    employee.say('unheard', { channel: CHANNELS.credit });
    await sandbox.faults.redeliver(employee.say('twice'));
    const [first, ...rest] = await received(2);
    expect(first.event.text).toBe('twice');
    expect(rest).toEqual([first]);
  });
});

describe('retries', () => {
  async function bareSocket(sandbox: Sandbox) {
    const socket = new WebSocket((await call(sandbox, 'apps.connections.open', {}, sandbox.appToken)).url);
    const attempts: number[] = [];
    socket.on('message', (data) => {
      const envelope = JSON.parse(String(data));
      if (envelope.envelope_id) attempts.push(envelope.retry_attempt);
    });
    await once(socket, 'open');
    return attempts;
  }

  test('an event that is never acknowledged is tried three more times', async () => {
    const sandbox = await openSandbox({ ackMs: 5, retryMs: [0, 1, 1] });
    const attempts = await bareSocket(sandbox);
    sandbox.as(PEOPLE.employee).say('hello');
    await sandbox.waitFor(() => sandbox.unacknowledged === 0 && attempts.length >= 4);
    expect(attempts).toEqual([0, 1, 2, 3]);
  });

  test('an event sent while the socket is cut arrives as a retry once a connection is let in', async () => {
    const sandbox = await openSandbox();
    await bareSocket(sandbox);
    sandbox.faults.cutSocket();
    sandbox.faults.refuseConnections();
    sandbox.as(PEOPLE.employee).say('hello');
    await expect(bareSocket(sandbox)).rejects.toThrow('503');
    sandbox.faults.refuseConnections(false);
    const attempts = await bareSocket(sandbox);
    expect(await sandbox.waitFor(() => attempts[0])).toBe(1);
  });
});

describe('interactions', () => {
  async function clicked(listen?: (app: App) => void, options?: SandboxOptions) {
    const world = await recording(listen, options);
    await world.client.chat.postEphemeral({
      channel,
      user: PEOPLE.employee,
      text: 'a',
      blocks: [actions(button('Go'))],
    });
    await world.employee.click(world.employee.ephemerals()[0]!, 'Go');
    const [body] = await world.received(1);
    const open = (view: object) => call(world.sandbox, 'views.open', { trigger_id: body.trigger_id, view });
    return { ...world, body, open };
  }

  test('a stale copy can be clicked, even by someone who cannot see it', async () => {
    const { sandbox, client, employee, received } = await recording();
    const card = { channel: CHANNELS.compliance, text: 'card' };
    await client.chat.postMessage({ ...card, blocks: [actions(button('Approve', { value: 'old' }))] });
    const stale = sandbox.as(PEOPLE.officer).channel(card.channel)[0]!;
    await client.chat.update({ ...card, ts: stale.ts });
    await employee.click(stale, 'Approve');
    expect((await received(3)).at(-1)).toMatchObject({
      user: { id: PEOPLE.employee },
      container: { message_ts: stale.ts },
      actions: [{ action_id: 'Approve', value: 'old' }],
    });
    expect(sandbox.acks.filter(({ type }) => type === 'interactive')).toHaveLength(1);
  });

  test('a response_url replaces the clicked message, and works five times', async () => {
    const { body, employee } = await clicked();
    expect(body).not.toHaveProperty('message');
    const statuses = [];
    for (const text of '123456') {
      const request = {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ text }),
      };
      statuses.push((await fetch(body.response_url, request)).status);
    }
    expect(statuses).toEqual([200, 200, 200, 200, 200, 404]);
    expect(employee.ephemerals().map(plainTextOf)).toEqual(['5']);
  });

  test('a modal keeps to its limits, and a trigger id opens only one', async () => {
    const { open } = await clicked();
    const faulty = [
      modal('x'.repeat(25)),
      { ...modal('a', input('Reason')), submit: undefined },
      { ...modal('a'), private_metadata: 'x'.repeat(3001) },
      modal('a', { type: 'markdown', text: 'a' }),
      modal('a', input('Draft', { type: 'plain_text_input', initial_value: 'x'.repeat(3001) })),
    ];
    for (const view of faulty) expect((await open(view)).error).toBe('invalid_arguments');
    expect((await open(modal('a'))).ok).toBe(true);
    expect((await open(modal('a'))).error).toBe('exchanged_trigger_id');
  });

  test('a modal can be pushed on another, and updated only from its current hash', async () => {
    const { sandbox, employee, open, received } = await clicked();
    const { view } = await open(modal('First', actions(button('Next'))));
    await employee.click(employee.modal()!, 'Next');
    const [{ trigger_id }] = await received(1);
    await call(sandbox, 'views.push', { trigger_id, view: modal('Above') });
    const update = () => call(sandbox, 'views.update', { view_id: view.id, hash: view.hash, view: modal('Revised') });
    expect((await update()).ok).toBe(true);
    expect((await update()).error).toBe('hash_conflict');
    expect(employee.modal()?.callback_id).toBe('Above');
    await employee.closeModal();
    expect(employee.modal()?.callback_id).toBe('Revised');
  });

  test('a trigger id expires', async () => {
    const { open } = await clicked(undefined, { triggerMs: 0 });
    expect((await open(modal('a'))).error).toBe('expired_trigger_id');
  });

  test('a submission carries its values, and follows each kind of response', async () => {
    const responses: any[] = [
      { response_action: 'errors', errors: { reason: 'Say more.' } },
      { response_action: 'update', view: modal('Second') },
      { response_action: 'push', view: modal('Third') },
      { response_action: 'clear' },
    ];
    const { employee, open, received } = await clicked((app) => app.view(/./, ({ ack }) => ack(responses.shift())));
    const kinds = input('Kinds', { type: 'checkboxes', options: [option('Held'), option('Released')] }, true);
    await open(
      modal('First', input('Reason'), input('From', { type: 'datepicker', initial_date: '2026-01-31' }), kinds),
    );

    expect(await employee.submit()).toEqual({ Reason: 'Please complete this required field.' });
    expect(await employee.submit({ Reason: 'No', Kinds: ['Held'] })).toEqual({ Reason: 'Say more.' });
    expect((await received(1))[0].view.state.values).toMatchObject({
      reason: { value: { value: 'No' } },
      from: { value: { selected_date: '2026-01-31' } },
      kinds: { value: { selected_options: [{ value: 'held' }] } },
    });
    const shown = [];
    for (const values of [{ Reason: 'More' }, {}, {}]) {
      await employee.submit(values as Record<string, string>);
      shown.push(employee.modal()?.callback_id);
    }
    expect(shown).toEqual(['Second', 'Third', undefined]);
  });

  test('a menu on App Home reports its option and its view', async () => {
    const { client, employee, received } = await recording();
    const blocks = [{ ...section('A case'), accessory: { type: 'overflow' as const, options: [option('Withdraw')] } }];
    await client.views.publish({ user_id: PEOPLE.employee, view: { type: 'home', blocks } });
    await employee.click(employee.home()!, 'Withdraw');
    expect(await received(1)).toMatchObject([
      { container: { type: 'view' }, view: { type: 'home' }, actions: [{ selected_option: { value: 'withdraw' } }] },
    ]);
  });

  test("a command's answers are for its user alone, and an outsider has no commands", async () => {
    const { sandbox, employee } = await recording((app) =>
      app.command('/countersign', async ({ ack, respond, command }) => {
        await ack(`got ${command.text}`);
        await respond('more');
      }),
    );
    await employee.command('status');
    await sandbox.waitFor(() => employee.ephemerals().length === 2);
    expect(employee.channel().map(plainTextOf).sort()).toEqual(['got status', 'more']);
    expect(sandbox.as(PEOPLE.colleague).channel()).toEqual([]);
    await expect(sandbox.as(PEOPLE.outsider).command('status', CHANNELS.shared)).rejects.toThrow('not a valid command');
  });
});
