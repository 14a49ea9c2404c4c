import fc from 'fast-check';
import { expect, it } from 'vitest';
import { tidyReply } from '../../src/models/loose-text.js';

const TOOLS = [{ name: 'calculate', description: '', parameters: {} }];
const CALL = '{"name": "calculate", "arguments": {"expression": "2 * 3"}}';
const tidy = (text: string, tools = TOOLS) => tidyReply({ role: 'assistant', text, calls: [], raw: 'as sent' }, tools);

it.each([
  `<tool_call>${CALL}</tool_call>`,
  `I will work it out.\n<tool_call>[${CALL}]</tool_call> It is 7.`,
  `<think>Use a tool.</think>\n<tool_call>\n${CALL}`,
  `\`\`\`json\n${CALL}\n\`\`\``,
  `[TOOL_CALLS][${CALL}]`,
  CALL.replace('arguments', 'parameters'),
])('takes %j as a call', (text) => {
  expect(tidy(text)).toEqual({
    role: 'assistant',
    text: '',
    calls: [{ id: expect.any(String), name: 'calculate', arguments: '{"expression":"2 * 3"}' }],
  });
});

it('passes on a call that cannot be read, so that it is never taken for an answer', () => {
  expect(tidy('<tool_call>{"name": "calculate", "arguments": {2 * 3}}</tool_call>').calls).toMatchObject([
    { name: 'calculate' },
  ]);
});

it.each(['{"name": "A. Customer"}', `The format is ${CALL}.`, '[capital.pdf p.1]', '[]'])(
  'leaves %j as text',
  (text) => {
    expect(tidy(text)).toMatchObject({ text, calls: [], raw: 'as sent' });
  },
);

it('finds no calls when no tools were offered', () => {
  expect(tidy(CALL, []).calls).toEqual([]);
});

it.each([
  ['<think>It may be 8%.</think>\n\nIt is 9%.', 'It is 9%.'],
  ['It may be 8%.</think>It is 9%.', 'It is 9%.'],
  ['<thinking>It may be 8%', ''],
])('drops the thinking from %j', (text, answer) => {
  expect(tidy(text).text).toBe(answer);
});

it('never leaves a tag of either kind in an answer', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom('<think>', '</think>', '<tool_call>', '</tool_call>', CALL, '[]'),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => !/<\/?think>|<tool_call>/.test(tidy(pieces.join('')).text)),
    { seed: 7, numRuns: 500 },
  );
});
