import { setTimeout as sleep } from 'node:timers/promises';
import { isStorageError } from '../domain/errors.js';
import { RoundRobin, Trigger } from '../domain/scheduling.js';
import type { QueuedCase } from './queries.js';
import type { CaseStore } from './store.js';

export interface QueueOptions {
  cases: CaseStore;
  run: (id: string, signal: AbortSignal) => Promise<void>;
  concurrency: number;
  onError: (error: unknown) => void;
}

/** A question that has been cut short this often may be what kills the process. */
const MAX_ATTEMPTS = 5;
/** From this many, such questions run one at a time, so that the one that causes the crash does not cut the others short. */
const SUSPECT_ATTEMPTS = 2;

/** Runs queued cases. The queue itself is the cases table, so it survives a restart. */
export class WorkQueue {
  private readonly active = new Map<string, QueuedCase & { abort: AbortController; done: Promise<void> }>();
  private readonly turns = new RoundRobin();
  private readonly trigger: Trigger;

  constructor(private readonly options: QueueOptions) {
    this.trigger = new Trigger(() => this.fill(), options.onError);
    options.cases.onRecorded((c, { type }) => {
      if (type === 'case.asked') this.trigger.wake();
      if (type === 'case.withdrawn' || type === 'case.erased') setImmediate(() => this.active.get(c.id)?.abort.abort());
    });
  }

  /** Called at start and on each tick: picks up runs that a crash or a full disk cut short. */
  recover(): void {
    const { cases } = this.options;
    for (const { id, attempts } of cases.inState('running')) {
      if (this.active.has(id)) continue;
      if (attempts < MAX_ATTEMPTS) cases.record(id, { type: 'case.requeued', data: { cause: 'crash' } });
      else this.fail(id, 'interrupted', `I was interrupted ${attempts} times while working on this. Please ask again.`);
    }
    this.trigger.wake();
  }

  /** Gives running cases a moment to finish, and puts the rest back in the queue. */
  async stop(graceMs: number): Promise<void> {
    this.trigger.stop();
    const finished = Promise.all([...this.active.values()].map(({ done }) => done));
    await Promise.race([finished, sleep(graceMs, null, { ref: false })]);
    for (const { id, abort } of this.active.values()) {
      abort.abort();
      if (this.options.cases.get(id).state !== 'running') continue;
      this.options.cases.record(id, { type: 'case.requeued', data: { cause: 'shutdown' } });
    }
  }

  private fill(): void {
    while (this.active.size < this.options.concurrency) {
      const next = this.turns.next(this.startable());
      if (!next) return;
      this.turns.served(next.asker);
      const abort = new AbortController();
      this.active.set(next.id, { ...next, abort, done: this.work(next.id, abort.signal) });
    }
  }

  /** A follow-up waits for the question before it, whose answer and tier it builds on. */
  private startable(): QueuedCase[] {
    const active = [...this.active.values()];
    const busy = new Set(active.map(({ conversation }) => conversation));
    const queued = this.options.cases.queued();
    const unfinished = new Set([...active, ...queued].map(({ id }) => id));
    const heads = queued
      .filter(({ conversation }) => !busy.has(conversation) && busy.add(conversation))
      .filter(({ continues }) => continues === null || !unfinished.has(continues));
    return active.some(isSuspect) ? heads.filter((waiting) => !isSuspect(waiting)) : heads;
  }

  private async work(id: string, signal: AbortSignal): Promise<void> {
    try {
      await this.options.run(id, signal).catch((error: unknown) => this.crashed(id, signal, error));
      this.trigger.wake();
    } catch (error) {
      // The ledger cannot be written. Waking now would spin, so the next tick tries again.
      this.options.onError(error);
    } finally {
      this.active.delete(id);
    }
  }

  private crashed(id: string, signal: AbortSignal, error: unknown): void {
    if (signal.aborted) return;
    if (isStorageError(error)) throw error;
    const { state } = this.options.cases.get(id);
    if (state !== 'queued' && state !== 'running') return;
    this.options.onError(error);
    // The error's own text may hold the model's words, so the asker is not shown it.
    this.fail(id, 'error', 'Something went wrong on my side, and it has been logged. Please ask again.');
  }

  private fail(id: string, cause: string, message: string): void {
    this.options.cases.record(id, { type: 'case.failed', data: { cause, message } });
  }
}

function isSuspect({ attempts }: QueuedCase): boolean {
  return attempts >= SUSPECT_ATTEMPTS;
}
