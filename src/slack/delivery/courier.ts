import { setTimeout as sleep } from 'node:timers/promises';
import { type Letter, PRIORITY } from '../../cases/outbox.js';
import { Turns } from '../../cases/turns.js';
import { Waker } from '../../cases/waker.js';
import { isStorageError } from '../../domain/errors.js';
import type { Log } from '../../domain/log.js';
import { type Failure, failureOf } from '../client.js';
import { tokenRefused } from '../workspace.js';
import { BadAddress } from './address.js';
import { Delivery, type Post, withheld } from './deliver.js';
import { Throttle } from './throttle.js';
import { undeliverable } from './undeliverable.js';

export interface CourierOptions extends Post {
  log: Log;
  /** How long a call with an unknown outcome is given to take effect. */
  settleMs: number;
  onError: (error: unknown) => void;
  onFatal: (error: unknown) => void;
}

/** With more than this waiting for one channel, answers and cards overtake progress. */
const BACKLOG = 4;
const LONGEST_WAIT_MS = 60_000;
/** About a day of retries. */
const MAX_ATTEMPTS = 1440;
const POLL_MS = 100;
const DRAIN_POLL_MS = 10;
const FULL_DISK_REST_MS = 1000;

/** The one worker that makes Slack match the outbox. Each channel is a lane of its own, so none blocks another. */
export class Courier {
  private readonly lanes = new Map<string, Promise<void>>();
  private readonly sending = new Set<string>();
  private readonly throttle = new Throttle();
  private readonly turns = new Turns();
  private readonly waker: Waker;
  private poll: NodeJS.Timeout | undefined;

  constructor(private readonly options: CourierOptions) {
    this.waker = new Waker(() => this.dispatch(), options.onError);
    options.desk.cases.outbox.onWanted(() => this.wake());
  }

  wake(): void {
    this.waker.wake();
  }

  /** Sends what is due for half the grace. The rest is for calls in flight, so that none is left in doubt. */
  async stop(graceMs: number): Promise<void> {
    const lastCall = Date.now() + graceMs / 2;
    while ((this.waker.woken || this.lanes.size > 0) && Date.now() < lastCall) await sleep(DRAIN_POLL_MS);
    this.waker.stop();
    clearTimeout(this.poll);
    await Promise.race([Promise.all(this.lanes.values()), sleep(graceMs / 2, null, { ref: false })]);
  }

  private dispatch(): void {
    const waiting = this.options.desk.cases.outbox.upcoming(new Date(), BACKLOG + 1);
    const byChannel = new Map<string, Letter[]>();
    for (const letter of waiting) {
      if (this.lanes.has(letter.channel) || !this.isDue(letter)) continue;
      const lane = byChannel.get(letter.channel) ?? [];
      lane.push(letter);
      byChannel.set(letter.channel, lane);
    }
    for (const [channel, letters] of byChannel) {
      const next = this.choose(channel, letters);
      if (next && this.throttle.admit(next)) this.lanes.set(channel, this.carry(next));
    }
    clearTimeout(this.poll);
    if (waiting.length > 0) this.poll = setTimeout(() => this.wake(), POLL_MS).unref();
  }

  private isDue(letter: Letter): boolean {
    const now = Date.now();
    const settled = letter.parts.every(
      ({ sending }) => !sending || Date.parse(sending.at) + this.options.settleMs <= now,
    );
    const rested = letter.retryAt === null || Date.parse(letter.retryAt) <= now;
    return (
      settled &&
      rested &&
      !this.sending.has(letter.id) &&
      this.throttle.allows(letter) &&
      !withheld(this.options.desk, letter)
    );
  }

  /** In order while the lane keeps up, so that steps stand above their answer. */
  private choose(channel: string, letters: Letter[]): Letter | undefined {
    if (letters.length <= BACKLOG && !this.throttle.isTight(channel)) return letters[0];
    const top = letters.reduce<number>((best, { priority }) => Math.min(best, priority), PRIORITY.progress);
    return this.turns.next(letters.filter(({ priority }) => priority === top));
  }

  private async carry(letter: Letter): Promise<void> {
    const delivery = new Delivery(this.options, letter);
    this.sending.add(letter.id);
    try {
      // A call that fails costs nobody their turn, or every other one being refused could starve one of two people.
      await delivery.run().then(
        () => this.turns.served(letter.asker),
        (error: unknown) => this.failed(delivery, error),
      );
    } catch (error) {
      if (this.waker.stopped) return;
      this.options.onError(error);
      await sleep(FULL_DISK_REST_MS, null, { ref: false });
    } finally {
      this.sending.delete(letter.id);
      this.lanes.delete(letter.channel);
      this.wake();
    }
  }

  private async failed({ letter, calling }: Delivery, error: unknown): Promise<void> {
    const { desk, log, settleMs, onFatal } = this.options;
    const { outbox } = desk.cases;
    const failure = this.classify(error);
    const after = (ms: number): string => new Date(Date.now() + ms).toISOString();
    log.warn(
      { letter: letter.id, case: letter.caseId, kind: letter.content.kind, cause: failure.cause },
      'delivery failed',
    );

    if (failure.kind === 'unauthorised') {
      this.waker.stop();
      onFatal(tokenRefused('SLACK_BOT_TOKEN', failure.cause));
    } else if (failure.kind === 'rate_limited') {
      // The letter is due no later than the limit lifts, so that nothing slips in ahead of it.
      const retryAt = after(failure.waitMs);
      this.throttle.limited(calling, letter.channel, failure.waitMs);
      outbox.save(letter, { retryAt });
    } else if (failure.kind === 'unknown' && letter.attempts < MAX_ATTEMPTS) {
      const waitMs = Math.min(settleMs * 2 ** letter.attempts, LONGEST_WAIT_MS);
      outbox.save(letter, { attempts: letter.attempts + 1, retryAt: after(waitMs) });
    } else if (failure.kind === 'bad_blocks' && !letter.plain) {
      outbox.save(letter, { plain: true });
    } else {
      await undeliverable(desk, letter, failure.cause);
    }
  }

  private classify(error: unknown): Failure {
    if (error instanceof BadAddress) return { kind: 'refused', cause: error.message };
    const failure = failureOf(error);
    if (failure) return failure;
    if (isStorageError(error) || this.waker.stopped) throw error;
    // A reply that the SDK could not read, or a fault of ours. Either way the call may have taken effect.
    this.options.onError(error);
    return { kind: 'unknown', cause: 'unexpected error' };
  }
}
