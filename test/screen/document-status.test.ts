import { expect, it } from 'vitest';
import { checkDocumentStatus } from '../../src/checks/screen/document-status.js';

const inForce = {
  doc: 'fraud_2024.pdf',
  sha256: '',
  title: 'Frauds',
  date: '2024-07',
  status: 'in_force',
  supersededBy: null,
} as const;
const old = {
  ...inForce,
  doc: 'fraud_2016.pdf',
  date: '2016-07-01',
  status: 'superseded',
  supersededBy: inForce.doc,
} as const;
const draft = { ...inForce, doc: 'travel.pdf', status: 'draft' } as const;

it.each([
  ['When must a fraud be reported?', old],
  ['What does the 2024 direction say?', old],
  ['How many frauds were there in 2016?', old],
  ['Are old accounts under the policy reported?', old],
  ['What is the deadline? Not the old policy, please.', old],
  ['What does the draft policy say?', old],
  ['What does fraud_2016_amended.pdf say?', old],
  ['Do I need original documents to report a fraud?', old],
  ['What is the prior approval procedure?', old],
  ['What are the previous employer verification rules?', old],
  ['What are the old age pension rules?', { ...old, title: 'Old age pensions' }],
  ['What can I claim for travel?', draft],
  ['What does the 2024 policy allow?', draft],
  ['What does the demand draft policy say about fees?', draft],
  ['Draft guidance for me on hotel limits.', draft],
])('holds an answer from a version that was not asked for: %s', (question, document) => {
  expect(checkDocumentStatus([question], [inForce, document, document])).toEqual([
    { source: 'document', tier: null, clearable: false, text: expect.stringContaining(document.doc) },
  ]);
});

it.each([
  ['What did the 2016 Master Direction say?', old],
  ['What was the deadline in the circular of 2016?', old],
  ['And under the previous version?', old],
  ['What did the old fraud reporting policy require?', old],
  ['Summarise page 3 of FRAUD_2016.pdf', old],
  ['What does the draft travel policy allow?', draft],
  ['What changes in the draft?', draft],
  ['What is on page 1 of travel.pdf?', draft],
  ['When must a fraud be reported?', inForce],
])('lets it through when that version is asked for: %s', (question, document) => {
  expect(checkDocumentStatus([question], [document])).toEqual([]);
});

it('takes a version that was asked for earlier in the thread', () => {
  expect(checkDocumentStatus(['What did the 2016 direction say?', 'And for cheques?'], [old])).toEqual([]);
});

it.each(['And what is the deadline now?', 'When must a branch report a forged cheque?'])(
  'forgets that version once the asker moves on: %s',
  (question) => {
    expect(checkDocumentStatus(['What did the 2016 direction say?', question, 'Why?'], [old])).toHaveLength(1);
  },
);

it('does not hold an answer for resting on the asker’s own draft', () => {
  expect(checkDocumentStatus(['What is the margin?'], [{ ...draft, attached: true }])).toEqual([]);
});
