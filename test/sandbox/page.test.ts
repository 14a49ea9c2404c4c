import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../src/domain/package-path.js';
import { chromium, scratch } from '../support/files.js';
import { openPage } from './browser.js';

/** Runs `countersign start` with no Slack token, and gives the address that it prints. */
async function startWithNoAccounts() {
  const home = scratch();
  const env = { PATH: process.env.PATH, EMBEDDINGS: 'none', COUNTERSIGN_HOME: home, PORT: '0' };
  const bot = spawn(process.execPath, [packagePath('dist/cli/main.js'), 'start'], { env, cwd: home });
  const closed = once(bot, 'close');
  onTestFinished(async () => {
    bot.kill();
    await closed;
  });
  let log = '';
  bot.stderr.on('data', (chunk) => {
    log += chunk;
  });
  for await (const line of createInterface(bot.stdout)) {
    const url = /http:\/\/127\.0\.0\.1:\d+\//.exec(line)?.[0];
    if (url) return url;
  }
  throw new Error(`The bot printed no address.\n${log}`);
}

test.skipIf(!chromium)(
  'in the browser, a held answer reaches the employee only after an officer approves',
  async () => {
    const { page, press } = await openPage(await startWithNoAccounts());
    const thread = page.getByRole('complementary', { name: 'Thread' });

    await page.getByRole('button', { name: /total capital of 1,350/ }).click();
    await thread.getByRole('button', { name: 'Withdraw' }).waitFor();
    expect(await page.locator('body').innerText()).not.toContain('13.5');
    expect(await page.getByRole('button', { name: 'compliance', exact: true }).count()).toBe(0);

    await press('Officer');
    const card = page.getByRole('article').filter({ hasText: 'total capital of 1,350' });
    await card.getByRole('button', { name: 'Approve' }).waitFor();
    expect(await card.innerText()).toContain('13.50%');
    await press('Approve');
    await card.getByText('Approved by Officer').waitFor();

    await press('Employee');
    await thread.getByRole('button', { name: 'Helpful' }).waitFor();
    expect(await thread.innerText()).toContain('13.50%');
  },
);
