import type { Arguments } from '../rules/arguments.js';

/** What goes wrong with one call. The parts combine: a delay, then a refusal or an effect with a bad ending. */
export interface Fault {
  /** Waits before the call takes effect. */
  delayMs?: number;
  /** Answers with this HTTP status, such as 429 or 500. */
  status?: number;
  /** The seconds that a 429 asks for: 1 unless given. */
  retryAfter?: number;
  /** Answers `ok: false` with this error, such as `internal_error`. */
  error?: string;
  /** The call takes effect before its `status` or `error` is sent. */
  afterEffect?: boolean;
  /** The call takes effect, and the connection is cut before any answer. */
  drop?: boolean;
}

export type FaultHook = (args: Arguments, method: string) => Fault | undefined;

export class CallFaults {
  private readonly hooks = new Set<{ method: string; hook: FaultHook }>();

  /** Gives a function that takes the hook away again. */
  add(method: string, hook: FaultHook): () => void {
    const entry = { method, hook };
    this.hooks.add(entry);
    return () => void this.hooks.delete(entry);
  }

  clear(): void {
    this.hooks.clear();
  }

  faultFor(method: string, args: Arguments): Fault {
    for (const entry of this.hooks) {
      const fault = entry.method === method || entry.method === '*' ? entry.hook(args, method) : undefined;
      if (fault) return fault;
    }
    return {};
  }
}
