import { type Letter, PRIORITY } from '../../cases/outbox.js';

type Call = 'post' | 'update' | 'read';

/** How long a 429 is taken as a sign that the limit is near. */
const TIGHT_MS = 60_000;
/** Slack allows about 50 updates a minute in all. This leaves most of them to cards and answers. */
const PROGRESS_GAP_MS = 3000;

/** What Slack's 429s have taught. Posts are limited by channel; updates and reads across the workspace. */
export class Throttle {
  private readonly closedUntil = new Map<string, number>();
  private lastProgressUpdate = 0;

  limited(call: Call, channel: string, waitMs: number): void {
    this.closedUntil.set(gate(call, channel), Date.now() + waitMs);
  }

  isTight(channel: string): boolean {
    return this.recentlyClosed(gate('post', channel));
  }

  allows(letter: Letter): boolean {
    if ((this.closedUntil.get(gate(nextCall(letter), letter.channel)) ?? 0) > Date.now()) return false;
    return !this.isRationed(letter) || Date.now() - this.lastProgressUpdate >= PROGRESS_GAP_MS;
  }

  /** As `allows`, and counts the call. */
  admit(letter: Letter): boolean {
    if (!this.allows(letter)) return false;
    if (this.isRationed(letter)) this.lastProgressUpdate = Date.now();
    return true;
  }

  private isRationed(letter: Letter): boolean {
    return letter.priority === PRIORITY.progress && nextCall(letter) === 'update' && this.recentlyClosed('update');
  }

  private recentlyClosed(name: string): boolean {
    return Date.now() < (this.closedUntil.get(name) ?? 0) + TIGHT_MS;
  }
}

function gate(call: Call, channel: string): string {
  return call === 'post' ? `post ${channel}` : call;
}

function nextCall({ parts }: Letter): Call {
  const unposted = parts.find(({ ts }) => ts === null);
  if (unposted?.sending) return 'read';
  return unposted || parts.length === 0 ? 'post' : 'update';
}
