import { once } from 'node:events';
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../src/domain/hash.js';
import { packagePath } from '../../src/domain/package-path.js';
import type { IngestResult } from '../../src/library/library.js';
import { MAX_FILE_BYTES } from '../../src/library/read/formats.js';
import { hasShared, scratch, shared } from '../support/files.js';
import { libraryOf, openLibrary, wordEmbedder, writeFiles } from '../support/library.js';

const TRAVEL = 'Hotel bills are repaid.\fTaxi fares need a receipt.';
const LENDING = 'Loans against gold need a valuation.';
const PDF = readFileSync(packagePath('data/capital_policy.pdf'));

const statuses = (results: IngestResult[]) => Object.fromEntries(results.map(({ doc, status }) => [doc, status]));
const messageFor = (results: IngestResult[], doc: string) => results.find((result) => result.doc === doc)?.message;

test('each bad file gets its cause, the rest are indexed, and a second pass records nothing', async () => {
  const { library, folder, results, events } = await libraryOf({
    'नीति 2026.TXT': `${TRAVEL}\f\fThe end.`,
    'empty.txt': '',
    'error.pdf': '<!DOCTYPE html><html><body>404 Not Found</body></html>',
    'logo.png': 'not text',
    '~$draft.docx': 'lock',
    '.hidden/secret.txt': LENDING,
    'huge.txt': '',
  });
  expect(messageFor(results, 'नीति 2026.TXT')).toBe('No text on page 3.');
  expect(messageFor(results, 'empty.txt')).toMatch(/empty/);
  expect(messageFor(results, 'error.pdf')).toMatch(/HTML|web page/);

  truncateSync(join(folder, 'huge.txt'), MAX_FILE_BYTES + 1);
  utimesSync(join(folder, 'नीति 2026.TXT'), 1, 1);
  symlinkSync(folder, join(folder, 'loop'));
  const again = await library.sync(folder);
  const failed = { 'empty.txt': 'failed', 'error.pdf': 'failed', 'huge.txt': 'failed' };
  expect(statuses(again)).toEqual({ 'नीति 2026.TXT': 'unchanged', 'logo.png': 'skipped', ...failed });
  expect(messageFor(again, 'error.pdf')).toBe(messageFor(results, 'error.pdf'));
  expect(messageFor(again, 'huge.txt')).toMatch(/200 MB/);
  expect(events()).toHaveLength(1);
});

test('a changed file is a new version and a removed one leaves search, and both can still be cited', async () => {
  const { library, shelf, folder, events } = await libraryOf({ 'travel.txt': TRAVEL, 'lending.txt': LENDING });
  writeFiles(folder, { 'travel.txt': 'Train tickets are booked centrally.' });
  rmSync(join(folder, 'lending.txt'));
  await library.sync(folder);

  expect(events().slice(2)).toMatchObject([
    { type: 'document.added', data: { document: { doc: 'travel.txt', pages: 1 }, replaces: sha256(TRAVEL) } },
    { type: 'document.removed', data: { document: { doc: 'lending.txt' } } },
  ]);
  expect(await shelf.search('taxi', { k: 5 })).toEqual([]);
  expect(await shelf.search('gold', { k: 5 })).toEqual([]);
  expect(await library.pageText(sha256(TRAVEL), 2)).toBe('Taxi fares need a receipt.');
  expect(readFileSync(library.originalPath(sha256(LENDING)), 'utf8')).toBe(LENDING);
  await expect(library.pageText(sha256(TRAVEL), 3)).rejects.toThrow('has no page 3');
  await expect(library.pageText(sha256('other'), 1)).rejects.toThrow('was ever ingested');
});

test('a file that goes bad keeps its earlier version in search', async () => {
  const { library, shelf, folder } = await libraryOf({ 'travel.txt': TRAVEL });
  writeFiles(folder, { 'travel.txt': '' });
  expect(await library.sync(folder)).toMatchObject([{ status: 'failed', message: expect.stringMatching(/earlier/) }]);
  expect(await shelf.search('taxi', { k: 5 })).toHaveLength(1);
});

test('a missing or unmounted folder removes nothing, but one that was emptied does', async () => {
  const { library, shelf, folder } = await libraryOf({ 'travel.txt': TRAVEL, 'credit/lending.txt': LENDING });
  const aside = join(scratch(), 'aside');
  renameSync(folder, aside);
  await expect(library.sync(folder)).rejects.toThrow('no such file or folder');
  mkdirSync(folder);
  await expect(library.sync(folder)).rejects.toThrow('unmounted');
  renameSync(aside, folder);

  renameSync(join(folder, 'credit'), aside);
  mkdirSync(join(folder, 'credit'));
  expect(statuses(await library.sync(folder))).toEqual({ credit: 'failed', 'travel.txt': 'unchanged' });
  expect(shelf.documents()).toHaveLength(2);

  rmSync(join(folder, 'credit'), { recursive: true });
  rmSync(join(folder, 'travel.txt'));
  await library.sync(folder);
  expect(shelf.documents()).toEqual([]);
});

test('moving a file or the whole folder is neither a removal nor a new version', async () => {
  const { library, shelf, folder, events } = await libraryOf({ 'travel.txt': TRAVEL });
  library.correct('travel.txt', { status: 'draft' }, null);
  const elsewhere = join(scratch(), 'documents');
  renameSync(folder, elsewhere);
  await library.sync(elsewhere);
  expect(events()).toHaveLength(2);

  mkdirSync(join(elsewhere, 'hr'));
  renameSync(join(elsewhere, 'travel.txt'), join(elsewhere, 'hr/trips.txt'));
  await library.sync(elsewhere);
  expect(shelf.documents()).toMatchObject([{ doc: 'trips.txt', collection: 'hr', status: 'draft' }]);
  expect(events().slice(2)).toMatchObject([{ type: 'document.updated' }]);
});

test('a file from elsewhere survives a rescan, and keeps its collection when it is ingested alone', async () => {
  const { library, shelf, folder: documentsFolder } = await libraryOf({ 'travel.txt': TRAVEL });
  const other = writeFiles(scratch(), { 'credit/lending.txt': LENDING });
  await library.ingest([other], { documentsFolder });
  const results = await library.ingest([join(other, 'credit/lending.txt'), join(other, 'nothing.pdf')], {
    documentsFolder,
  });
  expect(statuses(results)).toEqual({ 'lending.txt': 'unchanged', 'nothing.pdf': 'failed' });
  await library.sync(documentsFolder);
  expect(shelf.document('lending.txt').collection).toBe('credit');

  await expect(library.remove('travel.txt', null)).rejects.toThrow('is in the documents folder');
  await library.remove('lending.txt', null);
  expect(shelf.documents().map(({ doc }) => doc)).toEqual(['travel.txt']);
});

test('URLs are fetched and named, and their failures explained', async () => {
  const server = createServer(({ url }, response) => {
    if (url === '/moved/My%20Memo.pdf') response.writeHead(302, { location: '/1735_1.pdf' }).end();
    else if (url === '/1735_1.pdf') response.end(PDF);
    else if (url === '/notice?id=7') response.writeHead(200, { 'content-type': 'text/plain' }).end(LENDING);
    else if (url === '/get')
      response.writeHead(200, { 'content-disposition': 'attachment; filename="../a.txt"' }).end(TRAVEL);
    else if (url === '/big.pdf') response.writeHead(200, { 'content-length': MAX_FILE_BYTES + 1 }).write('%PDF');
    else if (url === '/cut.txt')
      response.writeHead(200, { 'content-length': 99 }).write('Half', () => response.destroy());
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const at = (path: string) => `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
  const { library, shelf, folder: documentsFolder } = await libraryOf({});

  const paths = ['/moved/My%20Memo.pdf', '/notice?id=7', '/get', '/big.pdf', '/cut.txt', '/gone.pdf'];
  const results = await library.ingest(paths.map(at), { documentsFolder });
  expect(shelf.documents().map(({ doc }) => doc)).toEqual(['a.txt', 'My Memo.pdf', 'notice.txt']);
  expect(messageFor(results, 'big.pdf')).toMatch(/200 MB/);
  expect(messageFor(results, 'cut.txt')).toMatch(/could not be downloaded/);
  expect(messageFor(results, 'gone.pdf')).toMatch(/404/);

  await library.ingest([at('/1735_1.pdf')], { documentsFolder, name: 'ai_memo' });
  expect(statuses(await library.ingest([at('/1735_1.pdf')], { documentsFolder }))).toEqual({
    'ai_memo.pdf': 'unchanged',
  });
  expect((await library.picture(sha256(PDF), 1))?.subarray(1, 4).toString()).toBe('PNG');
  expect(await library.picture(sha256(TRAVEL), 1)).toBeNull();
});

test.for(['lost', 'damaged'])('a %s library.db is rebuilt from the originals alone', async (fate) => {
  const first = await openLibrary();
  const folder = writeFiles(scratch(), { 'travel.txt': LENDING });
  await first.library.sync(folder);
  await first.library.sync(writeFiles(folder, { 'travel.txt': TRAVEL }));
  await first.close();
  rmSync(folder, { recursive: true });
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(first.home, `library.db${suffix}`), { force: true });
  if (fate === 'damaged') writeFiles(first.home, { 'library.db': 'not a database '.repeat(99) });

  const { library, shelf, events, close } = await openLibrary({}, first.home);
  onTestFinished(close);
  expect(await shelf.search('taxi', { k: 5 })).toMatchObject([{ doc: 'travel.txt', page: 2 }]);
  expect(await library.pageText(sha256(LENDING), 1)).toBe(LENDING);
  expect(events()).toHaveLength(2);
});

test('a stopped ingest keeps what it did, and the next does the rest', async () => {
  const { library, shelf, folder, events } = await libraryOf({});
  const count = 200;
  writeFiles(
    folder,
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`note${n}.txt`, `Note ${n} on fees.`])),
  );
  const stop = new AbortController();
  await expect(library.sync(folder, { signal: stop.signal, onResult: () => stop.abort() })).rejects.toThrow(/aborted/);
  const kept = shelf.documents().length;
  expect(kept).toBeGreaterThan(0);
  expect(kept).toBeLessThan(count);
  expect((await library.sync(folder)).filter(({ status }) => status === 'indexed')).toHaveLength(count - kept);
  expect(events()).toHaveLength(count);
});

test('text is embedded once for each model, after keyword search already works', async () => {
  const first = wordEmbedder('first');
  const { library, shelf, folder, home } = await libraryOf({ 'travel.txt': TRAVEL }, { embedder: first.embedder });
  expect(await shelf.search('taxi', { k: 5 })).toHaveLength(1);
  expect(await library.health()).toMatchObject({ documents: 1, passages: 2, unembedded: 2, index: 'SQLite' });
  await library.embedPending();
  await library.sync(writeFiles(folder, { 'travel.txt': `${TRAVEL}\f${LENDING}` }));
  await library.embedPending();
  expect(first.embedded).toEqual([...TRAVEL.split('\f'), LENDING]);
  expect(await library.health()).toMatchObject({ unembedded: 0 });

  const second = await openLibrary({ embedder: wordEmbedder('second').embedder }, home);
  onTestFinished(second.close);
  expect(await second.library.health()).toMatchObject({ unembedded: 3 });
});

test.skipIf(!hasShared)('a scan is read by OCR and marked as such', async () => {
  const scan = readFileSync(shared('data/regulators/sbp_minimum_capital_order_scanned.pdf'));
  const { shelf, results } = await libraryOf({ 'order.pdf': scan });
  expect(results).toMatchObject([{ status: 'indexed', message: expect.stringMatching(/^Read by OCR: pages 1, 2\./) }]);
  expect(shelf.page('order.pdf', 1)).toMatchObject({ ocr: true, text: expect.stringMatching(/State Bank/i) });
});
