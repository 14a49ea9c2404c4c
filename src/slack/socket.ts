import { setTimeout as sleep } from 'node:timers/promises';
import type { SocketModeReceiver } from '@slack/bolt';
import { z } from 'zod';
import { PlainError } from '../domain/errors.js';
import type { Log } from '../domain/log.js';
import { failureOf } from './client.js';
import { tokenRefused } from './workspace.js';

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;
const HELLO_MS = 20_000;
/** Past this the process exits, so that its supervisor notices. */
const GIVE_UP_MS = 15 * 60_000;

/** Every few hours Slack asks for a new connection, and closes the old one some seconds later. */
const refreshRequest = z.object({ type: z.literal('disconnect'), reason: z.enum(['warning', 'refresh_requested']) });

/**
 * Keeps Socket Mode connected. The SDK's own reconnection ends in an unhandled rejection when Slack is unreachable,
 * and says nothing while it is not connected.
 */
export class Socket {
  connected = false;
  private refreshing = false;
  private readonly closing = new AbortController();

  constructor(
    private readonly client: SocketModeReceiver['client'],
    private readonly hooks: { log: Log; onLost: () => void; onFatal: (error: unknown) => void },
  ) {
    client.on('disconnected', () => {
      if (!this.connected) return;
      this.reportLost();
      if (!this.refreshing) this.connect().catch(hooks.onFatal);
    });
    // With its reconnection off, the SDK would close the socket at once on a request to refresh it.
    const sdkListeners = client.listeners('ws_message');
    client.removeAllListeners('ws_message').on('ws_message', (data: unknown, isBinary: boolean, socket: unknown) => {
      if (this.connected && socket === client.websocket && asksForRefresh(data)) this.refresh().catch(hooks.onFatal);
      else for (const listener of sdkListeners) listener(data, isBinary, socket);
    });
  }

  async connect(): Promise<void> {
    const deadline = performance.now() + GIVE_UP_MS;
    for (let waitMs = FIRST_WAIT_MS; !this.closing.signal.aborted; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      try {
        this.connected = await this.open();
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

  /** The old socket goes on working until Slack closes it, so nothing is missed. Only a failure is an outage. */
  private async refresh(): Promise<void> {
    if (this.refreshing) return;
    this.refreshing = true;
    const opened = await this.open().catch(() => false);
    this.refreshing = false;
    if (this.closing.signal.aborted) return;
    if (this.connected && !opened) this.reportLost();
    this.connected = opened;
    if (opened) this.hooks.log.info({}, 'Socket Mode refreshed');
    else await this.connect();
  }

  /** Whether Slack greeted the new socket in time. */
  private open(): Promise<boolean> {
    return Promise.race([this.client.start().then(() => true), sleep(HELLO_MS, false, { ref: false })]);
  }

  private reportLost(): void {
    this.connected = false;
    this.hooks.log.warn({}, 'Socket Mode disconnected');
    this.hooks.onLost();
  }
}

function asksForRefresh(data: unknown): boolean {
  if (typeof data !== 'string' || !data.includes('"disconnect"')) return false;
  try {
    return refreshRequest.safeParse(JSON.parse(data)).success;
  } catch {
    return false;
  }
}
