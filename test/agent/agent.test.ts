import { describe, expect, it } from 'vitest';
import { ModelError } from '../../src/models/chat.js';
import { BRIEFING, researchWith } from '../support/research.js';
import { scriptedModel, type Turn } from '../support/scripted-model.js';

const sum = (expression: string): [string, unknown] => ['calculate', { expression }];
const read = (page: number): [string, unknown] => ['read_page', { doc: 'capital.pdf', page }];

it('runs every call in a reply, telling of each as it ends', async () => {
  const model = scriptedModel([[read(1), sum('47 * 12')], ' Done. ']);
  const steps: unknown[] = [];
  expect(await researchWith(model, { onStep: (step) => steps.push(step) }).answer()).toEqual({
    kind: 'drafted',
    draft: 'Done.',
  });
  expect(steps).toMatchObject([{ passages: [{ page: 1 }] }, { result: '564' }]);
  expect(model.requests[1]!.messages.at(-1)).toMatchObject({ role: 'tool', text: '564', isError: false });
});

it('gives the model the date, the firm, whom to ask and the thread so far', async () => {
  const model = scriptedModel(['Done.']);
  const history = [
    { question: 'First?', answer: 'Released.' },
    { question: 'Second?', answer: null },
  ];
  await researchWith(model, { history, question: 'Third?' }).answer();
  const [{ system, messages }] = model.requests as any;
  for (const fact of Object.values(BRIEFING)) expect(system).toContain(fact);
  expect(messages.map((message: any) => message.text)).toEqual([
    'First?',
    'Released.',
    'Second?',
    expect.stringContaining('No answer'),
    'Third?',
  ]);
});

it('sends an unknown tool, bad arguments and a failure back as text, and carries on', async () => {
  const model = scriptedModel([[['send_email', {}], ['read_page', '{oops'], read(99)], 'Sorry.']);
  expect(await researchWith(model).answer()).toMatchObject({ draft: 'Sorry.' });
  expect(model.requests[1]!.messages.slice(-3)).toMatchObject([
    { isError: true, text: expect.stringContaining('Unknown tool "send_email"') },
    { isError: true, text: expect.stringContaining('one JSON object') },
    { isError: true, text: 'Error: capital.pdf has no page 99.' },
  ]);
});

it('stops at the limit, listing the pages read and nothing that the model wrote or computed', async () => {
  const model = scriptedModel([
    { text: 'Secret', calls: [read(1), sum('47 * 12')] },
    [read(2), read(1)],
    'Never asked for.',
  ]);
  expect(await researchWith(model, { maxSteps: 2 }).answer()).toEqual({
    kind: 'stopped',
    cause: 'max_steps',
    message:
      'I stopped at my limit of 2 steps without reaching an answer. Pages read: [capital.pdf p.1], [capital.pdf p.2]. Try a narrower question.',
  });
  expect(model.unplayed()).toBe(1);
});

it.each<[string, Turn]>([
  ['refused', { text: 'Secret', stop: 'refused' }],
  ['cut_off', { text: 'Secret', stop: 'cut_off' }],
  ['cut_off', 'Secret '.repeat(6000)],
  ['empty', ' \n'],
])('stops as %s in words of its own', async (cause, turn) => {
  const outcome = await researchWith(scriptedModel([turn])).answer();
  expect(outcome).toEqual({ kind: 'stopped', cause, message: expect.not.stringContaining('Secret') });
});

it('answers a repeated call with a reminder, not a second copy', async () => {
  const run = researchWith(scriptedModel([[read(1)], [read(1)], 'Done.']));
  await run.answer();
  expect(run.steps[1]).toMatchObject({ isError: false, result: expect.stringContaining('already made this call') });
});

it('runs sixteen calls of a reply and answers the rest with an error', async () => {
  const model = scriptedModel([Array.from({ length: 40 }, (_, n) => sum(`${n} + 1`)), 'Done.']);
  const run = researchWith(model);
  await run.answer();
  expect(run.steps).toHaveLength(16);
  expect(model.requests[1]!.messages.at(-1)).toMatchObject({
    isError: true,
    text: expect.stringContaining('at most 16'),
  });
});

describe('a revision', () => {
  it('continues the conversation with the findings, and may use tools', async () => {
    const model = scriptedModel(['8%', [read(1)], '9% [capital.pdf p.1]']);
    const run = researchWith(model);
    await run.answer();
    expect(await run.revise(['8% is on no cited page'])).toMatchObject({ draft: '9% [capital.pdf p.1]' });
    expect(model.requests[1]!.messages.at(-1)!.text).toContain('- 8% is on no cited page');
  });

  it('has one round, and no more, when the answer used them all', async () => {
    const model = scriptedModel([[read(1)], '8%', [read(2)], 'Never asked for.']);
    const run = researchWith(model, { maxSteps: 2 });
    await run.answer();
    expect(await run.revise(['Wrong'])).toMatchObject({ cause: 'max_steps' });
    expect(model.unplayed()).toBe(1);
  });
});

describe('the run ends with the error', () => {
  it('of a model that is down, even inside a tool', async () => {
    const down = new ModelError('Down.');
    const model = scriptedModel([[['summarise_section', { doc: 'capital.pdf', page: 1 }]]], { summary: down });
    await expect(researchWith(model).answer()).rejects.toBe(down);
  });

  it('of a listener', async () => {
    const onStep = () => {
      throw new Error('Disk full');
    };
    await expect(researchWith(scriptedModel([[read(1)], 'Done.']), { onStep }).answer()).rejects.toThrow('Disk full');
  });

  it('of an abort', async () => {
    const stop = new AbortController();
    const onStep = () => stop.abort(new Error('Withdrawn'));
    await expect(researchWith(scriptedModel([[read(1)], 'Done.']), { onStep }, stop.signal).answer()).rejects.toThrow(
      'Withdrawn',
    );
  });
});
