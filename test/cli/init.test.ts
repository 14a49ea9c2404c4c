import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { WebClient } from '@slack/web-api';
import { parse as parseSettings } from 'dotenv';
import { expect, it, onTestFinished, vi } from 'vitest';
import { parse } from 'yaml';
import { Dialogue } from '../../src/cli/init/dialogue.js';
import { readAddress } from '../../src/cli/init/setup.js';
import { loadPolicyFor } from '../../src/cli/wiring/policy.js';
import { type SandboxOptions, startSandbox } from '../../src/sandbox/sandbox.js';
import { CHANNELS, GROUPS, PEOPLE } from '../../src/sandbox/workspace-seed.js';
import { setupProblems } from '../../src/slack/inspect.js';
import { manifestFor } from '../../src/slack/manifest.js';
import { Names } from '../../src/slack/names.js';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';

async function sandbox(options?: SandboxOptions) {
  const slack = await startSandbox(options);
  onTestFinished(() => slack.close());
  return slack;
}

it('sets up a firm from flags in two runs, and replaces nothing unless forced', async () => {
  const [slack, folder] = [await sandbox(), scratch()];
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  const init = (...flags: string[]) => countersign(['init', ...flags], { SLACK_API_URL: slack.apiUrl }, folder);
  writeFileSync(join(folder, '.env'), Buffer.from('\ufeff# Ours\r\nLOG_LEVEL=warn', 'utf16le'));

  const first = await init('--firm', 'A bank: small, #1', '--time-zone', 'Asia/Kolkata', '--docs', "the firm's #files");
  expect(first.status).toBe(0);
  const link = new URL(/https:\/\/api\.slack\.com\S+/.exec(first.stdout)![0]);
  expect(JSON.parse(link.searchParams.get('manifest_json')!)).toEqual(parse(read('slack-manifest.yml')));
  expect(parse(read('policy.yaml')).firm).toMatchObject({ profile: 'A bank: small, #1', time_zone: 'Asia/Kolkata' });

  const tokens = ['--bot-token', slack.botToken, '--app-token', slack.appToken];
  const second = await init(...tokens, '--channel', '#Compliance', '--approvers', 'officer, @second.officer');
  expect([second.status, second.stdout]).toEqual([0, expect.stringMatching(/✓ slack .*in order/)]);
  expect(second.stdout + second.stderr).not.toContain(slack.botToken);
  expect(parseSettings(read('.env'))).toMatchObject({
    LOG_LEVEL: 'warn',
    COUNTERSIGN_DOCS: "the firm's #files",
    COMPLIANCE_CHANNEL: CHANNELS.compliance,
    APPROVERS: `${PEOPLE.officer},${PEOPLE.secondOfficer}`,
  });
  expect(read('.env')).toContain('# Ours');
  expect(statSync(join(folder, '.env')).mode & 0o077).toBe(0);

  const before = read('.env');
  const refused = await init('--approvers', '@officers');
  expect([refused.status, refused.stderr, read('.env')]).toEqual([2, expect.stringContaining('--force'), before]);
  await init('--approvers', '@officers', '--time-zone', 'Europe/London', '--force');
  expect(parseSettings(read('.env')).APPROVERS).toBe(GROUPS.officers);
  expect(parse(read('policy.yaml')).firm).toMatchObject({ profile: 'A bank: small, #1', time_zone: 'Europe/London' });
});

it('asks again after a wrong answer, takes Enter as no, and stops when the input ends', async () => {
  const shown = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => shown.mockRestore());
  const dialogue = new Dialogue(Readable.from(['localhost\n', ' http://localhost \n', '\n']), false);
  const question = { text: 'Address', given: undefined, read: readAddress };
  expect(await dialogue.ask(question)).toBe('http://localhost');
  expect(shown.mock.calls.join()).toContain('starts with http://');
  expect(await dialogue.mayReplace('it')).toBe(false);
  await expect(dialogue.ask(question)).rejects.toThrow('Stopped');
});

it('finds a name among thousands, and never guesses', async () => {
  const slack = await sandbox();
  const ids = Array.from({ length: 2100 }, (_, n) => slack.admin.addPerson({ name: `Clerk ${n % 2099}` }, []));
  slack.admin.restrict({ freePlan: true });
  const names = new Names(new WebClient(slack.botToken, { slackApiUrl: slack.apiUrl }));
  expect((await names.personOrGroup('clerk  2098')).id).toBe(ids[2098]);
  await expect(names.personOrGroup('Clerk 0')).rejects.toThrow(new RegExp(`give the id.*${ids[0]}.*${ids[2099]}`));
  await expect(names.personOrGroup('Second')).rejects.toThrow(/nearest: Second officer/);
  await expect(names.personOrGroup('Guest')).rejects.toThrow('No active member');
  await expect(names.reviewChannel('general')).rejects.toThrow('it is public');
  await expect(names.reviewChannel('legal')).rejects.toThrow('/invite');
});

it('has doctor name a missing scope with its purpose, and a group that the plan lacks', async () => {
  const manifest = join(scratch(), 'manifest.yml');
  writeFileSync(manifest, String(manifestFor('https://bot.example.com/slack/events')).replace(/.*files:write.*\n/, ''));
  const slack = await sandbox({ manifest });
  slack.admin.restrict({ freePlan: true });
  const policy = loadPolicyFor({
    COMPLIANCE_CHANNEL: CHANNELS.compliance,
    APPROVERS: `${GROUPS.officers},${PEOPLE.officer}`,
  });
  const access = { mode: 'http', signingSecret: 'x', botToken: slack.botToken, apiUrl: slack.apiUrl } as const;
  expect(await setupProblems(access, policy, { info() {}, warn() {}, error() {} })).toEqual([
    expect.stringMatching(/lacks the scope files:write \(.*exports.*reinstall/),
    expect.stringContaining('free plan'),
  ]);
});
