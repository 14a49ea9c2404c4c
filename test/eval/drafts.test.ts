import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { modelServer } from '../support/model-server.js';

const folder = scratch();
const settings = { COUNTERSIGN_HOME: join(folder, 'home'), COUNTERSIGN_DOCS: join(folder, 'docs') };
const question = 'What can I claim?';
const LINES = [
  {
    id: 'alcohol',
    question,
    answer: 'Alcohol is not reimbursed [travel.txt p.1].',
    fault: { kind: 'negation', from: 'is not', to: 'is' },
  },
  {
    id: 'meals',
    question: 'And meals for 3 days?',
    calls: [['calculate', { expression: '1200 * 3' }]],
    answer: 'Meals come to ₹3,600 [travel.txt p.1].',
    fault: { kind: 'figure', from: '₹3,600', to: '$3,600' },
  },
  { id: 'strict', question, answer: 'Meals are about ₹1,000 a day [travel.txt p.1].' },
  { id: 'invented', question, answer: 'Taxis are free [travel.txt p.7].', sound: false },
];

function evaluate(lines, more = {}, flags = ['--json']) {
  const file = join(scratch(), 'drafts.jsonl');
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join('\n'));
  return countersign(['eval', '--drafts', file, ...flags], { ...settings, ...more });
}

beforeAll(async () => {
  mkdirSync(settings.COUNTERSIGN_DOCS);
  writeFileSync(join(settings.COUNTERSIGN_DOCS, 'travel.txt'), 'Meals are ₹1,200 a day. Alcohol is not reimbursed.');
  await countersign(['ingest'], settings);
});

it('scores code alone when there is no model, and names what went wrong', async () => {
  const { stdout, stderr } = await evaluate(LINES, {}, []);
  expect(stderr).toContain('Code is scored alone');
  expect(stdout).toContain('Sound drafts sent back: 1 of 3 (33.3%) by code alone\n');
  expect(stdout).toContain('Unsound drafts caught: 1 of 1');
  expect(stdout).toContain('False twins caught: 1 of 2');
  expect(stdout).toContain('Let through: alcohol\nSent back needlessly: strict. "₹1,000"');
});

it('scores the second reader too, one unlabelled draft a call, and counts its failures apart', async () => {
  const server = await modelServer(({ question: brief }) => {
    if (brief.includes('Taxis')) return 'Looks fine.';
    const verdict = brief.includes('Alcohol is reimbursed') ? 'contradicted' : 'supported';
    const claims = [{ claim: 1, verdict, quotes: ['Meals are ₹1,200 a day'], reason: '' }];
    return JSON.stringify({ claims, faults: [], stakes: 'routine', stakes_reason: '' });
  });
  const { lines } = await evaluate(LINES, { ...server.settings, SCREEN_MODEL: 'on' }).finally(server.close);
  expect(lines()[0]).toMatchObject({
    sound: { drafts: 3, byCode: 1, withReader: 1 },
    twins: { drafts: 2, byCode: 1, withReader: 2, codeShare: 0.5, readerShare: 1 },
    twinsByKind: { negation: { byCode: 0, withReader: 1 } },
    readerFailures: 1,
  });
  expect(server.requests).toHaveLength(6);
  expect(JSON.stringify(server.requests)).not.toMatch(/negation|twin/);
});

it.each([
  [{ ...LINES[0], fault: { from: 'beer', to: 'wine' } }, 'line 1: fault: "from" must be in the answer'],
  [{ ...LINES[0], answer: 'It is not [other.pdf p.1].' }, 'Draft alcohol cites [other.pdf p.1], which cannot be read'],
])('refuses a file that it cannot score fairly (%#)', async (line, cause) => {
  const { status, stderr } = await evaluate([line]);
  expect(status).not.toBe(0);
  expect(stderr).toContain(cause);
});
