import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll } from 'vitest';
import { filesUnder } from '../../src/audit/files.js';
import { packagePath } from '../../src/domain/package-path.js';

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** An empty folder that is removed when the test file ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-'));
  folders.push(folder);
  return folder;
}

/** Those of the words that stand, in any case, in the bytes of any file under the folder. */
export function wordsFoundIn(folder: string, words: string[]) {
  const contents = filesUnder(folder).map((name) => readFileSync(join(folder, name), 'utf8').toLowerCase());
  return words.filter((word) => contents.some((content) => content.includes(word.toLowerCase())));
}

/** Outside data beside the checkout. Tests that read it use `skipIf(!hasShared)`. */
export const shared = (path: string) => packagePath(`../shared/${path}`);
export const hasShared = existsSync(shared('data'));

/** The browser, if there is one. Tests that drive it use `skipIf(!chromium)`. */
export const chromium =
  process.env.CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);
