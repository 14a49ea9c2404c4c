import type { Stretch } from '../ledger/header.js';
import { offThread } from './off-thread.js';
import { joinHalves } from './verify/ledger.js';
import type { Trust, Verification } from './verify/verification.js';

/**
 * Verifies one snapshot of the home folder's ledger, off the main thread. A fault in the record is a problem in the
 * result; it rejects only if the ledger cannot be read at all, or on `signal`.
 */
export function verifyLive(
  home: string,
  options: Trust & { signal?: AbortSignal; stretch?: Stretch } = {},
): Promise<Verification> {
  const { signal, stretch, ...trust } = options;
  return offThread('verifyHome', { home, trust, stretch }, signal);
}

/** The same on two threads, for someone who is waiting. The bot keeps to one, which leaves it a core. */
export async function verifyLiveQuickly(home: string, trust: Trust): Promise<Verification> {
  return joinHalves(
    ...(await Promise.all([offThread('verifyChain', { home, trust }), offThread('verifyCases', { home })])),
  );
}
