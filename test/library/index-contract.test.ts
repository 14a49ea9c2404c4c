import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../src/domain/hash.js';
import type { Candidate, Index } from '../../src/library/index/index.js';
import { QdrantIndex } from '../../src/library/index/qdrant-index.js';
import { SqliteIndex } from '../../src/library/index/sqlite-index.js';
import { openDatabase } from '../../src/library/store/database.js';
import { weigh } from '../../src/library/store/postings.js';
import { Store } from '../../src/library/store/store.js';
import { termsOf } from '../../src/library/text/terms.js';
import { libraryOf, openLibrary, wordEmbedder, writeFiles } from '../support/library.js';
import { hasQdrant, startQdrant } from '../support/qdrant/server.js';

const FILES = {
  'lending.txt':
    'Loans against gold need a valuation.\fGold coins and gold bars are refused.\fOverdrafts are reviewed.',
  'travel.txt': 'Hotel bills are repaid within a week.\fTaxi fares need a receipt.',
  'hr/pay.txt': 'Salaries are paid monthly. Long service earns a gold watch.',
  'long.txt': Array.from({ length: 300 }, (_, page) => `Schedule item${page} applies to branches.`).join('\f'),
};

let qdrant: Awaited<ReturnType<typeof startQdrant>>;
const run = `test-${randomUUID()}`;
beforeAll(async () => {
  if (hasQdrant) qdrant = await startQdrant();
});
afterAll(async () => {
  if (!hasQdrant) return;
  for (const name of await collections(run)) await rest('DELETE', `/${name}`);
  await qdrant.stop();
});

async function rest(method: string, path: string): Promise<any> {
  const response = await fetch(`${qdrant.url}/collections${path}`, {
    method,
    headers: { 'api-key': qdrant.apiKey ?? '' },
  });
  return ((await response.json()) as any).result;
}

async function collections(prefix: string): Promise<string[]> {
  return (await rest('GET', '')).collections
    .map((one: any) => one.name)
    .filter((name: string) => name.startsWith(prefix));
}

type Make = (store: Store, model: string | null) => Index;
const inSqlite = (): Make => (store, model) => new SqliteIndex(store, model);
const inQdrant =
  (prefix = `${run}-${randomUUID()}`): Make =>
  (store, model) =>
    new QdrantIndex({ ...qdrant, prefix }, store, model);

for (const [name, factory, available] of [
  ['SQLite', inSqlite, true],
  ['Qdrant', inQdrant, hasQdrant],
] as const) {
  describe.skipIf(!available)(`the ${name} index`, () => {
    const { embedder, vectorOf } = wordEmbedder('first', { lodging: 'hotel' });

    async function filled() {
      const make = factory();
      const opened = await libraryOf(FILES, { index: make, embedder });
      const store = new Store(openDatabase(opened.home));
      onTestFinished(() => store.close());
      const version = (file: keyof typeof FILES) => store.version(sha256(FILES[file]))!;
      const all = Object.values(FILES).map((text) => store.version(sha256(text))!);
      const index = make(store, embedder.id);
      await index.include(all);
      const texts = (found: Candidate[]) => found.map((one) => store.text(one.version, one.ordinal)!.text);
      return { ...opened, make, store, index, version, all, texts };
    }
    const weights = (words: Record<string, number>) =>
      new Map(Object.entries(words).map(([word, weight]) => [termsOf(word)[0]!, weight]));

    test('ranks by weighted terms, within the versions and the limit that it is given', async () => {
      const { index, all, version, texts } = await filled();
      const found = await index.byWords(weights({ gold: 1, taxi: 3 }), all, 2);
      expect(texts(found)).toEqual(['Taxi fares need a receipt.', 'Gold coins and gold bars are refused.']);
      expect(found[0]!.score).toBeCloseTo(3 * weigh(termsOf('Taxi fares need a receipt.')).get(termsOf('taxi')[0]!)!);

      expect(texts(await index.byWords(weights({ gold: 1 }), [version('hr/pay.txt')], 9))).toEqual([
        FILES['hr/pay.txt'],
      ]);
      expect(await index.byWords(weights({ gold: 1 }), [], 9)).toEqual([]);
      expect(await index.byWords(weights({ zebra: 1 }), all, 9)).toEqual([]);
      expect(await index.byWords(weights({ schedule: 1 }), all, 1000)).toHaveLength(300);
    });

    test('finds by meaning only what is embedded, and never with another model', async () => {
      const { library, index, make, store, all, version, texts } = await filled();
      const wanted = vectorOf('Lodging bills are repaid within a week.');
      expect(await index.byMeaning(wanted, all, 3)).toEqual([]);

      await library.embedPending();
      const found = await index.byMeaning(wanted, all, 3);
      expect(texts(found)[0]).toBe('Hotel bills are repaid within a week.');
      expect(found.map((one) => one.score)).toEqual([expect.closeTo(1, 2), expect.any(Number), expect.any(Number)]);
      expect(texts(await index.byMeaning(wanted, [version('hr/pay.txt')], 3))).toEqual([FILES['hr/pay.txt']]);
      expect(await make(store, 'second').byMeaning(wanted, all, 3)).toEqual([]);
    });

    test('serves search through a change, a removal and a closed collection', async () => {
      const { library, shelf, folder } = await filled();
      const docs = async (query: string, from = shelf) => (await from.search(query, { k: 9 })).map((hit) => hit.doc);
      await library.embedPending();
      expect(await docs('gold')).toContain('pay.txt');
      expect(await docs('gold', library.shelf(['hr']))).toEqual(['lending.txt', 'lending.txt']);

      writeFiles(folder, { 'travel.txt': 'Train tickets are booked centrally.' });
      rmSync(join(folder, 'lending.txt'));
      await library.sync(folder);
      expect([await docs('gold'), await docs('taxi'), await docs('train')]).toEqual([['pay.txt'], [], ['travel.txt']]);

      writeFiles(folder, FILES);
      await library.sync(folder);
      expect(await docs('taxi')).toEqual(['travel.txt']);
    });
  });
}

describe.skipIf(!hasQdrant)('Qdrant', () => {
  test('is filled from a library that began in SQLite, and gives the same hits', async () => {
    const { embedder } = wordEmbedder();
    const { library, shelf, home } = await libraryOf(FILES, { embedder });
    await library.embedPending();
    const moved = await openLibrary({ embedder, index: inQdrant() }, home);
    onTestFinished(moved.close);
    const [there, here] = await Promise.all([moved.shelf, shelf].map((one) => one.search('gold loans', { k: 3 })));
    expect(there).toHaveLength(3);
    expect(there).toEqual(here!.map((hit) => ({ ...hit, score: expect.closeTo(hit.score, 1) })));
  });

  test('finds every file’s points when strict mode gives the counts a page at a time', async () => {
    const prefix = `${run}-paged`;
    const files = Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`${n}.txt`, `Circular number ${n}.`]));
    const { folder, home } = await libraryOf(files, { index: inQdrant(prefix) });
    for (const name of Object.keys(files).slice(1)) rmSync(join(folder, name));
    const reopened = await openLibrary({ index: inQdrant(prefix) }, home);
    onTestFinished(reopened.close);
    await reopened.library.sync(folder, { allowRemoval: true });
    expect((await rest('GET', `/${prefix}-words`)).points_count).toBe(1);
  });

  test('gives up the points of a removed file, and is refilled after its collection is lost', async () => {
    const prefix = `${run}-lost`;
    const { library, shelf, folder } = await libraryOf(FILES, { index: inQdrant(prefix) });
    rmSync(join(folder, 'long.txt'));
    await library.sync(folder);
    expect((await rest('GET', `/${prefix}-words`)).points_count).toBe(6);

    await rest('DELETE', `/${prefix}-words`);
    await expect(shelf.search('taxi', { k: 1 })).rejects.toThrow(/Qdrant at .* answered 404/);
    expect(await shelf.search('taxi', { k: 1 })).toHaveLength(1);
  });
});

test('an unreachable Qdrant is an error, never an empty result', async () => {
  const server = createServer((socket) => socket.resetAndDestroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const settings = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey: undefined,
    prefix: 'x',
  };
  const { home, folder } = await libraryOf({ 'travel.txt': FILES['travel.txt'] });
  const { library, shelf, close } = await openLibrary(
    { index: (store) => new QdrantIndex(settings, store, null) },
    home,
  );
  onTestFinished(close);
  const unreachable = /Qdrant at http:\/\/127.0.0.1:\d+ cannot be used/;
  await expect(shelf.search('taxi', { k: 1 })).rejects.toThrow(unreachable);
  await expect(shelf.search('zebra', { k: 1 })).rejects.toThrow(unreachable);
  await expect(library.health()).rejects.toThrow(unreachable);
  await expect(library.sync(folder)).rejects.toThrow(unreachable);
});
