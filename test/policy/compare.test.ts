import { expect, it } from 'vitest';
import { comparePolicies } from '../../src/policy/compare.js';
import { parsePolicy, readRecordedPolicy } from '../../src/policy/load.js';

const policyOf = (text: string | null) =>
  parsePolicy(text, { fill: { channel: 'C0COMPLY', approvers: ['U0FIRST', 'U0SECOND'] } });
const weakenings = (before: string, after: string) =>
  comparePolicies(policyOf(before), policyOf(after)).flatMap(({ text, weaker }) => (weaker ? text : []));

const withRule = (tier: string, phrases: string) => `tiers:
  - name: low
    rules: [${tier === 'low' ? `{ reason: A deal., phrases: [${phrases}] }` : ''}]
  - name: high
    quorum: 2
    rules: [${tier === 'high' ? `{ reason: A deal., phrases: [${phrases}] }` : ''}]`;
const withKinds = (kinds: string) => `tiers: [{ name: low }, { name: high, quorum: 2, kinds: [${kinds}] }]`;

it.each([
  ['quorum: 2', 'quorum: 1', 'approvals needed: was 2, now 1'],
  ['delivery: private', '', 'delivery: was private, now thread'],
  ['', 'approvers: [U0FIRST, U0SECOND, U0THIRD]', 'approvers: added U0THIRD'],
  ['collections: { board: [] }', '', '“board” is no longer limited'],
  ['collections: { board: [] }', 'collections: { board: [C0GENERAL] }', 'added C0GENERAL'],
  ['', 'access: { guests: true }', 'Guests are answered: was false, now true'],
  ['', 'spot_check_rate: 1%', 'was 0.05, now 0.01'],
  ['screen: { model_may_clear: false }', '', 'A model may clear'],
  ['', 'limits: { daily_spend_usd: 900 }', 'was 200, now 900'],
  ['', 'auditors: [U0THIRD]', 'Auditors: added U0THIRD'],
  ['', 'shipped: { rules: false }', 'Rules removed'],
  ['', 'shipped: { examples: false }', 'Shipped examples changed'],
  ['', 'examples: { routine: [May I tell the customer?] }', 'Routine examples: added “May I tell the customer?”'],
  [withRule('high', 'falcon, osprey'), withRule('high', 'falcon'), '“A deal”'],
  [withRule('high', 'falcon'), withRule('low', 'falcon'), '“A deal”'],
  [withKinds('verdict, decision'), withKinds('verdict'), 'the kind decision go to “low”'],
])('calls a change from %j to %j weaker, and the way back not', (before, after, words) => {
  expect(weakenings(before, after).join('\n')).toContain(words);
  expect(weakenings(after, before)).toEqual([]);
});

it('names an example that moves to a laxer tier, and what a new tier gives away', () => {
  const tiers = (low: string, high: string, more = '') =>
    `tiers: [{ name: low, examples: [${low}] }, { name: high, quorum: 2, examples: [${high}] }${more}]`;
  expect(weakenings(tiers('', 'Is it odd?'), tiers('Is it odd?', ''))).toEqual([
    'Examples put in a laxer tier: “Is it odd?”.',
  ]);
  expect(weakenings(tiers('', ''), tiers('', '', ', { name: top, approvers: [U0THIRD], channel: C0OTHER }'))).toEqual([
    'The new tier “top”, approvers: added U0THIRD.',
    'The new tier “top” sends its cards to C0OTHER.',
    'The new tier “top” ranks above “high”, which is stricter.',
  ]);
});

it('follows a renamed tier to its new terms', () => {
  const renamed = withKinds('verdict').replace('high, quorum: 2', 'top, quorum: 1');
  expect(weakenings(withKinds('verdict'), renamed)).toContain(
    'Tier “high” (now “top”), approvals needed: was 2, now 1.',
  );
});

it('says so when only a comment changed', () => {
  expect(comparePolicies(policyOf('quorum: 2'), policyOf('# Agreed by the board.\nquorum: 2'))).toEqual([
    { text: expect.stringContaining('no change to its terms'), weaker: false },
  ]);
});

it.each([
  null,
  'tiers:\n  - name: low\n    rules:\n',
  '---\nquorum: 2\ncollections: { board: [] }',
  'quorum: 2\n# Filled by settings\n',
])('reads the record of %j back as the same policy', (text) => {
  expect(readRecordedPolicy(policyOf(text).text)).toEqual(policyOf(text));
});

it('does not take a file of comments for a policy of the firm’s own', () => {
  expect(['', ' \n# quorum: 2\n', 'quorum: 1'].map((text) => policyOf(text).isFirmsOwn)).toEqual([false, false, true]);
});
