import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { verifyExport } from '../../src/audit/verify/export.js';
import { packagePath } from '../../src/domain/package-path.js';
import type { Model } from '../../src/models/chat.js';
import type { Message } from '../../src/sandbox/sandbox.js';
import { countersign } from './cli.js';
import { drafting } from './drafting.js';
import { Exported } from './exports.js';
import { scratch } from './files.js';
import { type Firm, type FirmOptions, openFirm, PEOPLE, plainTextOf } from './firm.js';
import { modelServer } from './model-server.js';
import { scriptedModel } from './scripted-model.js';

export const GIFT_RULE = 'Gifts from a supplier must be declared to compliance within five days.';
export const SUM = 'Compute 47 * 12';
export const VERDICT = 'Are we compliant with the capital rule?';
export const DRAFT = 'The drafted reply, for an officer to read.';
export const UNREVIEWED = 'Not reviewed by a person';
export const APPROVED = 'Reviewed and approved by compliance';

const docs = scratch();
writeFileSync(join(docs, 'gifts.txt'), `${GIFT_RULE}\n`);

/** A firm with a one-page library and rules alone for a screen, which starts quickly. */
export function smallFirm(options: FirmOptions = {}) {
  return openFirm({
    policy: 'shipped: { examples: false }',
    ...options,
    settings: { COUNTERSIGN_DOCS: docs, ...options.settings },
  });
}

/** A firm that holds every question about gifts, and whose model cites the one page that it has. */
export function deskFirm({ policy = '', ...options }: FirmOptions = {}) {
  const folder = scratch();
  writeFileSync(join(folder, 'gifts.txt'), `${GIFT_RULE}\n`);
  const tiers = `
shipped: { examples: false }
tiers:
  - name: standard
    rules: [{ reason: It is about a gift., phrases: [gift] }]
  - name: sensitive
    delivery: private
    kinds: [suspicious_activity]
    rules: [{ reason: It is about a bribe., phrases: [bribe] }]
`;
  const models = [drafting([['search_documents', { query: 'gifts declared' }]], `${GIFT_RULE} [gifts.txt p.1]`)];
  return openFirm({
    models,
    ...options,
    policy: tiers + policy,
    settings: { COUNTERSIGN_DOCS: folder, ...options.settings },
  });
}

/** Both verifiers pass on the live ledger and on an export of it, which is returned. */
export async function expectToVerify(firm: Firm, ...filter: string[]) {
  const out = join(scratch(), 'export');
  const settings = firm.settings();
  expect((await countersign(['audit', 'export', '--out', out, ...filter], settings)).stdout).not.toContain('Problem');
  expect(await verifyExport(out)).toMatchObject({ problems: [] });
  const exported = new Exported(out);
  expect(exported.standalone().stdout).toContain('Verified');
  return exported;
}

/** A model that gives this reply to every question, at once or when the function resolves. */
export function saying(reply: string | ((question: string, signal: AbortSignal) => Promise<string>)): Model[] {
  const line =
    typeof reply === 'string'
      ? reply
      : (request: any, signal: AbortSignal) => reply(request.messages.at(-1).text, signal);
  return [{ provider: 'scripted', name: 'script', open: (context) => scriptedModel([line, line]).open(context) }];
}

/** A model over HTTP, for as long as the test lasts. */
export async function servedModel(play: Parameters<typeof modelServer>[0]) {
  const started = await modelServer(play);
  onTestFinished(started.close);
  return started;
}

/** Something for a model to wait on until the test opens it. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

export const matching = (messages: Message[], words: string) =>
  messages.filter((message) => message.user === PEOPLE.bot && plainTextOf(message).includes(words));

/** Spoils the first posts that hold these words. */
export function spoilPosts(firm: Firm, words: string, fault: object, times = 1) {
  let left = times;
  return firm.slack.faults.on('chat.postMessage', (args) =>
    String(args.blocks).includes(words) && left-- > 0 ? fault : undefined,
  );
}

export const callsTo = (firm: Firm, method: string, words = '') =>
  firm.slack.calls.filter((call) => call.method === method && JSON.stringify(call.args).includes(words));

/** The built bot as a process, on the firm's home folder and sandbox. It logs to a file. */
export function spawnBot(firm: Firm, settings: Record<string, string> = {}) {
  const { apiUrl, botToken, appToken } = firm.slack;
  const access = { SLACK_API_URL: apiUrl, SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken };
  const cwd = scratch();
  const log = openSync(join(cwd, 'log'), 'w');
  const child = spawn(process.execPath, [packagePath('dist/cli/main.js'), 'start'], {
    cwd,
    env: { ...firm.settings(), ...access, ...settings },
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  const exited = once(child, 'exit').then(([status]) => status);
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  const output = () => readFileSync(join(cwd, 'log'), 'utf8');
  const until = async <T>(probe: () => T) => {
    await firm.slack.waitFor(() => probe() || child.exitCode !== null, 100_000);
    const found = probe();
    if (!found) throw new Error(`The bot exited early: ${output()}`);
    return found;
  };
  /** Gives the port of its health routes. */
  const ready = async () => (await until(() => /"port":(\d+).*"ready"/.exec(output())))[1];
  return { child, exited, output, until, ready };
}
