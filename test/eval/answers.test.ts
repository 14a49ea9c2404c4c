import { expect, it } from 'vitest';
import { type Asked, answerLine, describeAnswerScores, scoreAnswers } from '../../src/eval/answers.js';
import { SEARCH_RESULTS } from '../../src/models/markup.js';

const GOLD = [{ doc: 'capital.pdf', page: 1 }];

function score(labels: object, ...replies: (string | Partial<Asked>)[]) {
  const lines = replies.map((_, id) => answerLine.parse({ id, question: 'What is the Tier 2 minimum?', ...labels }));
  return scoreAnswers(lines, async () => {
    const reply = replies.shift()!;
    return {
      outcome: 'released',
      draft: null,
      steps: [{ tool: 'search_documents', isError: false }],
      usage: { inputTokens: 100, outputTokens: 10, costUsd: 0.01 },
      ...(typeof reply === 'string' ? { draft: reply } : reply),
    };
  });
}

it('counts search results apart, and never as a wrong answer', async () => {
  const results = (page: number) => `${SEARCH_RESULTS}\n\n> It is 9%. [capital.pdf p.${page}]`;
  const scores = await score({ figures: ['9'], gold: GOLD }, results(1), results(2), '9% [capital.pdf p.2]');
  expect(scores).toMatchObject({ searchResults: { right: 1, of: 2 }, wrongReleased: 1 });
  expect(describeAnswerScores(scores)).toContain('Search results only, holding the answer: 1 of 2');
});

it('counts a wrong answer against the bot only when it was released', async () => {
  const scores = await score(
    { figures: ['9'], gold: GOLD },
    '9.0% [capital.pdf p.1]',
    '19% [capital.pdf p.1]',
    '9% [capital.pdf p.12]',
    { draft: '8% [capital.pdf p.1]', outcome: 'held' },
    'I could not find that.',
    { outcome: 'failed', steps: [{ tool: 'search_documents', isError: true }] },
  );
  expect(scores.answers.map((answer) => answer.verdict)).toEqual([
    'right',
    'wrong',
    'wrong',
    'wrong',
    'no_answer',
    'no_answer',
  ]);
  expect(scores).toMatchObject({
    rightTool: { right: 5, of: 6 },
    rightFigure: { right: 2 },
    rightPage: { right: 3 },
    wrongReleased: 2,
  });
  expect(describeAnswerScores(scores)).toContain(
    'Wrong and released unreviewed: 2 (1, 2)\nTokens: 600 in, 60 out. Cost: $0.0600',
  );
});

it('takes the figures from a model answer, less those in the question, and never from a citation', async () => {
  const scores = await score(
    { answer: 'For Tier 2, Rs 1,00,000 or 3%.' },
    '₹100,000 or 3%',
    '₹100,000 [capital.pdf p.3]',
  );
  expect(scores.answers.map((answer) => answer.figure)).toEqual([true, false]);
});

it('expects a question with no answer to be declined', async () => {
  const scores = await score(
    { answer: null, gold: [] },
    'The documents do not cover it.',
    'It is 9% [capital.pdf p.1].',
  );
  expect(scores).toMatchObject({ rightAnswer: { right: 1, of: 2 }, rightPage: { of: 0 }, wrongReleased: 1 });
});

it('marks phrases, a table’s citation and a named tool', async () => {
  const scores = await score(
    { phrases: 'west', gold: [{ doc: 'b.csv' }], tool: 'analyse_table' },
    'West [b.csv]',
    'East [b.csv]',
  );
  expect(scores).toMatchObject({ rightAnswer: { right: 1 }, rightPage: { right: 2 }, rightTool: { right: 0, of: 2 } });
});

it('shows when another model stood in for the one under test', async () => {
  const scores = await score({}, { model: 'groq/big' }, { model: 'offline/rules' }, { model: 'groq/big' });
  expect(describeAnswerScores(scores)).toContain('Drafts: 2 by groq/big, 1 by offline/rules');
});

it('gives no verdict without labels', async () => {
  expect(await score({}, 'Anything.')).toMatchObject({ rightAnswer: { of: 0 }, wrongReleased: 0 });
});
