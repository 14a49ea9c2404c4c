import { beforeAll, expect, it } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { writeFiles } from '../support/library.js';

const settings = { COUNTERSIGN_HOME: scratch() };
beforeAll(async () => {
  await countersign(['ingest', writeFiles(scratch(), { 'fees.txt': 'A locker costs ₹900 a year.' })], settings);
});

it('runs a tool as the model would, with the model in the settings', async () => {
  const run = await countersign(['tool', 'summarise_section', '{"doc": "fees.txt", "page": "1"}', '--json'], settings);
  expect(run.status).toBe(0);
  expect(run.lines()).toMatchObject([{ isError: false, result: expect.stringContaining('₹900 a year') }]);
});

it('exits 1 on an error result', async () => {
  const run = await countersign(['tool', 'calculate_ratio', '{"numerator": 1, "denominator": 0}', '--json'], settings);
  expect(run.status).toBe(1);
  expect(run.lines()).toMatchObject([{ isError: true, result: expect.stringContaining('zero') }]);
});
