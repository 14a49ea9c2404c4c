import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** Work that repeats while the bot runs. A job never overlaps itself, and one that fails is tried again next time. */
export class Jobs {
  private readonly stopping = new AbortController();
  readonly signal = this.stopping.signal;

  constructor(private readonly onError: (error: unknown) => void) {
    // Every resting job listens for the stop, which Node would take for a leak.
    setMaxListeners(0, this.signal);
  }

  /** Runs now, and then after each rest. */
  repeat(restMs: number, job: () => unknown): void {
    void this.loop(0, restMs, job);
  }

  /** The same, for work that has just been done. */
  repeatLater(restMs: number, job: () => unknown): void {
    void this.loop(restMs, restMs, job);
  }

  stop(): void {
    this.stopping.abort();
  }

  private async loop(firstMs: number, restMs: number, job: () => unknown): Promise<void> {
    for (let waitMs = firstMs; !this.signal.aborted; waitMs = restMs) {
      try {
        await sleep(waitMs, null, { signal: this.signal });
        await job();
      } catch (error) {
        if (!this.signal.aborted) this.onError(error);
      }
    }
  }
}
