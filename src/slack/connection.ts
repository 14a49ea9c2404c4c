import type { IncomingMessage, ServerResponse } from 'node:http';
import { App, HTTPReceiver, type ReceiverEvent, SocketModeReceiver } from '@slack/bolt';
import { WebClient } from '@slack/web-api';
import type { Dispatcher } from 'undici';
import type { ContextSource } from '../cases/context.js';
import { complianceChannels, unfitForReview } from '../cases/directory.js';
import type { Desk } from '../desk/desk.js';
import { isStorageError, UsageError } from '../domain/errors.js';
import type { Log } from '../domain/log.js';
import type { SlackTraces } from '../erasure/sweep.js';
import type { SigningKey } from '../ledger/key.js';
import { CatchUp } from './catch-up.js';
import { clientOptions, failureOf, sdkLogger } from './client.js';
import { Sender } from './delivery/sender.js';
import { postDirectly, postEphemeral } from './direct.js';
import { type Freshness, SlackDirectory } from './directory.js';
import { createDownload } from './download.js';
import { deleteFile } from './files.js';
import { Homes } from './homes.js';
import { Intake } from './intake.js';
import { listenToAskers } from './listeners/asker.js';
import { listenToCommand } from './listeners/command.js';
import { listenForErasures } from './listeners/erasure.js';
import { listenForExports } from './listeners/export.js';
import { listenAtHome } from './listeners/home.js';
import { listenToLibrary } from './listeners/library.js';
import { listenToOfficers } from './listeners/officer.js';
import { listenForShortcut } from './listeners/shortcut.js';
import { listenForSources } from './listeners/sources.js';
import { listenForStandingAnswers } from './listeners/standing.js';
import { missingScopes } from './manifest.js';
import { reconcileWithSlack } from './reconcile.js';
import { Socket } from './socket.js';
import { readThread } from './thread.js';
import { unmarkIfPerson } from './through-app.js';
import { createLinks, identify, tokenRefused, type Workspace } from './workspace.js';

export type SlackAccess = { botToken: string; apiUrl?: string; dispatcher?: Dispatcher } & (
  | { mode: 'socket'; appToken: string }
  | { mode: 'http'; signingSecret: string }
);

/** The waits that Slack's behaviour calls for, in ms. */
export interface SlackPace {
  freshness: Freshness;
  /** How long a call with an unknown outcome is given to take effect. */
  settle: number;
  /** How long a click waits for each of its two look-ups: who the person is, and who may act. */
  click: number;
  /** The rest between two versions of a running case's steps. */
  progress: number;
  /** The rest between two tries at catching up. */
  catchUp: number;
}

export const SLACK_PACE: SlackPace = {
  freshness: { ordinary: 60_000, guarded: 5000 },
  settle: 3000,
  click: 1300,
  progress: 300,
  catchUp: 10_000,
};

export interface SlackParts extends Omit<Desk, 'directory'> {
  key: SigningKey;
  log: Log;
  pace: SlackPace;
  onError: (error: unknown) => void;
  /** Slack can no longer be reached with these tokens. */
  onFatal: (error: unknown) => void;
}

/** The bot's presence in one workspace: the Bolt app, its listeners and its deliveries. */
export class SlackConnection {
  readonly directory: SlackDirectory;
  readonly desk: Desk;
  readonly source: ContextSource;
  readonly homes: Homes;
  private readonly receiver: SocketModeReceiver | HTTPReceiver;
  private readonly socket: Socket | null;
  private readonly intake: Intake;
  private readonly catchUp: CatchUp;
  private readonly sender: Sender;
  private listening = false;

  /** Checks the token and the compliance channels. Nothing is heard or said until `start`. */
  static async open(access: SlackAccess, parts: SlackParts): Promise<SlackConnection> {
    const client = new WebClient(access.botToken, clientOptions(access.apiUrl, parts.log));
    const workspace = await identify(client);
    for (const problem of missingScopes(workspace.scopes, parts.policy)) parts.log.warn({}, problem);
    const connection = new SlackConnection(access, parts, client, workspace);
    for (const channel of complianceChannels(parts.policy)) await connection.requireFit(channel);
    return connection;
  }

  private constructor(
    access: SlackAccess,
    private readonly parts: SlackParts,
    private readonly client: WebClient,
    private readonly workspace: Workspace,
  ) {
    const { cases, policy, pause, library, key, log, pace, onFatal } = parts;
    const onError = (error: unknown): void => this.onError(error);
    const { botUser, botId } = workspace;
    const links = createLinks(workspace, cases.outbox, policy.ownHosts);
    const directory = new SlackDirectory(client, workspace, pace.freshness);
    this.directory = directory;
    this.desk = { cases, policy, library, pause, directory };
    const download = createDownload(client, access);
    this.source = { download, readThread: (c) => readThread({ client, directory, botUser }, c) };
    this.homes = new Homes(this.desk, client, links);
    this.intake = new Intake(cases, botUser);
    this.catchUp = new CatchUp({ client, cases, directory, intake: this.intake, botUser }, pace.catchUp, onError);
    this.sender = new Sender({
      desk: this.desk,
      client,
      workspace,
      directory,
      links,
      log,
      settleMs: pace.settle,
      progressRestMs: pace.progress,
      onError,
      onFatal,
    });
    this.receiver = receiverFor(access, log);
    this.socket =
      this.receiver instanceof SocketModeReceiver
        ? new Socket(this.receiver.client, { log, onLost: () => this.catchUp.fallBehind(), onFatal })
        : null;

    const app = new App({
      receiver: this.receiver,
      authorize: async () => ({ botToken: access.botToken, botUserId: botUser, botId }),
      clientOptions: clientOptions(access.apiUrl, log),
      logger: sdkLogger(log),
      convoStore: false,
    });
    app.error(async (error) => onError(error.original ?? error));
    // Bolt acknowledges an event before its listeners run, so messages go past it: each is stored, then acknowledged.
    const process = app.processEvent.bind(app);
    app.processEvent = async (event) => {
      if (!isMessage(event)) return process(event);
      await this.store(event, botUser);
      await event.ack();
    };
    const deps = {
      app,
      client,
      library,
      download,
      key,
      links,
      onError,
      botUser,
      homes: this.homes,
      desk: { ...this.desk, directory: directory.within(pace.click) },
    };
    const listeners = [
      listenToOfficers,
      listenToAskers,
      listenForSources,
      listenAtHome,
      listenToCommand,
      listenForExports,
      listenToLibrary,
      listenForStandingAnswers,
      listenForErasures,
      listenForShortcut,
    ];
    for (const listen of listeners) listen(deps);
  }

  get connected(): boolean {
    return this.listening && (this.socket?.connected ?? true);
  }

  /** The parts of an erasure that the outbox does not cover. */
  get traces(): SlackTraces {
    return { deleteFile: (file) => deleteFile(this.client, file), redrawHome: (user) => this.homes.redraw(user) };
  }

  /** Call it before `start`. */
  reconcile(): Promise<void> {
    return reconcileWithSlack(this.desk, this.client, this.workspace);
  }

  async start(): Promise<void> {
    this.catchUp.begin();
    await this.socket?.connect();
    this.listening = true;
    this.sender.wake();
  }

  /** Picks up what other processes wrote and what was missed while away. */
  tick(): void {
    this.sender.wake();
    if (this.connected) this.catchUp.tick();
  }

  /** Takes a request to /slack/events, if this is HTTP mode and the bot is listening. */
  handle(request: IncomingMessage, response: ServerResponse): boolean {
    if (!(this.receiver instanceof HTTPReceiver) || !this.listening) return false;
    this.receiver.requestListener(request, response);
    return true;
  }

  /** Whether the bot is among the channel's latest writers. */
  async hasPostedIn(channel: string): Promise<boolean> {
    const { messages = [] } = await this.client.conversations
      .history({ channel, limit: 100 })
      .catch(() => ({ messages: [] }));
    return messages.some(({ user, subtype }) => user === this.workspace.botUser && subtype === undefined);
  }

  /** Tells compliance without the outbox, for when the ledger itself cannot be written. */
  async raiseAlarm(text: string): Promise<void> {
    await Promise.allSettled(
      complianceChannels(this.parts.policy).map((channel) => postDirectly(this.client, channel, text)),
    );
  }

  async stopListening(): Promise<void> {
    this.listening = false;
    this.catchUp.stop();
    await this.socket?.close();
  }

  stopDelivering(graceMs: number): Promise<void> {
    return this.sender.stop(graceMs);
  }

  /** Whatever call meets a revoked token, no later one can work. */
  private onError(error: unknown): void {
    const failure = failureOf(error);
    if (failure?.kind === 'unauthorised') this.parts.onFatal(tokenRefused('SLACK_BOT_TOKEN', failure.cause));
    else this.parts.onError(error);
  }

  /** A throw leaves the event unacknowledged, and Slack sends it again. */
  private async store({ body, retryNum }: ReceiverEvent, botUser: string): Promise<void> {
    const { event } = body;
    if (body.is_ext_shared_channel) this.directory.forgetChannel(event.channel);
    try {
      this.intake.event(await unmarkIfPerson(this.directory, botUser, event));
    } catch (error) {
      this.parts.onError(error);
      this.catchUp.fallBehind();
      if (isStorageError(error) && !retryNum && (event.type === 'app_mention' || event.channel_type === 'im')) {
        const text = 'I cannot write to my record just now, so I cannot start on this. I will pick it up when I can.';
        postEphemeral(this.client, { channel: event.channel, thread: event.thread_ts, user: event.user }, text).catch(
          () => {},
        );
      }
      throw error;
    }
  }

  private async requireFit(channel: string): Promise<void> {
    const problem = await this.directory.channel(channel).then(unfitForReview, (error: unknown) => {
      const failure = failureOf(error);
      if (failure?.kind !== 'refused') throw error;
      return `the bot cannot see it (${failure.cause})`;
    });
    if (!problem) return;
    throw new UsageError(
      `The compliance channel ${channel} cannot be used: ${problem}. Drafts go there, so it must be a private channel, not shared outside the firm, with the bot invited to it.`,
    );
  }
}

function isMessage({ body }: ReceiverEvent): boolean {
  return body.event?.type === 'message' || body.event?.type === 'app_mention';
}

function receiverFor(access: SlackAccess, log: Log): SocketModeReceiver | HTTPReceiver {
  const logger = sdkLogger(log);
  if (access.mode === 'http') return new HTTPReceiver({ signingSecret: access.signingSecret, logger });
  return new SocketModeReceiver({
    appToken: access.appToken,
    dispatcher: access.dispatcher,
    autoReconnectEnabled: false,
    installerOptions: { clientOptions: clientOptions(access.apiUrl, log) },
    logger,
  });
}
