import { setImmediate as breathe } from 'node:timers/promises';
import type { Embedder } from '../../models/embedder.js';
import type { Store } from '../store/store.js';
import type { Version } from '../store/version.js';
import { gistOf } from '../text/split.js';
import type { WorkOptions } from './result.js';
import { inParallel, type Workers } from './workers.js';

/** A kill loses at most two batches of this many passages. */
const BATCH = 64;

interface Parts {
  store: Store;
  workers: Workers;
  embedder: Embedder;
}

/** Gives a vector to each passage that has none. Text that was embedded before, anywhere, is not embedded again. */
export async function embedVersions(parts: Parts, versions: readonly Version[], options: WorkOptions): Promise<void> {
  const { store, workers, embedder } = parts;
  const embedded = store.embedded(embedder.id);
  const pending = versions.filter(({ id }) => !embedded.has(id)).sort((a, b) => a.passages - b.passages);
  const total = pending.reduce((sum, version) => sum + version.passages, 0);
  let done = 0;
  for (const version of pending) {
    const starts = Array.from({ length: Math.ceil(version.passages / BATCH) }, (_, batch) => batch * BATCH);
    // Two batches at a time, so that the model has work while one is stored.
    await inParallel(starts, 2, async (first) => {
      await breathe();
      options.signal?.throwIfAborted();
      await embedBatch(parts, version, first);
      done += Math.min(BATCH, version.passages - first);
      options.onProgress?.({ done, total });
    });
    await workers.run('seal', { version: version.id, model: embedder.id });
  }
}

async function embedBatch({ store, workers, embedder }: Parts, version: Version, first: number): Promise<void> {
  const passages = store.unembedded(version, first, first + BATCH - 1, embedder.id);
  const hashes = new Map(passages.map((passage) => [gistOf(passage), passage.hash]));
  if (hashes.size === 0) return;
  const embedded = await embedder.embed([...hashes.keys()], 'passage');
  const vectors = [...hashes.values()].flatMap((hash, index) => {
    const vector = embedded[index];
    return vector ? [{ hash, vector }] : [];
  });
  await workers.run('addVectors', { model: embedder.id, vectors });
}
