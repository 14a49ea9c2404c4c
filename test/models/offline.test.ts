import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { checkEvidence } from '../../src/checks/evidence/check.js';
import { PlainError } from '../../src/domain/errors.js';
import { packagePath } from '../../src/domain/package-path.js';
import type { Shelf } from '../../src/library/shelf.js';
import { SEARCH_RESULTS } from '../../src/models/markup.js';
import { offlineModel, searchOnlyModel } from '../../src/models/offline/model.js';
import { hasShared, shared } from '../support/files.js';
import { libraryOf, openLibrary } from '../support/library.js';
import { paperShelf } from '../support/paper-shelf.js';
import { BRIEFING, researchWith } from '../support/research.js';

let samples: Awaited<ReturnType<typeof openLibrary>>;
beforeAll(async () => {
  samples = await openLibrary();
  await samples.library.sync(packagePath('data'));
});
afterAll(() => samples.close());

/** Asks the last of a thread's questions. Every draft must pass the evidence check. */
async function ask(thread: string | string[], shelf: Shelf = samples.shelf) {
  const questions = [thread].flat();
  const history = questions.slice(0, -1).map((question) => ({ question, answer: null }));
  const run = researchWith(offlineModel, { shelf, history, question: questions.at(-1)! });
  const outcome = await run.answer();
  if (outcome.kind !== 'drafted') return expect.unreachable(outcome.message);
  const { draft } = outcome;
  expect(checkEvidence({ draft, questions, steps: run.steps, given: [BRIEFING.askInstead] }).findings).toEqual([]);
  return { ...run, draft, tools: run.steps.map((step) => step.tool) };
}

const CAPITAL =
  'A bank has total capital of 1,350 and risk-weighted assets of 10,000. What is its capital adequacy ratio, and does it meet a 9% minimum?';

const GUESSED = /\*\*[\d.]+%?\*\*|^The (?:total|mean|count|highest|lowest|\d+ rows?) /;

describe('a question about the documents', () => {
  it.each([
    [
      'Who is responsible for the output of AI tools?',
      /> 2\.1 The Bank is solely responsible.* \[ai_tools_policy\.pdf p\.1\]/,
    ],
    ['How many days do I have to submit a travel claim?', /within 15 days.* \[travel_allowances\.pdf p\.2\]/],
    ['how long are AI records retained', /eight years.* \[ai_tools_policy\.pdf p\.3\]/],
    ['What is the minimum capital adequacy ratio?', /of 9% at all times\. \[capital_policy\.pdf p\.1\]/],
    ['What does page 2 of the travel policy say about alcohol?', /never reimbursed/],
  ])('gets cited passages, labelled as search results: %s', async (question, quotation) => {
    const { draft } = await ask(question);
    expect(draft.startsWith(SEARCH_RESULTS)).toBe(true);
    expect(draft).toMatch(quotation);
  });

  it.each(['Pune', 'Nagpur'])('shows a table whole, and picks no row for %s', async (city) => {
    const { draft } = await ask(`What is the daily allowance for ${city}?`);
    expect(draft).toMatch(/Class A.*₹8,500.*\n.*Class B.*₹6,000.*\n.*Class C.*₹4,000/);
  });

  it('quotes a ragged table’s rows as they stand', async () => {
    const shelf = paperShelf({ 'fees.pdf': ['Service | Fee\nLocker | small | ₹900\nCheque | ₹50\nDraft | ₹80'] });
    expect((await ask('Cheque', shelf)).draft).toContain('> Cheque | ₹50\n');
  });

  it.each(['Who won the cricket world cup?', 'What is the maternity leave policy?'])(
    'declines, and says whom to ask and what it can do: %s',
    async (question) => {
      expect((await ask(question)).draft).toMatch(/^I could not find an answer.*the compliance team.*I can search/s);
    },
  );

  it('warns of a superseded document, and keeps its marks from being read as Markdown', async () => {
    const shelf = paperShelf({ 'old.pdf': ['The *fee* is 2%.'] }, { status: 'superseded', supersededBy: 'new.pdf' });
    const run = researchWith(offlineModel, { shelf, question: 'fee' });
    expect(await run.answer()).toMatchObject({
      draft: expect.stringMatching(/> The \\\*fee\\\* is 2%.*marked SUPERSEDED by new\.pdf/s),
    });
  });

  it('does not take a failed search for an empty one', async () => {
    const shelf = { ...paperShelf({}), search: () => Promise.reject(new PlainError('Qdrant is unreachable.')) };
    expect((await ask('Who approves travel?', shelf)).draft).toMatch(/could not search.*Qdrant is unreachable/);
  });
});

describe('a ratio', () => {
  it('is calculated, compared with the asker’s threshold, and set beside the documents’ own', async () => {
    const { draft, steps } = await ask(CAPITAL);
    expect(steps[0]).toMatchObject({ tool: 'calculate_ratio', arguments: { numerator: 1350, denominator: 10000 } });
    expect(draft).toMatch(
      /\*\*13\.50%\*\*.*at or above the 9%.*ratio of 9% at all times\. \[capital_policy\.pdf p\.1\]/s,
    );
  });

  it.each([
    [
      'RWA is ₹12,500 crore and we hold ₹900 crore of capital. Are we above the 9 per cent requirement?',
      /7\.20%.*below/,
    ],
    ['With 820 in capital against 10000 of risk weighted assets, what’s the CRAR?', /8\.20%/],
    ['Capital 2000, RWAs 16000. CAR?', /12\.50%/],
    ['Tier 1 capital 700, Tier 2 capital 200, RWA 9,000: what is the capital ratio?', /adequacy ratio is \*\*10\.00%/],
    [
      'Tier 1 capital 720, Tier 2 capital 200, RWA 9,000: what is the Tier 1 ratio?',
      /Tier 1 capital ratio is \*\*8\.00%/,
    ],
    ['Capital was 8,999 and RWA 100,000. Does it meet 9%?', /below the 9%/],
    ['Capital is $1.35m and RWA $10m. What is the CAR?', /13\.50%/],
    ['What is the ratio of 45 to 180?', /25\.00%/],
    ['What percentage of 800 is 120?', /15\.00%/],
    ['Deposits are 800 and loans 640. What is the loan-to-deposit ratio?', /80\.00%/],
    ['Capital is 1,350 and RWA is 10,000 crore. What is the ratio?', /give each its unit/],
  ])('is read from other words: %s', async (question, answer) => {
    expect((await ask(question)).draft).toMatch(answer);
  });

  it('is right for any amounts, in either order', async () => {
    const amounts = fc.tuple(fc.integer({ min: 1, max: 9999 }), fc.boolean());
    await fc.assert(
      fc.asyncProperty(amounts, async ([capital, reversed]) => {
        const parts = [`capital of ${capital.toLocaleString('en')}`, 'risk-weighted assets of 10,000'];
        const { draft } = await ask(
          `We have ${(reversed ? parts.reverse() : parts).join(' and ')}. Do we meet a 9% minimum?`,
        );
        expect(draft).toContain(`**${(capital / 100).toFixed(2)}%**`);
        expect(draft).toContain(capital < 900 ? 'below' : 'at or above');
      }),
      { seed: 7, numRuns: 15 },
    );
  });
});

describe('a sum', () => {
  it.each([
    ['Compute 47 * 12', '564'],
    ['what’s 1,200 times 3?', '3600'],
    ['Multiply 12 by 12', '144'],
    ['For the audit, compute 47 * 12', '564'],
    ['What is 15 percent of ₹2 lakh?', '30000'],
    ['1000 divided by 10% of 200', '50'],
    ['subtract 30 from 100', '70'],
    ['(2 + 3) x 4', '20'],
    ['What is the average of 10, 20 and 45?', '25'],
    ['How many days between 2026-01-01 and 2026-03-31?', '89'],
  ])('goes to the calculator: %s', async (question, value) => {
    expect(await ask(question)).toMatchObject({ tools: ['calculate'], draft: expect.stringContaining(`**${value}**`) });
  });

  it.each(['What do sections 4-5 say about claims?', 'What changed in circular 2025/26?', 'Compute 2 * 5kg'])(
    'is not seen in: %s',
    async (question) => {
      expect((await ask(question)).tools).not.toContain('calculate');
    },
  );

  it('that cannot be done is explained', async () => {
    expect((await ask('Calculate 5 / 0')).draft).toMatch(/could not work that out.*by zero/);
  });
});

it.each([
  'Does Guwahati have the most deposits?',
  'Which region has the fewest branches with growth over 10%?',
  'Total deposits of Mumbai Fort and the South',
  'How many branches are there and what are the total deposits?',
  'What is the number of deposits in the West?',
  'How many accounts have deposits over 500 crore?',
  'Which branches have missing growth?',
  'Which region is the top branch in?',
  'Top 2 regions by deposits',
  'What are total deposits in the North East?',
  'What is the ratio of $100 to ₹500?',
  'Capital is 900 and RWA is 10000. What is the required CAR?',
  'What is 15/08/26?',
])('puts no answer to a question that it would have to change: %s', async (question) => {
  expect((await ask(question)).draft).not.toMatch(/\*\*[\d.]+%?\*\*|^The |^No rows|values are missing/);
});

it('keeps a grouping by the column that it also filters', async () => {
  expect((await ask('Which region has the most accounts outside the West?')).draft).toMatch(
    /^The highest.*South.*32875/,
  );
});

describe('a summary', () => {
  it.each([
    'Summarise page 3 of the AI document',
    'summarize p.3 of ai_tools_policy.pdf',
    'Give me the gist of the third page of our AI tools policy',
  ])('is made of the page’s own sentences: %s', async (question) => {
    const { draft, steps } = await ask(question);
    expect(steps.at(-1)).toMatchObject({
      tool: 'summarise_section',
      passages: [{ doc: 'ai_tools_policy.pdf', page: 3 }],
    });
    expect(draft).toMatch(/\[ai_tools_policy\.pdf p\.3\].*\n- A compliance officer must approve/);
  });

  it('covers each page of a short document', async () => {
    expect((await ask('Summarise the travel policy')).draft).toMatch(/p\.1\].*p\.2\]/s);
  });

  it('asks which document, or says that there is no such page', async () => {
    expect((await ask('Summarise page 1')).draft).toContain('Which document do you mean?');
    expect((await ask('Summarise page 30 of ai_tools_policy.pdf')).draft).toMatch(/not find that page.*has 3 pages/);
    expect((await ask('Summarise page 1 of captial_policy.pdf')).draft).toContain('not find a file of that name');
  });
});

describe('a question about a table', () => {
  it.each([
    ['Which region has the highest total deposits?', /^The highest .* West, 1770\.35/],
    ['Which region has the lowest average growth?', /^The lowest .* East, 8\.50/],
    ['Top 2 branches by accounts', /Mumbai Fort.*\n.*Delhi Ridge.*\n\n/],
    ['Total deposits in the South', /1418\.05/],
    ['How many branches have growth above 10?', /\b4\b.*4 of 12/s],
    ['Are there missing values in the branch deposits table?', /growth_percent \| 2/],
    ['Describe branch_deposits.csv', /10170\.00/],
    ['Which branches have deposits above 500 crore?', /^The 3 rows/],
    ['Which branches are in the West?', /Pune Camp.*3 of 12/s],
    ['How many accounts does Pune have?', /12310/],
    ['Compare deposits in West and East', /West \| 1770\.35.*East \| 570\.15/s],
    ['Total deposits outside the South', /3537\.55/],
  ])('is computed: %s', async (question, answer) => {
    const { draft, tools } = await ask(question);
    expect(draft).toMatch(answer);
    expect(draft).toContain('[branch_deposits.csv]');
    expect(tools.at(-1)).toBe('analyse_table');
  });

  it.skipIf(!hasShared)('is answered from a table that it has never seen', async () => {
    const { shelf } = await libraryOf({ 'tips.csv': readFileSync(shared('data/tips.csv')) });
    expect((await ask('Which day has the highest mean tip?', shelf)).draft).toContain('Sun, 3.26');
    expect((await ask('What is the average total bill on Sun?', shelf)).draft).toContain('21.41');
  });
});

it.each([
  [CAPITAL, 'and for 8%?', /13\.50%.*above the 8%.*9% at all times/s],
  [CAPITAL, 'what if RWA is 20,000?', /6\.75%.*below/],
  [CAPITAL, 'Compute 2 + 2', /\*\*4\*\*/],
  [CAPITAL, 'And who is responsible for AI output?', /solely responsible/],
  ['Compute 47 * 12', 'divide that by 4', /\*\*141\*\*/],
  ['Compute 47 * 12', 'times 3', /\*\*1692\*\*/],
  ['Compute 47 * 12', 'double it', /\*\*1128\*\*/],
  ['Summarise page 3 of the AI document', 'And page 1 of capital_policy.pdf?', /^Key .*capital_policy\.pdf p\.1/],
  ['Summarise page 1', 'the capital one', /^Key .*capital_policy\.pdf p\.1/],
  ['Total deposits in the West', 'and east?', /^The total deposits_crore is 570\.15/],
  ['Which region has the highest total deposits?', 'and the lowest total deposits?', /^The lowest .* East/],
  ['Summarise page 3 of the AI document', 'and page 2?', /ai_tools_policy\.pdf p\.2/],
  ['What is the daily allowance for Pune?', 'what about Mumbai?', /₹8,500/],
  ['Which region has the highest total deposits?', 'and the lowest?', /^The lowest .* East/],
])('follows "%s" with "%s"', async (first, second, answer) => {
  expect((await ask([first, second])).draft).toMatch(answer);
  expect((await ask([first, 'Thanks!', second])).draft).toMatch(answer);
});

it.each([
  [[CAPITAL, 'What if capital falls by 200?']],
  [[CAPITAL, 'double it']],
  [['Capital 900 and RWA 9,000. What is the CAR if capital falls by 10%?']],
  [['Tier 1 capital is 720 and RWA 9,000. What is the capital adequacy ratio?']],
  [['Tier 1 700, Tier 2 200, RWA 9,000. What is total capital?']],
  [['Capital -900, RWA 9,000. CAR?']],
  [['Compute 47 * 12', 'and in dollars?']],
  [['What is 2 + 2 and 3 + 3?']],
  [['times 3']],
  [['What is the average growth by region for Mars?']],
  [['What is the growth of the largest branch?']],
  [['What are the second highest deposits?']],
  [['Total deposits in 2025']],
  [['Average deposits per account']],
  [['Total deposits of the top 3 branches']],
  [['How many branches have deposits above 10%?']],
  [['How many regions are there?']],
  [['What is the minimum deposit?']],
  [['How many accounts can you have?']],
  [['Total deposits in the West', 'and Kochi?']],
])('gives no figure for %j', async (thread) => {
  expect((await ask(thread)).draft).not.toMatch(GUESSED);
});

it('stops answering when a word that it does not know is put anywhere in a question', async () => {
  const answered = [
    CAPITAL,
    'Compute 47 * 12',
    'Which region has the highest total deposits',
    'Top 2 branches by accounts',
  ];
  const word = fc.constantFrom('not', 'before', 'last', 'net', 'less', 'twice', 'Mars', 'without', 'half');
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...answered), word, fc.nat(), async (question, extra, place) => {
      const words = question.split(' ');
      words.splice(place % (words.length + 1), 0, extra);
      expect((await ask(words.join(' '))).draft).not.toMatch(GUESSED);
    }),
    { seed: 7, numRuns: 100 },
  );
});

it.each([CAPITAL, 'Compute 47 * 12', 'Total deposits in the West', 'Summarise page 1 of capital_policy.pdf'])(
  'only searches when it stands in for a language model: %s',
  async (question) => {
    const run = researchWith(searchOnlyModel, { shelf: samples.shelf, question });
    expect(await run.answer()).toMatchObject({ draft: expect.stringMatching(/^I have only|^I could not find/) });
    expect(run.steps.map((step) => step.tool)).toEqual(['search_documents']);
  },
);

it('lists the library, and greets without a tool', async () => {
  expect((await ask('What documents do you have?')).draft).toContain(
    '**Capital Adequacy Policy** (`capital_policy.pdf`)',
  );
  expect(await ask('Hello there!')).toMatchObject({ tools: [], draft: expect.stringContaining('I can search') });
});

it('gives the same draft when it is sent back, and records each round at no cost', async () => {
  const { draft, revise, calls } = await ask('Compute 47 * 12');
  expect(await revise(['9 * 9 is on no page'])).toEqual({ kind: 'drafted', draft });
  expect(calls).toMatchObject(Array(3).fill({ provider: 'offline', usage: { costUsd: 0 } }));
});

it('drafts an answer to anything, within the default steps', async () => {
  const words =
    'and page summarise top by total region ratio capital RWA % 9 1,350 * ( ) . of that list documents $& \\ "'.split(
      ' ',
    );
  const question = fc.array(fc.oneof(fc.constantFrom(...words), fc.string({ unit: 'grapheme', maxLength: 4 })), {
    maxLength: 9,
  });
  await fc.assert(
    fc.asyncProperty(question, question, async (first, second) => {
      const history = [{ question: first.join(' '), answer: null }];
      const run = researchWith(offlineModel, { shelf: samples.shelf, history, question: second.join(' ') });
      expect((await run.answer()).kind).toBe('drafted');
    }),
    { seed: 7, numRuns: 200 },
  );
});
