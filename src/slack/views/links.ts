import type { Case } from '../../cases/case.js';

/** What a view may know besides the case. */
export interface SlackLinks {
  /** The policy's hosts, to which an answer may link. */
  ownHosts: readonly string[];
  /** A link to the question in its thread. */
  threadUrl(c: Case): string | null;
  /** A link to the case's review card, once it is posted. */
  cardUrl(c: Case): string | null;
}
