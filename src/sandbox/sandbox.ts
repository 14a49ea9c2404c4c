import { once } from 'node:events';
import type { Server } from 'node:http';
import { packagePath } from '../domain/package-path.js';
import type { Call } from './api/web-api.js';
import { Actor } from './driver/actor.js';
import { Admin } from './driver/admin.js';
import { Faults } from './driver/faults.js';
import type { Shown } from './driver/shown.js';
import { type Probe, waitFor } from './driver/wait.js';
import { readGrants } from './manifest.js';
import { Page } from './page/page.js';
import { listen, serve } from './server.js';
import { createServices, type Services, type Timing } from './services.js';
import type { Ack } from './socket/socket-mode.js';
import type { Hazard } from './text/hazards.js';
import type { Message, MessageRef } from './workspace/content.js';
import { keepInFile } from './workspace/state-file.js';
import { Workspace } from './workspace/workspace.js';
import { DEFAULT_SUGGESTIONS } from './workspace-seed.js';

export { buttonsOf } from './driver/controls.js';
export { plainTextOf } from './text/plain.js';
export type { View } from './workspace/content.js';
export type { Actor, Message };

export interface SandboxOptions extends Partial<Timing> {
  /** Any free port unless given. */
  port?: number;
  /** Where messages and files are kept between runs. */
  stateFile?: string;
  /** Applies Slack's rate limits. */
  rateLimits?: boolean;
  /** How long a trigger id can open a modal. */
  triggerMs?: number;
  /** First questions that the page offers. */
  suggestions?: string[];
  /** The manifest whose scopes, events and commands the app is granted: the project's own unless given. */
  manifest?: string;
}

/** Starts a local Slack on the loopback interface. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { triggerMs = 3000, ackMs = 3000, retryMs = [0, 60_000, 300_000] } = options;
  const grants = readGrants(options.manifest ?? packagePath('manifest.yml'));
  const workspace = new Workspace(triggerMs);
  if (options.stateFile) keepInFile(workspace, options.stateFile);
  const { server, url } = await listen(options.port ?? 0);
  workspace.url = url;
  const services = createServices({ workspace, grants, url }, { ackMs, retryMs }, options.rateLimits ?? false);
  serve(server, services, new Page(services, options.suggestions ?? DEFAULT_SUGGESTIONS));
  return new Sandbox(server, services);
}

/** A running sandbox, and the driver for tests. */
export class Sandbox {
  /** The page. */
  readonly url: string;
  readonly apiUrl: string;
  readonly botToken: string;
  readonly appToken: string;
  readonly admin: Admin;
  readonly faults: Faults;
  /** Every call that the app has made. */
  readonly calls: readonly Call[];
  readonly acks: readonly Ack[];

  constructor(
    private readonly server: Server,
    private readonly services: Services,
  ) {
    this.url = services.installation.url;
    this.apiUrl = `${this.url}api/`;
    this.botToken = services.api.botToken;
    this.appToken = services.api.appToken;
    this.admin = new Admin(services.installation.workspace.directory);
    this.faults = new Faults(services);
    this.calls = services.api.calls;
    this.acks = services.socket.acks;
  }

  /** Whether the app has a socket open. */
  get connected(): boolean {
    return this.services.socket.connected;
  }

  /** How many events still await the app's acknowledgement. */
  get unacknowledged(): number {
    return this.services.delivery.pending;
  }

  as(person: string): Actor {
    return new Actor(person, this.services);
  }

  /** A message as it is now, unless it was deleted. */
  current(message: MessageRef): Message | undefined {
    return this.services.installation.workspace.messages.get(message);
  }

  /** Every version of everything that the app has shown to anyone. */
  shown(): Shown[] {
    return this.services.shown.all();
  }

  /** Calls the listener as each is shown. Gives a function that ends it. */
  watch(listener: (shown: Shown) => void): () => void {
    this.services.shown.on('shown', listener);
    return () => void this.services.shown.off('shown', listener);
  }

  /** Everything of the app's that would have pinged, unfurled or shown as a disguised link. */
  hazards(): Hazard[] {
    return this.shown().flatMap((shown) => shown.hazards);
  }

  /** The calls that broke one of Slack's rules or limits. */
  refusals(): Call[] {
    return this.calls.filter((call) => call.error);
  }

  waitFor<T>(probe: Probe<T>, timeoutMs = 30_000): Promise<T> {
    return waitFor(probe, timeoutMs, this.calls);
  }

  async close(): Promise<void> {
    if (!this.server.listening) return;
    this.server.close().closeAllConnections();
    await Promise.all([once(this.server, 'close'), this.services.socket.close()]);
  }
}
