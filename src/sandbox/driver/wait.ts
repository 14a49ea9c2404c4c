import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, PlainError } from '../../domain/errors.js';
import type { Call } from '../api/web-api.js';

const POLL_MS = 10;

export type Probe<T> = () => T | false | null | undefined | Promise<T | false | null | undefined>;

/** Polls until the probe gives something truthy. A time-out names the calls that were refused, the usual cause. */
export async function waitFor<T>(probe: Probe<T>, timeoutMs: number, calls: readonly Call[]): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  const clues = new Set<string>();
  do {
    try {
      const found = await probe();
      if (found) return found;
    } catch (error) {
      clues.clear();
      clues.add(messageOf(error));
    }
    await sleep(POLL_MS);
  } while (performance.now() < deadline);

  for (const { method, error, details = [] } of calls.filter((call) => call.error).slice(-5)) {
    clues.add(`${method} was refused: ${[error, ...details].join(' ')}`);
  }
  throw new PlainError([`Waited ${timeoutMs} ms for ${probe}`, ...clues].join('\n'));
}
