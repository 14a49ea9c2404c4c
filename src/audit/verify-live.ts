import { offThread } from './off-thread.js';
import type { Trust, Verification } from './verify/verification.js';

/**
 * Verifies one snapshot of the home folder's ledger, off the main thread. A fault in the record is a problem in the
 * result; it rejects only if the ledger cannot be read at all, or on `signal`.
 */
export function verifyLive(home: string, options: Trust & { signal?: AbortSignal } = {}): Promise<Verification> {
  const { signal, ...trust } = options;
  return offThread('verifyHome', { home, trust }, signal);
}
