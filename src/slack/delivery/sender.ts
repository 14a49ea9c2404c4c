import { setTimeout as sleep } from 'node:timers/promises';
import { isStorageError } from '../../domain/errors.js';
import type { Log } from '../../domain/log.js';
import { RoundRobin, Trigger } from '../../domain/scheduling.js';
import { type OutboxMessage, PRIORITY } from '../../outbox/message.js';
import { type Failure, failureOf } from '../client.js';
import { tokenRefused } from '../workspace.js';
import { BadAddress } from './address.js';
import { Delivery, type DeliveryDeps, withheld } from './deliver.js';
import { Throttle } from './throttle.js';
import { undeliverable } from './undeliverable.js';

export interface SenderOptions extends DeliveryDeps {
  log: Log;
  /** How long a call with an unknown outcome is given to take effect. */
  settleMs: number;
  onError: (error: unknown) => void;
  onFatal: (error: unknown) => void;
}

/** With more than this waiting for one channel, answers and cards overtake progress. */
const BACKLOG = 4;
const LONGEST_WAIT_MS = 60_000;
const LONGEST_RATE_LIMIT_MS = 10 * 60_000;
/** About a day of retries. */
const MAX_ATTEMPTS = 1440;
const POLL_MS = 100;
const DRAIN_POLL_MS = 10;
const FULL_DISK_REST_MS = 1000;

/** The one worker that makes Slack match the outbox. Each channel is a lane of its own, so none blocks another. */
export class Sender {
  private readonly lanes = new Map<string, Promise<void>>();
  private readonly sending = new Set<string>();
  private readonly throttle = new Throttle();
  private readonly turns = new RoundRobin();
  private readonly trigger: Trigger;
  private poll: NodeJS.Timeout | undefined;

  constructor(private readonly options: SenderOptions) {
    this.trigger = new Trigger(() => this.dispatch(), options.onError);
    options.desk.cases.outbox.onEnqueued(() => this.wake());
  }

  wake(): void {
    this.trigger.wake();
  }

  /** Sends what is due for half the grace. The rest is for calls in flight, so that none is left in doubt. */
  async stop(graceMs: number): Promise<void> {
    const lastCall = performance.now() + graceMs / 2;
    while ((this.trigger.woken || this.lanes.size > 0) && performance.now() < lastCall) await sleep(DRAIN_POLL_MS);
    this.trigger.stop();
    clearTimeout(this.poll);
    await Promise.race([Promise.all(this.lanes.values()), sleep(graceMs / 2, null, { ref: false })]);
  }

  private dispatch(): void {
    const waiting = this.options.desk.cases.outbox.upcoming(new Date(), BACKLOG + 1);
    const byChannel = new Map<string, OutboxMessage[]>();
    for (const outgoing of waiting) {
      if (this.lanes.has(outgoing.channel) || !this.isDue(outgoing)) continue;
      const lane = byChannel.get(outgoing.channel) ?? [];
      lane.push(outgoing);
      byChannel.set(outgoing.channel, lane);
    }
    for (const [channel, messages] of byChannel) {
      const next = this.choose(channel, messages);
      if (next && this.throttle.admit(next)) this.lanes.set(channel, this.carry(next));
    }
    clearTimeout(this.poll);
    if (waiting.length > 0) this.poll = setTimeout(() => this.wake(), POLL_MS).unref();
  }

  private isDue(outgoing: OutboxMessage): boolean {
    const { parts, retryAt } = outgoing;
    const settled = parts.every(({ sending }) => !sending || hasPassed(Date.parse(sending.at) + this.options.settleMs));
    const rested = retryAt === null || hasPassed(Date.parse(retryAt));
    return (
      settled &&
      rested &&
      !this.sending.has(outgoing.id) &&
      this.throttle.allows(outgoing) &&
      !withheld(this.options.desk, outgoing)
    );
  }

  /** In order while the lane keeps up, so that steps stand above their answer. */
  private choose(channel: string, messages: OutboxMessage[]): OutboxMessage | undefined {
    if (messages.length <= BACKLOG && !this.throttle.isTight(channel)) return messages[0];
    const top = messages.reduce<number>((best, { priority }) => Math.min(best, priority), PRIORITY.progress);
    return this.turns.next(messages.filter(({ priority }) => priority === top));
  }

  private async carry(outgoing: OutboxMessage): Promise<void> {
    const delivery = new Delivery(this.options, outgoing);
    this.sending.add(outgoing.id);
    try {
      // A call that fails costs nobody their turn, or every other one being refused could starve one of two people.
      await delivery.run().then(
        () => this.turns.served(outgoing.asker),
        (error: unknown) => this.failed(delivery, error),
      );
    } catch (error) {
      if (this.trigger.stopped) return;
      this.options.onError(error);
      await sleep(FULL_DISK_REST_MS, null, { ref: false });
    } finally {
      this.sending.delete(outgoing.id);
      this.lanes.delete(outgoing.channel);
      this.wake();
    }
  }

  private async failed({ outgoing, calling }: Delivery, error: unknown): Promise<void> {
    const { desk, log, settleMs, onFatal } = this.options;
    const { outbox } = desk.cases;
    const failure = this.classify(error);
    const after = (ms: number): string => new Date(Date.now() + ms).toISOString();
    log.warn(
      { outgoing: outgoing.id, case: outgoing.caseId, kind: outgoing.content.kind, cause: failure.cause },
      'delivery failed',
    );

    if (failure.kind === 'unauthorised') {
      this.trigger.stop();
      onFatal(tokenRefused('SLACK_BOT_TOKEN', failure.cause));
    } else if (failure.kind === 'rate_limited') {
      // The message is due no later than the limit lifts, so that nothing slips in ahead of it.
      const retryAt = after(failure.waitMs);
      this.throttle.limited(calling, outgoing.channel, failure.waitMs);
      outbox.save(outgoing, { retryAt });
    } else if (failure.kind === 'unknown' && outgoing.attempts < MAX_ATTEMPTS) {
      const waitMs = Math.min(settleMs * 2 ** outgoing.attempts, LONGEST_WAIT_MS);
      outbox.save(outgoing, { attempts: outgoing.attempts + 1, retryAt: after(waitMs) });
    } else if (failure.kind === 'bad_blocks' && !outgoing.plain) {
      outbox.save(outgoing, { plain: true });
    } else {
      await undeliverable(desk, outgoing, failure.cause, error instanceof BadAddress);
    }
  }

  private classify(error: unknown): Failure {
    if (error instanceof BadAddress) return { kind: 'refused', cause: error.message };
    const failure = failureOf(error);
    if (failure) return failure;
    if (isStorageError(error) || this.trigger.stopped) throw error;
    // A reply that the SDK could not read, or a fault of ours. Either way the call may have taken effect.
    this.options.onError(error);
    return { kind: 'unknown', cause: 'unexpected error' };
  }
}

/** A time further ahead than any wait was written by a clock that was wrong, and is not waited for. */
function hasPassed(time: number): boolean {
  const waitMs = time - Date.now();
  return waitMs <= 0 || waitMs > LONGEST_RATE_LIMIT_MS;
}
