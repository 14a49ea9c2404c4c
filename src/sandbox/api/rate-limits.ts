const POSTS_PER_MINUTE = 60;
const POST_BURST = 5;
// Slack tolerates a short burst even on its slowest tier.
const SMALLEST_BURST = 5;

/** Slack's limits as token buckets: one a method, and one a channel for posts. */
export class RateLimits {
  private readonly buckets = new Map<string, { tokens: number; at: number }>();

  constructor(public enabled: boolean) {}

  /** Counts a call. Gives 0 if it may go ahead, or else the seconds to wait. */
  secondsToWait(method: string, perMinute: number, channel: unknown): number {
    if (!this.enabled) return 0;
    const forChannel = method === 'chat.postMessage' ? this.take(`post/${channel}`, POSTS_PER_MINUTE, POST_BURST) : 0;
    return forChannel || this.take(method, perMinute, Math.max(perMinute, SMALLEST_BURST));
  }

  private take(key: string, perMinute: number, burst: number): number {
    const now = performance.now();
    const bucket = this.buckets.get(key) ?? { tokens: burst, at: now };
    const tokens = Math.min(burst, bucket.tokens + ((now - bucket.at) * perMinute) / 60_000);
    if (tokens < 1) return Math.ceil(((1 - tokens) * 60) / perMinute);
    this.buckets.set(key, { tokens: tokens - 1, at: now });
    return 0;
  }
}
