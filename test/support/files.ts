import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { inject } from 'vitest';

import { packagePath } from '../../src/domain/package-path.js';

/** An empty folder that is removed when the run ends. */
export const scratch = () => mkdtempSync(join(inject('scratchRoot'), 'test-'));

/** Those of the words that stand, in any case, in the bytes of any file under the folder. */
export function wordsFoundIn(folder: string, words: string[]) {
  // By another process: closing a file here would drop the locks that SQLite holds on it.
  return words.filter((word) => {
    const { status, stderr } = spawnSync('grep', ['-rqiFa', '--', word, folder], { encoding: 'utf8' });
    if (status !== 0 && status !== 1 && !stderr.includes('No such file')) throw new Error(`grep failed: ${stderr}`);
    return status === 0;
  });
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
