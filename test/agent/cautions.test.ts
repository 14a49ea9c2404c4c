import { expect, it } from 'vitest';
import { LAST_REPLY } from '../../src/models/markup.js';
import { researchWith } from '../support/research.js';
import { scriptedModel, type Turn } from '../support/scripted-model.js';

const read = (page: number) => ['read_page', { doc: 'capital.pdf', page }];
const DRAFT = 'The minimum is 9% [capital.pdf p.1].';

async function cautionsAfter(question: string, turns: Turn[], maxSteps = 6) {
  const research = researchWith(scriptedModel([...turns, DRAFT]), { question, maxSteps });
  await research.answer();
  return { cautions: research.cautions(DRAFT), calls: research.calls };
}

it.each([
  ['Summarise the capital policy', [read(1)], 'Of the 2 pages of capital.pdf, I read page 1 in full.'],
  ['List all the ratios', [read(1), read(2)], 'I read all of capital.pdf (2 pages).'],
  [
    'Where is the buffer mentioned?',
    [['find_in_document', { doc: 'capital.pdf', text: 'bonus' }]],
    'I searched all of it for exact words.',
  ],
  [
    'What changed?',
    [['compare_documents', { before: 'travel.pdf', after: 'capital.pdf' }]],
    'I compared travel.pdf with capital.pdf and read all 3 differences.',
  ],
])('says how much was read for "%s"', async (question, calls, line) => {
  expect((await cautionsAfter(question, [calls])).cautions).toEqual([expect.stringContaining(line)]);
});

it('adds nothing to a plain look-up', async () => {
  expect((await cautionsAfter('What is the minimum?', [[read(1)]])).cautions).toEqual([]);
});

it('warns the model before its last reply, and tells the reader that the steps ran out', async () => {
  const { cautions, calls } = await cautionsAfter('What is the minimum?', [[read(1)], [read(2)]], 3);
  expect(calls.map(({ messages }) => messages.at(-1)!.includes(LAST_REPLY.trim()))).toEqual([false, false, true]);
  expect(cautions).toEqual(['I used all 3 of my steps, so the answer may be incomplete.']);
});
