import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CHANNELS, PEOPLE } from '../../src/sandbox/workspace-seed.js';
import { chromium } from '../support/files.js';
import { openPage } from './browser.js';
import {
  actions,
  button,
  call,
  connectApp,
  input,
  modal,
  openSandbox,
  option,
  plain,
  richText,
  section,
} from './support.js';

const channel = CHANNELS.general;

test('the page cannot click a button whose value has changed, or a card that its person cannot see', async () => {
  const sandbox = await openSandbox();
  const blocks = [{ ...actions(button('Approve', { value: 'edited' })), block_id: 'vote' }];
  const { ts } = await call(sandbox, 'chat.postMessage', { channel: CHANNELS.compliance, blocks });
  const click = async (person: string, value: string) => {
    const surface = { channel: CHANNELS.compliance, ts };
    const body = JSON.stringify({
      person,
      action: { type: 'use', surface, blockId: 'vote', actionId: 'Approve', value },
    });
    const headers = { 'content-type': 'application/json' };
    return (await fetch(`${sandbox.url}act`, { method: 'POST', headers, body })).text();
  };
  expect(await click(PEOPLE.officer, 'original')).toContain('just changed');
  expect(await click(PEOPLE.employee, 'edited')).toContain('cannot see');
});

describe.skipIf(!chromium)('the page', () => {
  test('draws formatting, keeps markup as text, and opens a permalink in place', async () => {
    const sandbox = await openSandbox();
    const markup = '<img src=x onerror=alert(1)>';
    const question = sandbox.as(PEOPLE.colleague).say(markup, { channel: CHANNELS.credit });
    const { permalink } = await call(sandbox, 'chat.getPermalink', {
      channel: CHANNELS.credit,
      message_ts: question.ts,
    });
    const step = richText({ type: 'text', text: 'Third', style: { bold: true } }).elements;
    const blocks = [
      { type: 'header', text: plain(markup) },
      section(`*Held* for <@${PEOPLE.officer}> on <!date^86400^{date_num}|then>: 47 * 12 * 2 in a_b_c.pdf`),
      section(`<${permalink}|the thread> <javascript:alert(1)|run>`),
      { type: 'rich_text', elements: [{ type: 'rich_text_list', style: 'ordered', offset: 2, elements: step }] },
    ];
    await call(sandbox, 'chat.postMessage', { channel, blocks });

    const { page } = await openPage(sandbox.url);
    await page.getByRole('heading', { name: markup }).waitFor();
    await page.getByText('Held for @Officer on 1970-01-02: 47 * 12 * 2 in a_b_c.pdf').waitFor();
    expect(await page.locator('.blocks strong').allTextContents()).toEqual(['Held', 'Third']);
    expect(await page.locator('.blocks ol').getAttribute('start')).toBe('3');
    expect(await page.getByRole('link').allTextContents()).toEqual(['the thread']);
    await page.getByRole('link').click();
    await page.getByRole('complementary').getByText(markup).waitFor();
    expect(await page.locator('.message-body img').count()).toBe(0);
  });

  test('lets a person mention, attach, download, edit and delete', async () => {
    const sandbox = await openSandbox();
    const latest = () => sandbox.as(PEOPLE.employee).channel().at(-1);
    const { page, press } = await openPage(sandbox.url);
    const box = page.getByRole('textbox', { name: 'Message' });
    await box.pressSequentially('@cou');
    await box.press('Tab');
    await box.pressSequentially('is 1 < 2?');
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: '₹.csv', mimeType: 'text/csv', buffer: Buffer.from('a,b') });
    await box.press('Enter');
    expect((await sandbox.waitFor(latest)).text).toBe(`<@${PEOPLE.bot}> is 1 &lt; 2?`);

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: '₹.csv' }).click(),
    ]);
    expect(readFileSync(await download.path(), 'utf8')).toBe('a,b');

    await press('Edit message');
    await page.getByLabel('Message text').fill(`${await page.getByLabel('Message text').inputValue()} Why?`);
    await press('Save');
    await page.getByText('(edited)').waitFor();
    expect(latest()?.text).toBe(`<@${PEOPLE.bot}> is 1 &lt; 2? Why?`);
    await press('Delete message');
    await press('Delete');
    await sandbox.waitFor(() => !latest());
  });

  test('runs a command, fills every kind of input, and uses App Home', async () => {
    const sandbox = await openSandbox();
    const options = [option('Held'), option('Released')];
    const form = modal(
      'Export',
      input('Reason'),
      input('From', { type: 'datepicker' }),
      input('Outcome', { type: 'static_select', options }),
      input('Person', { type: 'users_select' }),
      input('Channel', { type: 'conversations_select', initial_conversation: CHANNELS.credit }),
      input('Include', { type: 'checkboxes', options }),
      input('Order', { type: 'radio_buttons', options, initial_option: options[1] }),
    );
    const confirm = { title: plain('Sure?'), text: plain('It ends the case.'), confirm: plain('Do it') };
    const home = [actions({ type: 'overflow', options: [option('Withdraw')], confirm })];
    const got: any = {};
    await connectApp(sandbox, (app) => {
      app.command('/countersign', async ({ ack, client, command }) => {
        await ack();
        await client.views.open({ trigger_id: command.trigger_id, view: form });
      });
      app.view('Export', ({ ack, view }) => {
        got.values = Object.values(view.state.values).map(({ value }) => value);
        return ack();
      });
      app.event('app_home_opened', async ({ client, event }) => {
        await client.views.publish({ user_id: event.user, view: { type: 'home', blocks: home } });
      });
      app.action(/./, ({ ack, action }) => {
        got.action = action;
        return ack();
      });
    });

    const { page, press, type } = await openPage(sandbox.url);
    await type('/countersign export');
    await page.getByLabel('From').fill('2026-01-31');
    await page.getByLabel('Outcome').selectOption('Released');
    await page.getByLabel('Person').selectOption('Auditor');
    await page.getByRole('checkbox', { name: 'Held' }).check();
    await press('Send');
    await page.getByText('Please complete this required field.').waitFor();
    await page.getByLabel('Reason').fill('Audit');
    await press('Send');
    expect(await sandbox.waitFor(() => got.values)).toMatchObject([
      { value: 'Audit' },
      { selected_date: '2026-01-31' },
      { selected_option: { value: 'released' } },
      { selected_user: PEOPLE.auditor },
      { selected_conversation: CHANNELS.credit },
      { selected_options: [{ value: 'held' }] },
      { selected_option: { value: 'released' } },
    ]);

    await press('Countersign');
    await page.getByRole('tab', { name: 'Home' }).click();
    await press('More options');
    await page.getByRole('menuitem', { name: 'Withdraw' }).click();
    await press('Do it');
    expect(await sandbox.waitFor(() => got.action)).toMatchObject({ selected_option: { value: 'withdraw' } });
  });
});
