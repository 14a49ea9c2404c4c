import type { Message, MessageRef } from './content.js';

const WITH_FILES = 'files';

/** Messages in order of time, indexed so that no call scans a channel. */
export class Messages {
  private readonly byKey = new Map<string, Message>();
  private readonly lists = new Map<string, Message[]>();
  private lastMicros = 0;

  /** A timestamp later than every other, which is also a message's id. */
  nextTs(): string {
    this.lastMicros = Math.max(Date.now() * 1000, this.lastMicros + 1);
    const digits = String(this.lastMicros);
    return `${digits.slice(0, -6)}.${digits.slice(-6)}`;
  }

  get({ channel, ts }: MessageRef): Message | undefined {
    return this.byKey.get(`${channel}/${ts}`);
  }

  /** Adds a message, or replaces its earlier version. */
  put(message: Message): void {
    this.lastMicros = Math.max(this.lastMicros, Number(message.ts.replace('.', '')));
    this.delete(message);
    this.byKey.set(`${message.channel}/${message.ts}`, message);
    for (const key of listKeysOf(message)) {
      const list = this.lists.get(key) ?? [];
      this.lists.set(key, list);
      list.splice(countBefore(list, message.ts), 0, message);
    }
  }

  delete(ref: MessageRef): void {
    const message = this.get(ref);
    if (!message) return;
    this.byKey.delete(`${ref.channel}/${ref.ts}`);
    for (const key of listKeysOf(message)) {
      const list = this.lists.get(key) ?? [];
      list.splice(countBefore(list, message.ts), 1);
    }
  }

  /** A channel's own messages, or a thread's replies. */
  list(channel: string, threadTs?: string): readonly Message[] {
    return this.lists.get(listKey(channel, threadTs)) ?? [];
  }

  /** The latest of the same, with one person's ephemeral messages among them. */
  listFor(person: string, channel: string, threadTs?: string, latest = Number.POSITIVE_INFINITY): Message[] {
    const own = this.lists.get(listKey(channel, threadTs, person)) ?? [];
    const both = [...this.list(channel, threadTs).slice(-latest), ...own.slice(-latest)];
    return both.sort((a, b) => Number(a.ts) - Number(b.ts)).slice(-latest);
  }

  all(): Message[] {
    return [...this.byKey.values()];
  }

  ephemerals(person: string): Message[] {
    return [...(this.lists.get(person) ?? [])];
  }

  withFiles(): readonly Message[] {
    return this.lists.get(WITH_FILES) ?? [];
  }
}

function listKey(channel: string, threadTs = '', visibleTo = ''): string {
  return `${channel}/${threadTs}/${visibleTo}`;
}

function listKeysOf({ channel, threadTs, visibleTo, files }: Message): string[] {
  const key = listKey(channel, threadTs, visibleTo);
  if (visibleTo) return [key, visibleTo];
  return files ? [key, WITH_FILES] : [key];
}

/** How many messages of an ordered list are earlier than this time. */
export function countBefore(list: readonly Message[], ts: string): number {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (Number(list[middle]?.ts) < Number(ts)) low = middle + 1;
    else high = middle;
  }
  return low;
}
