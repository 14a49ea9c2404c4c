import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { scoreRetrieval } from '../../src/eval/retrieval.js';
import { parseGlossary } from '../../src/library/search/glossary.js';
import { hasShared, scratch, shared } from '../support/files.js';
import { libraryOf, openLibrary, wordEmbedder, writeFiles } from '../support/library.js';

const report = (ticker: string, spent: number) =>
  [
    `Annual report. Trading symbol: ${ticker}.`,
    'Net revenue rose in every region, and staff numbers grew.',
    `Statement of cash flows\nPurchases of property, plant and equipment | ${spent}`,
  ].join('\f');

const FILES = {
  'NORTHWINDTRADERS_2022_10K.txt': report('NWT', 11),
  'NORTHWINDTRADERS_2023_10K.txt': report('NWT', 12),
  'NORTHWINDTRADERS_2023Q2_10Q.txt': report('NWT', 13),
  'CONTOSO_2022_10K.txt': report('CTO', 21),
  'CONTOSO_2023_10K.txt': report('CTO', 22),
  'fraud_a.txt': 'A fraud is reported to the police within seven days.',
  'fraud_b.txt': 'A fraud is reported to the police within three weeks of its discovery.',
  'lending.txt': `${'Branches open at nine and close at four. '.repeat(60)}\n\nA pledge of jewellery needs an assay.`,
};

let opened: Awaited<ReturnType<typeof openLibrary>>;
beforeAll(async () => {
  opened = await openLibrary({ glossary: parseGlossary('GL = gold loan -> pledge of jewellery') });
  await opened.library.sync(writeFiles(scratch(), FILES));
});
afterAll(() => opened.close());

const places = async (query: string, k = 1, doc?: string) =>
  (await opened.shelf.search(query, { k, doc })).map((hit) => `${hit.doc} ${hit.page}`);

test.for([
  ["What was Contoso's capex in FY2022?", 'CONTOSO_2022_10K.txt 3'],
  ['contoso capex fy23', 'CONTOSO_2023_10K.txt 3'],
  ['Net revenue of Northwind Traders from 2022 to 2023', 'NORTHWINDTRADERS_2023_10K.txt 2'],
  ['NWT capital expenditure in Q2 2023', 'NORTHWINDTRADERS_2023Q2_10Q.txt 3'],
  ['Contoso capex in 2021', 'CONTOSO_2022_10K.txt 3'],
])('"%s" is narrowed to its issuer and period', async ([question, place]) => {
  expect(await places(question!)).toEqual([place]);
});

test("a firm's glossary finds the page, and the hit is that page's best passage, once", async () => {
  const hits = await opened.shelf.search('GL rules', { k: 5 });
  expect(hits).toMatchObject([{ doc: 'lending.txt', text: expect.stringContaining('assay') }]);
  expect(opened.shelf.page('lending.txt', 1).text).toContain(hits[0]!.text);
  expect(await places('branches', 5)).toEqual(['lending.txt 1']);
});

test('what is in force comes first, and what is superseded is still found and marked', async () => {
  const question = 'When is a fraud reported to the police?';
  expect(await places(question, 2)).toEqual(['fraud_a.txt 1', 'fraud_b.txt 1']);
  opened.library.correct('fraud_a', { supersededBy: 'fraud_b' }, null);
  expect(await opened.shelf.search(question, { k: 2 })).toMatchObject([
    { doc: 'fraud_b.txt', status: 'in_force' },
    { doc: 'fraud_a.txt', status: 'superseded', supersededBy: 'fraud_b.txt' },
  ]);
  expect(await places(question, 2, 'fraud_a')).toEqual(['fraud_a.txt 1']);
});

test('a question that shares only a stray word with the library gets no hits', async () => {
  expect(await places('Which region won the cricket world cup final?', 5)).toEqual([]);
  expect(await places('what is the?', 5)).toEqual([]);
});

test('any text is only ever a query', async () => {
  expect(await places('"assay" OR NEAR(*) -- ; DROP')).toEqual(await places('assay near drop'));
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary' }), async (noise) => {
      expect(await places(`pledge of jewellery assay ${noise.slice(0, 4)}`)).toEqual(['lending.txt 1']);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('meaning finds a page that shares no word, and a failing model leaves keyword search with one warning', async () => {
  const { embedder } = wordEmbedder('words', { lodging: 'hotel', costs: 'bills' });
  const warn = vi.fn();
  const { library, shelf } = await libraryOf({ 'travel.txt': 'Hotel bills.\fTaxi fares.' }, { embedder, warn });
  expect(await shelf.search('lodging costs', { k: 5 })).toEqual([]);
  await library.embedPending();
  expect(await shelf.search('lodging costs', { k: 5 })).toMatchObject([{ page: 1 }]);

  vi.spyOn(embedder, 'embed').mockRejectedValue(new Error('The provider is down.'));
  expect(await shelf.search('taxi', { k: 5 })).toMatchObject([{ page: 2 }]);
  expect(await shelf.search('hotel', { k: 5 })).toMatchObject([{ page: 1 }]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('The provider is down.')]]);
});

test('retrieval is scored over pages, with unanswerable questions apart', async () => {
  const gold = (doc: string, page = 1) => ({ doc, page });
  const score = await scoreRetrieval(
    [
      { id: 1, question: 'jewellery assay', gold: [gold('lending.txt'), gold('gone.pdf')] },
      { id: 2, question: 'jewellery assay', gold: [gold('fraud_b.txt')] },
      { id: 3, question: 'zebra', gold: [], kind: 'off-topic' },
      { id: 4, question: 'branches', gold: [] },
    ],
    opened.shelf,
  );
  expect(score).toMatchObject({ answerable: 2, hit: { 5: 0.5 }, recall: { 5: 0.25 }, mrr: 0.5, rightlyEmpty: 0.5 });
  expect(score).toMatchObject({ missed: [2, 4], absent: ['gone.pdf'], byKind: { 'off-topic': { rightlyEmpty: 1 } } });
});

test.skipIf(!hasShared)("a plain question finds its page in a regulator's circular", async () => {
  const doc = 'rbi_capital_adequacy_ucb_2025.pdf';
  const { shelf } = await libraryOf({ [doc]: readFileSync(shared(`data/regulators/${doc}`)) });
  const [first] = await shelf.search('What CRAR must a Tier 2 urban co-operative bank keep?', { k: 5 });
  expect(first).toMatchObject({ doc, page: 3, text: expect.stringContaining('12 per cent') });
});
