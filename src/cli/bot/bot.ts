import type { AddressInfo } from 'node:net';
import { z } from 'zod';
import { recordApprovers } from '../../audit/who.js';
import { idleCollections } from '../../cases/admission.js';
import type { Case } from '../../cases/case.js';
import { Pause } from '../../cases/pause.js';
import { WorkQueue } from '../../cases/queue.js';
import { runCase } from '../../cases/run.js';
import { ASSUMED_PRICE } from '../../cases/transition.js';
import { recordStart } from '../../controls/changes.js';
import { announceKeptLimits, tightenHolds, warnOfClosedSources } from '../../controls/limits.js';
import { announceLostHome, announceLostOriginals, refuseLostPolicy } from '../../controls/losses.js';
import { ApproverWatch, ClockWatch, lastRecordedAt } from '../../controls/watches.js';
import { announceRestore } from '../../desk/restored.js';
import type { Clock } from '../../domain/clock.js';
import { isStorageError, UsageError } from '../../domain/errors.js';
import type { Log } from '../../domain/log.js';
import { VERSION } from '../../domain/version.js';
import type { SigningKey } from '../../ledger/key.js';
import { lockHome } from '../../ledger/lock.js';
import type { Model } from '../../models/chat.js';
import { gapsIn } from '../../policy/gaps.js';
import { SLACK_PACE, type SlackAccess, SlackConnection, type SlackPace } from '../../slack/connection.js';
import { giveStandingAnswer } from '../../standing/give.js';
import { misspeltSettings } from '../setting-names.js';
import { type Environment, homeFolder, readSettings } from '../settings.js';
import { backupScheduleFor } from '../wiring/backups.js';
import { signingKey } from '../wiring/key.js';
import { docsFolder, unwantedSamples } from '../wiring/library.js';
import { masks } from '../wiring/models.js';
import { loadPolicyFor } from '../wiring/policy.js';
import { type OpenResearcher, openResearcher } from '../wiring/researcher.js';
import { scheduleDeskJobs } from './desk-jobs.js';
import { DiskWatch } from './disk.js';
import { serve } from './http.js';
import { Jobs } from './jobs.js';
import { describeError, logFor } from './log.js';
import { Metrics } from './metrics.js';
import { backUpRecord, stretchBeforeStart, verifyRecord } from './record-upkeep.js';

const SETTINGS = {
  HOST: z.string().default('127.0.0.1'),
  PORT: z.coerce.number().int().min(0).max(65_535).default(3000),
  CONCURRENCY: z.coerce.number().int().min(1).max(1000).default(16),
  RESCAN_SECONDS: z.coerce.number().positive().max(604_800).default(60),
  VERIFY_SECONDS: z.coerce.number().positive().max(604_800).default(21_600),
};

/** What a test may put in place of the real thing. */
export interface StandIns {
  clock?: Clock;
  models?: readonly Model[];
  random?: () => number;
  log?: Log;
  pace?: SlackPace & { tick: number; grace: number };
}

const PACE = { ...SLACK_PACE, tick: 1000, grace: 4000 };

/** The running bot: it wires the parts together, keeps their schedule, and stops them in order. */
export class Bot {
  /** Resolves with the error that ended the bot's use of Slack. */
  readonly failed: Promise<unknown>;
  /** Where the HTTP routes listen, once started. */
  port = 0;
  private readonly settings;
  private readonly log: Log;
  private readonly pace;
  private readonly metrics = new Metrics();
  private readonly jobs = new Jobs((error) => this.onError(error));
  /** Run in reverse by `stop`. */
  private readonly closers: (() => unknown)[] = [];
  private readonly warned = new Set<string>();
  private fail: (error: unknown) => void = () => {};
  private slack: SlackConnection | undefined;
  private disk: DiskWatch | undefined;
  private approvers: ApproverWatch | undefined;

  constructor(
    private readonly env: Environment,
    private readonly standIns: StandIns = {},
  ) {
    this.settings = readSettings(env, SETTINGS);
    this.log = standIns.log ?? logFor(env);
    this.pace = standIns.pace ?? PACE;
    this.failed = new Promise((resolve) => {
      this.fail = resolve;
    });
  }

  /** Resolves once the library is searchable and Slack is connected. Call `stop` afterwards, even if it throws. */
  async start(access: SlackAccess): Promise<void> {
    const { env, log, pace, settings, standIns } = this;
    for (const warning of misspeltSettings(env)) log.warn({}, warning);
    const policy = loadPolicyFor(env);
    const gaps = gapsIn(policy);
    if (gaps.length > 0) throw new UsageError(gaps.join('\n'));

    const backups = backupScheduleFor(env);
    const home = homeFolder(env);
    const lock = lockHome(home);
    this.closers.push(() => lock.release());
    refuseLostPolicy(home, policy);
    const lastRecorded = lastRecordedAt(home);
    await this.listen();
    const researcher = await openResearcher(env, { ...standIns, policy, warn: (message) => log.warn({}, message) });
    await this.keep(researcher.close);

    const { cases, library } = researcher;
    const pause = new Pause(cases.ledger);
    const key = signingKey(env, home);
    const onError = (error: unknown): void => this.onError(error);
    const slack = await SlackConnection.open(access, {
      cases,
      policy,
      pause,
      library,
      key,
      log,
      pace,
      onError,
      onFatal: this.fail,
    });
    await this.keep(() => slack.stopDelivering(pace.grace));
    this.slack = slack;
    this.disk = new DiskWatch(slack);
    await this.requireApprovers(slack);
    const upkeep = { desk: slack.desk, log, signal: this.jobs.signal };
    const recent = stretchBeforeStart(cases);
    await Promise.all([verifyRecord(upkeep, recent), this.rescan(researcher, slack)]);
    await announceLostHome(slack.desk, (channel) => slack.hasPostedIn(channel));
    this.jobs.signal.throwIfAborted();
    await slack.reconcile();
    this.recordStart(researcher, slack, key);
    await recordApprovers(cases.ledger, policy, slack.directory);
    this.watchControls(slack, lastRecorded);
    announceRestore(slack.desk);

    const { directory, source } = slack;
    const parts = { ...researcher, pause, directory, source, random: standIns.random ?? Math.random };
    const runner = { ...parts, answerAtOnce: (c: Case) => giveStandingAnswer(parts, c) };
    const run = (id: string, signal: AbortSignal): Promise<void> => runCase(runner, id, signal);
    const queue = new WorkQueue({ cases, run, concurrency: settings.CONCURRENCY, onError });
    this.closers.push(
      () => queue.stop(pace.grace),
      () => slack.stopListening(),
    );
    this.metrics.watch({ cases, pause, connected: () => slack.connected });
    await slack.start();
    this.jobs.signal.throwIfAborted();
    const { jobs } = this;
    const rescanMs = settings.RESCAN_SECONDS * 1000;
    jobs.repeat(pace.tick, () => queue.recover());
    scheduleDeskJobs(jobs, slack, key, pace.tick);
    jobs.repeat(rescanMs, () => library.embedPending({ signal: jobs.signal }));
    jobs.repeat(rescanMs, () => library.reread({ signal: jobs.signal }));
    jobs.repeatLater(rescanMs, () => this.rescan(researcher, slack));
    // After a part, the whole is verified at once, behind the bot's work.
    if (recent) jobs.repeat(settings.VERIFY_SECONDS * 1000, () => verifyRecord(upkeep));
    else jobs.repeatLater(settings.VERIFY_SECONDS * 1000, () => verifyRecord(upkeep));
    if (backups) jobs.repeat(pace.tick * 60, () => backUpRecord(upkeep, key, backups));
    log.info(
      { port: this.port, mode: access.mode, policy: policy.version, embeddings: researcher.embeddings },
      'ready',
    );
  }

  /** Finishes the work in hand, or puts it back in the queue. */
  async stop(): Promise<void> {
    this.jobs.stop();
    for (const close of this.closers.splice(0).reverse()) {
      try {
        await close();
      } catch (error) {
        this.log.error(describeError(error), 'fault while stopping');
      }
    }
  }

  /** For a part that took a while to open: the bot may have been stopped meanwhile. */
  private async keep(close: () => unknown): Promise<void> {
    if (this.jobs.signal.aborted) await close();
    this.jobs.signal.throwIfAborted();
    this.closers.push(close);
  }

  private async listen(): Promise<void> {
    const server = await serve(
      { host: this.settings.HOST, port: this.settings.PORT },
      {
        problems: () => this.problems(),
        registry: this.metrics.registry,
        slackEvents: (request, response) => this.slack?.handle(request, response) ?? false,
      },
    );
    this.port = (server.address() as AddressInfo).port;
    await this.keep(() => server.close().closeAllConnections());
  }

  private problems(): string[] {
    const { slack, disk } = this;
    if (!slack?.connected) return ['Slack is not connected.'];
    return [
      ...(slack.desk.pause.ledgerBroken ? ['The ledger failed verification.'] : []),
      ...(this.approvers?.problems ?? []),
      ...(disk?.failing ? ['The ledger cannot be written.'] : []),
    ];
  }

  private async requireApprovers({ directory, desk }: SlackConnection): Promise<void> {
    for (const { name, approvers } of desk.policy.tiers) {
      if ((await directory.people(approvers)).length > 0) continue;
      throw new UsageError(
        `The tier "${name}" has no approvers: Slack knows no active person in ${approvers.join(', ')}.`,
      );
    }
  }

  private recordStart(researcher: OpenResearcher, { desk }: SlackConnection, { publicKey }: SigningKey): void {
    const { cases, policy, library, models, skipped, embeddings } = researcher;
    const names = models.map(({ provider, name }) => `${provider}/${name}`);
    const safeguards = {
      'Masking of identifiers': masks(this.env),
      'A second reader that is not the agent’s model': researcher.readers.some((reader) => !models.includes(reader)),
      'Scheduled backups': Boolean(backupScheduleFor(this.env)),
    };
    recordStart(desk, {
      version: VERSION,
      models: names,
      embeddings,
      policy: policy.version,
      skipped,
      publicKey,
      safeguards,
    });
    if (this.env.COUNTERSIGN_POLICY && !policy.isFirmsOwn) {
      this.log.warn({}, `${this.env.COUNTERSIGN_POLICY} says nothing, so the built-in policy applies.`);
    }
    for (const check of skipped) this.log.warn({}, `Risk screen: ${check}`);
    if (unwantedSamples(this.env).length > 0) {
      this.log.warn({}, 'The fictional sample documents are left out. Set COUNTERSIGN_DOCS to the firm’s own folder.');
    }
    for (const idle of idleCollections(policy, library)) this.log.warn({}, idle);
    cases.onRecorded((c, { type, actor }) => {
      if (/^(case|vote)\./.test(type))
        this.log.info({ case: c.id, actor: actor?.id, cause: c.ending?.cause ?? undefined }, type);
    });
    cases.onRecorded((c, event) => {
      if (event.type !== 'model.called') return;
      const { error, provider, requestedModel: model, usage } = event.data;
      if (error) this.log.warn({ case: c.id, provider }, 'model call failed');
      else if (usage.costUsd === null) {
        this.warnOnce({ provider, model, assumed: ASSUMED_PRICE }, 'the spending cap assumes this model’s price');
      }
    });
  }

  /** Runs before Slack is heard, so that no click meets a waiting case under its older, laxer terms. */
  private watchControls({ desk }: SlackConnection, lastRecorded: string | null): void {
    tightenHolds(desk);
    const lost = announceLostOriginals(desk);
    if (lost) this.log.warn({}, lost);
    const clock = new ClockWatch(desk, lastRecorded);
    const approvers = new ApproverWatch(desk);
    this.approvers = approvers;
    this.jobs.repeat(this.pace.tick, () => clock.check());
    this.jobs.repeatLater(this.pace.tick * 10, () => approvers.check());
  }

  private warnOnce(fields: Record<string, unknown>, message: string): void {
    const warning = JSON.stringify([fields, message]);
    if (!this.warned.has(warning)) this.log.warn(fields, message);
    this.warned.add(warning);
  }

  private async rescan({ library }: OpenResearcher, { desk }: SlackConnection): Promise<void> {
    await library.sync(docsFolder(this.env), {
      except: unwantedSamples(this.env),
      ocrLater: true,
      signal: this.jobs.signal,
      onResult: ({ doc, status, pages, message }) => {
        if (status === 'indexed') this.log.info({ doc, pages, note: message || undefined }, 'indexed');
        if (status === 'failed') this.warnOnce({ doc, cause: message }, 'a document could not be read');
      },
    });
    announceKeptLimits(desk);
    warnOfClosedSources(desk, library.shelf().documents());
  }

  private onError(error: unknown): void {
    this.metrics.errors.inc();
    this.log.error(describeError(error), 'fault');
    if (isStorageError(error) && !this.jobs.signal.aborted) this.disk?.writeFailed();
  }
}
