import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { messageOf } from '../../src/domain/errors.js';
import { hasShared, shared } from '../support/files.js';
import { openLibrary } from '../support/library.js';
import { analyseFile } from '../support/tables.js';

interface Case {
  file: string;
  right: string;
  command: [string, string, string];
  must: string[];
  mustNot: string[];
  mayRefuse: boolean;
  cause?: string;
}

const folder = shared('data/misread');
const cases: Case[] = hasShared
  ? readFileSync(`${folder}/cases.jsonl`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  : [];

describe.skipIf(!hasShared)('files that other readers get wrong', () => {
  let opened: Awaited<ReturnType<typeof openLibrary>>;
  beforeAll(async () => {
    opened = await openLibrary();
    await opened.library.sync(folder);
  }, 120_000);
  afterAll(() => opened.close());

  async function run({ file, command: [name, first, second] }: Case) {
    const { shelf } = opened;
    if (name === 'page') return shelf.page(first, Number(second)).text;
    if (name === 'search') return JSON.stringify(await shelf.search(first, { k: 5 }));
    if (name === 'docs') return JSON.stringify(shelf.document(file));
    return analyseFile(file, await shelf.original(file), JSON.parse(second));
  }

  it('has all forty', () => expect(cases).toHaveLength(40));

  it.each(cases)('$file: $right', async (each) => {
    const output = await run(each).catch((error: unknown) => ({ refusal: messageOf(error) }));
    if (typeof output !== 'string') {
      expect(each.mayRefuse, output.refusal).toBe(true);
      expect(output.refusal).toMatch(new RegExp(each.cause!, 'i'));
      return;
    }
    for (const pattern of each.must) expect(output).toMatch(new RegExp(pattern));
    for (const pattern of each.mustNot) expect(output).not.toMatch(new RegExp(pattern));
  });
});
