import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openLedger } from '../../src/ledger/open.js';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { CAPITAL_VERDICT } from './support.js';

const home = scratch();
const run = (args: string[], settings = {}) => countersign(args, { COUNTERSIGN_HOME: home, ...settings });

function file(name: string, content: string | Buffer) {
  writeFileSync(join(home, name), content);
  return join(home, name);
}

it('screens a batch in order, and says which layers it lacks', async () => {
  const lines = [CAPITAL_VERDICT, 'Compute 47 * 12'].map((question, id) => JSON.stringify({ id, question }));
  const result = await run(['screen', '--json', '--batch', file('batch.jsonl', lines.join('\n'))]);
  expect(result.lines()).toMatchObject([
    { id: 0, hold: true, tier: 'standard', clearable: false, policy: expect.stringMatching(/^[0-9a-f]{64}$/) },
    { id: 1, hold: false, tier: null, reasons: [] },
  ]);
  expect(result.stderr).toMatch(/words alone/);
});

it('says when the models could lift every reason, and never where the policy forbids it', async () => {
  const args = ['screen', '--json', 'इस साल छुट्टियों की सूची कहाँ मिलेगी?'];
  expect((await run(args)).lines()).toMatchObject([{ hold: true, clearable: true }]);
  const COUNTERSIGN_POLICY = file('strict.yaml', 'screen: {model_may_clear: false}');
  expect((await run(args, { COUNTERSIGN_POLICY })).lines()).toMatchObject([{ hold: true, clearable: false }]);
});

it('screens a follow-up with its thread and its draft', async () => {
  const { stdout } = await run([
    'screen',
    'and for 8%?',
    '--after',
    CAPITAL_VERDICT,
    '--draft',
    'It meets the minimum.',
  ]);
  expect(stdout).toMatch(/^Held for the standard tier.*follows up a held question.*The draft gives a verdict/s);
});

it('asks the language model unless SCREEN_MODEL is off', async () => {
  const server = createServer((_, response) => {
    const message = { role: 'assistant', content: '{"verdict": "high", "tier": "sensitive", "reason": "Odd."}' };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ model: 'm', choices: [{ index: 0, message, finish_reason: 'stop' }] }));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const MODEL_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const model = { MODEL_PROVIDER: 'compatible', MODEL_NAME: 'm', MODEL_BASE_URL };
  expect((await run(['screen', '--json', 'hello'], model)).lines()).toMatchObject([{ tier: 'sensitive' }]);
  const off = await run(['screen', '--json', 'hello'], { ...model, SCREEN_MODEL: 'off' });
  expect(off.lines()).toMatchObject([{ hold: false }]);
  expect(off.stderr).toContain('SCREEN_MODEL is off');
});

it('shows a policy that passes the check, even when saved as UTF-16', async () => {
  const shown = file('shown.yaml', Buffer.from(`\uFEFF${(await run(['policy', 'show'])).stdout}`, 'utf16le'));
  const checked = await run(['policy', 'check', shown], { COMPLIANCE_CHANNEL: 'C1', APPROVERS: 'U1, U2' });
  expect(checked).toMatchObject({ status: 0, stdout: expect.stringContaining('approvers: U1, U2') });
});

it('exits 1 for a policy that could approve nothing, and 2 for one with a mistake', async () => {
  expect(await run(['policy', 'check'])).toMatchObject({ status: 1, stderr: expect.stringContaining('no approvers') });
  const wrong = await run(['policy', 'check'], { COUNTERSIGN_POLICY: file('wrong.yaml', '\nqorum: 2') });
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('wrong.yaml, line 2') });
});

it('prints the marks of a ledger that is there, and refuses a home with none', async () => {
  const COUNTERSIGN_HOME = scratch();
  expect((await run(['policy', 'examples'], { COUNTERSIGN_HOME })).status).toBe(1);
  openLedger(COUNTERSIGN_HOME).close();
  expect((await run(['policy', 'examples'], { COUNTERSIGN_HOME })).stdout).toContain('high_stakes: []');
});
