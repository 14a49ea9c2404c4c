import type { Reason } from '../../domain/findings.js';

/** One layer's reason to hold, and the tier that it asks for. */
export interface Flag extends Reason {
  tier: string;
}
