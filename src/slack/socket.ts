import { setTimeout as sleep } from 'node:timers/promises';
import type { SocketModeReceiver } from '@slack/bolt';
import { PlainError } from '../domain/errors.js';
import type { Log } from '../domain/log.js';
import { failureOf } from './client.js';
import { tokenRefused } from './workspace.js';

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;
const HELLO_MS = 20_000;
/** Past this the process exits, so that its supervisor notices. */
const GIVE_UP_MS = 15 * 60_000;

/**
 * Keeps Socket Mode connected. The SDK's own reconnection ends in an unhandled rejection when Slack is unreachable,
 * and says nothing while it is not connected.
 */
export class Socket {
  connected = false;
  private readonly closing = new AbortController();

  constructor(
    private readonly client: SocketModeReceiver['client'],
    private readonly hooks: { log: Log; onLost: () => void; onFatal: (error: unknown) => void },
  ) {
    client.on('disconnected', () => {
      if (!this.connected) return;
      this.connected = false;
      hooks.log.warn({}, 'Socket Mode disconnected');
      hooks.onLost();
      this.connect().catch(hooks.onFatal);
    });
  }

  async connect(): Promise<void> {
    const deadline = performance.now() + GIVE_UP_MS;
    for (let waitMs = FIRST_WAIT_MS; !this.closing.signal.aborted; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      try {
        this.connected = await Promise.race([
          this.client.start().then(() => true),
          sleep(HELLO_MS, false, { ref: false }),
        ]);
        if (this.connected) return this.hooks.log.info({}, 'Socket Mode connected');
      } catch (error) {
        const failure = failureOf(error);
        if (failure?.kind === 'unauthorised' || failure?.kind === 'refused')
          throw tokenRefused('SLACK_APP_TOKEN', failure.cause);
        if (failure?.kind === 'rate_limited') waitMs = failure.waitMs;
      }
      if (performance.now() > deadline)
        throw new PlainError('Slack’s socket has been unreachable for 15 minutes. Check the network and HTTPS_PROXY.');
      await sleep(waitMs, null, { signal: this.closing.signal }).catch(() => {});
    }
  }

  async close(): Promise<void> {
    this.connected = false;
    this.closing.abort();
    await Promise.race([this.client.disconnect(), sleep(1000, null, { ref: false })]);
  }
}
