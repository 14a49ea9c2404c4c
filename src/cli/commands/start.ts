import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { z } from 'zod';
import { CaseStore } from '../../cases/store.js';
import { UsageError } from '../../domain/errors.js';
import { openLedger } from '../../ledger/open.js';
import { startSandbox } from '../../sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../../sandbox/workspace-seed.js';
import type { SlackAccess } from '../../slack/connection.js';
import { Bot } from '../bot/bot.js';
import { print } from '../output.js';
import { type Environment, readSettings } from '../settings.js';
import { docsFolder } from '../wiring/library.js';
import { slackAccessFor } from '../wiring/slack.js';

/** Trial records never mix with real ones. */
const SANDBOX_HOME = '.countersign-sandbox';

export function register(program: Command, env: Environment): void {
  program
    .command('start')
    .description('run the bot; with no Slack token, in a local sandbox')
    .action(async () => {
      const access = slackAccessFor(env);
      try {
        await (access ? runUntilStopped(env, access, () => {}) : runInSandbox(env));
      } finally {
        // An abandoned call to Slack or a model must not keep a stopped bot's process alive.
        setTimeout(() => process.exit(), 500).unref();
      }
    });
}

async function runUntilStopped(env: Environment, access: SlackAccess, onReady: () => void): Promise<void> {
  const bot = new Bot(env);
  const signalled = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  const running = async (): Promise<never> => {
    await bot.start(access);
    onReady();
    throw await bot.failed;
  };
  try {
    await Promise.race([running(), signalled]);
  } finally {
    await bot.stop();
  }
}

async function runInSandbox(env: Environment): Promise<void> {
  const { SANDBOX_PORT: port } = readSettings(env, {
    SANDBOX_PORT: z.coerce.number().int().min(0).max(65_535).default(0),
  });
  const home = resolve(env.COUNTERSIGN_HOME ?? SANDBOX_HOME);
  refuseRealRecords(home);
  const sandbox = await startSandbox({ port, stateFile: join(home, 'sandbox.jsonl') });
  const { url, apiUrl, botToken, appToken } = sandbox;
  const settings = {
    // Unless asked for, the health routes take any free port, so that a trial starts whatever else is running.
    PORT: '0',
    ...env,
    COUNTERSIGN_HOME: home,
    COUNTERSIGN_DOCS: docsFolder(env),
    COMPLIANCE_CHANNEL: CHANNELS.compliance,
    APPROVERS: `${PEOPLE.officer},${PEOPLE.secondOfficer}`,
    AUDITORS: PEOPLE.auditor,
  };
  const welcome = (): void =>
    print(
      `\nCountersign is running in its sandbox, a local Slack. Open:\n\n    ${url}\n\nIts records are in ${home}. Press Ctrl-C to stop.`,
    );
  try {
    await runUntilStopped(settings, { mode: 'socket', apiUrl, botToken, appToken }, welcome);
  } finally {
    await sandbox.close();
  }
}

/** Anyone may play an officer or an auditor in the sandbox, so a token lost from the settings must not lead there. */
function refuseRealRecords(home: string): void {
  const ledger = openLedger(home);
  const askers = new CaseStore(ledger).askers();
  ledger.close();
  const cast: string[] = Object.values(PEOPLE);
  if (askers.every((asker) => cast.includes(asker))) return;
  throw new UsageError(
    `${home} holds a real workspace’s cases. Set SLACK_BOT_TOKEN, or unset COUNTERSIGN_HOME to try the sandbox.`,
  );
}
