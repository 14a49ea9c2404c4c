import { type OutboxMessage, PRIORITY } from '../../outbox/message.js';

type Call = 'post' | 'update' | 'read';

/** How long a 429 is taken as a sign that the limit is near. */
const TIGHT_MS = 60_000;
/** Slack allows about 50 updates a minute in all. This leaves most of them to cards and answers. */
const PROGRESS_GAP_MS = 3000;

/** What Slack's 429s have taught. Posts are limited by channel; updates and reads across the workspace. */
export class Throttle {
  private readonly closedUntil = new Map<string, number>();
  private lastProgressUpdate = Number.NEGATIVE_INFINITY;

  limited(call: Call, channel: string, waitMs: number): void {
    this.closedUntil.set(gate(call, channel), performance.now() + waitMs);
  }

  isTight(channel: string): boolean {
    return this.recentlyClosed(gate('post', channel));
  }

  allows(outgoing: OutboxMessage): boolean {
    if ((this.closedUntil.get(gate(nextCall(outgoing), outgoing.channel)) ?? 0) > performance.now()) return false;
    return !this.isRationed(outgoing) || performance.now() - this.lastProgressUpdate >= PROGRESS_GAP_MS;
  }

  /** As `allows`, and counts the call. */
  admit(outgoing: OutboxMessage): boolean {
    if (!this.allows(outgoing)) return false;
    if (this.isRationed(outgoing)) this.lastProgressUpdate = performance.now();
    return true;
  }

  private isRationed(outgoing: OutboxMessage): boolean {
    return outgoing.priority === PRIORITY.progress && nextCall(outgoing) === 'update' && this.recentlyClosed('update');
  }

  private recentlyClosed(name: string): boolean {
    return performance.now() < (this.closedUntil.get(name) ?? Number.NEGATIVE_INFINITY) + TIGHT_MS;
  }
}

function gate(call: Call, channel: string): string {
  return call === 'post' ? `post ${channel}` : call;
}

function nextCall({ parts }: OutboxMessage): Call {
  const unposted = parts.find(({ ts }) => ts === null);
  if (unposted?.sending) return 'read';
  return unposted || parts.length === 0 ? 'post' : 'update';
}
