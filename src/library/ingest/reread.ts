import { messageOf } from '../../domain/errors.js';
import type { Catalogue } from '../catalogue/catalogue.js';
import type { Entry } from '../catalogue/entry.js';
import { formatOf } from '../read/formats.js';
import type { Store } from '../store/store.js';
import { READER_VERSION, type Summary } from '../store/version.js';
import type { WorkOptions } from './result.js';
import { inParallel, type Workers } from './workers.js';

interface Parts {
  catalogue: Catalogue;
  store: Store;
  workers: Workers;
  warn(message: string): void;
  /** The hashes of those that failed, which are not tried again until the next start. */
  unreadable: Set<string>;
}

/**
 * Reads again, from its original, each document that an older reader indexed or whose pictures await OCR. Until its
 * turn comes, or if it can no longer be read, a document keeps the text that it has. One thread is left free for new files.
 */
export async function rereadOutdated(
  parts: Parts,
  { signal, onProgress }: WorkOptions,
  afterEach: (sha256: string) => Promise<void>,
): Promise<void> {
  const { catalogue, store, workers, warn, unreadable } = parts;
  const outdated = store.outdated();
  const entries = catalogue
    .entries()
    .filter(({ info }) => outdated.delete(info.sha256) && !unreadable.has(info.sha256));
  let done = 0;
  await inParallel(entries, Math.max(1, workers.threads - 1), async ({ info: { doc, sha256 } }) => {
    try {
      await workers.run('reread', { name: doc, sha256 }, signal);
    } catch (error) {
      signal?.throwIfAborted();
      unreadable.add(sha256);
      warn(`${doc} could not be read again, and keeps its earlier text: ${messageOf(error)}`);
    }
    updateCatalogue(parts, sha256);
    await afterEach(sha256);
    onProgress?.({ done: ++done, total: entries.length });
  });
}

/** Brings the catalogue into line with what library.db now holds of one version, or of all. */
export function updateCatalogue({ catalogue, store }: Pick<Parts, 'catalogue' | 'store'>, sha256?: string): void {
  const summaryOf = ({ info }: Entry): Summary | undefined =>
    store.summary(info.sha256, formatOf(info.doc)?.name ?? '');
  for (const entry of catalogue.entries()) {
    const summary = sha256 === undefined || entry.info.sha256 === sha256 ? summaryOf(entry) : undefined;
    if (summary?.reader === READER_VERSION) catalogue.noteReading(entry, summary);
  }
}
