import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Wire } from '../workspace/wire.js';
import type { SocketMode } from './socket-mode.js';

/** Sends events until they are acknowledged or the retries run out. */
export class Delivery {
  /** While set, events vanish, as they do in an outage that outlasts Slack's retries. */
  losing = false;
  /** Events that are neither acknowledged nor given up on. */
  pending = 0;
  private connection: Promise<unknown> | undefined;

  constructor(
    private readonly socket: SocketMode,
    private readonly retryMs: number[],
  ) {}

  async deliver(payload: Wire, firstAttempt = 0): Promise<void> {
    this.pending += 1;
    for (let attempt = firstAttempt; !this.losing; attempt += 1) {
      // An event that finds no socket waits for one, and arrives as a retry.
      if (!this.socket.connected) {
        await this.nextConnection();
        attempt = Math.max(attempt, 1);
      }
      const retry = { retry_attempt: attempt, retry_reason: attempt > 0 ? 'timeout' : '' };
      const acknowledged = await this.socket.send({ type: 'events_api', payload, ...retry });
      const delay = this.retryMs[attempt];
      if (acknowledged || delay === undefined) break;
      await sleep(delay, undefined, { ref: false });
    }
    this.pending -= 1;
  }

  private nextConnection(): Promise<unknown> {
    this.connection ??= once(this.socket, 'connected').then(() => {
      this.connection = undefined;
    });
    return this.connection;
  }
}
