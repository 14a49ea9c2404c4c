import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { inject } from 'vitest';
import { filesUnder } from '../../src/audit/files.js';
import { packagePath } from '../../src/domain/package-path.js';

/** An empty folder that is removed when the run ends. */
export const scratch = () => mkdtempSync(join(inject('scratchRoot'), 'test-'));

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
