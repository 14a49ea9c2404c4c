import type { Checkpoint } from '../../ledger/checkpoint.js';

/** What the verifier got from somewhere other than the record that it checks. */
export interface Trust {
  /** In hex. */
  publicKey?: string | undefined;
  checkpoints?: readonly Checkpoint[] | undefined;
}

export interface Verification {
  ok: boolean;
  events: number;
  /** Faults in the chain come first, the earliest at the top. */
  problems: string[];
}

export function verification(events: number, problems: string[]): Verification {
  return { ok: problems.length === 0, events, problems };
}
