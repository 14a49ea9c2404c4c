import { setImmediate as breathe } from 'node:timers/promises';
import type { Ledger } from './ledger.js';

const BATCH_MS = 10;

/** Does the work for each item in short transactions, so that clicks and questions are served in between. */
export async function inBatches<Item>(
  ledger: Ledger,
  items: readonly Item[],
  signal: AbortSignal | undefined,
  work: (item: Item) => void,
): Promise<void> {
  const left = items.toReversed();
  while (left.length > 0) {
    signal?.throwIfAborted();
    const end = performance.now() + BATCH_MS;
    ledger.transact(() => {
      do work(left.pop() as Item);
      while (left.length > 0 && performance.now() < end);
    });
    await breathe();
  }
}
