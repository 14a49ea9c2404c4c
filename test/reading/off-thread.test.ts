import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { PlainError } from '../../src/domain/errors.js';
import { packagePath } from '../../src/domain/package-path.js';
import { readOffThread } from '../../src/library/read/off-thread.js';
import { Pool } from '../../src/library/read/pool.js';
import { scratch } from '../support/files.js';

describe('reading off the main thread', () => {
  it("gives the pages, and leaves the caller's bytes alone", async () => {
    const bytes = Buffer.from('one\ftwo');
    expect((await readOffThread('a.txt', bytes)).pages.map((page) => page.text)).toEqual(['one', 'two']);
    expect(bytes.toString()).toBe('one\ftwo');
  });

  it('refuses a file over the limit of pages with a plain error', async () => {
    const error = await readOffThread('a.txt', Buffer.from('1\f2\f3'), { maxPages: 2 }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(PlainError);
    expect(error.message).toContain('3 pages; the limit is 2');
  });
});

describe('a pool of workers', () => {
  const path = join(scratch(), 'tasks.mjs');
  writeFileSync(
    path,
    `export const echo = (value) => value;
     export function spin() { for (;;); }
     export function grow() { for (const kept = []; ; ) kept.push(new Array(1000).fill(0)); }`,
  );
  const options = { module: relative(packagePath('.'), path), firstTask: 'echo', threads: 1, idleSeconds: 1 };

  it.each([
    ['spin', 3, 'more than 3 seconds'],
    ['grow', 60, 'more memory than a reader may have'],
  ])('stops a task that would %s for ever, and runs the one behind it', async (task, seconds, cause) => {
    const pool = new Pool<any>({ ...options, seconds, heapMegabytes: 32 });
    const [stopped, next] = await Promise.allSettled([pool.run(task, null), pool.run('echo', 7)]);
    await pool.close();
    expect(stopped).toMatchObject({ reason: { message: expect.stringContaining(cause) } });
    expect(next).toMatchObject({ value: 7 });
  });
});
