import type { Version } from '../store/version.js';
import type { Term } from '../text/terms.js';

export interface Candidate {
  version: Version;
  /** The passage's place in its version, from 0. */
  ordinal: number;
  score: number;
}

/**
 * Finds candidate passages, best first, among the versions that it is given and no others.
 * An index serves one embedding model, and is filled from library.db.
 */
export interface Index {
  readonly name: string;
  /** Takes in whatever it lacks of these versions. It is cheap when it lacks nothing. */
  include(versions: readonly Version[]): Promise<void>;
  /** Drops versions, by their hashes. */
  exclude(hashes: readonly string[]): Promise<void>;
  /** Throws if the index cannot be reached, and forgets what it assumed about its contents. */
  check(): Promise<void>;
  /** The score is the sum, over the terms, of the query's weight times the passage's. */
  byWords(weights: ReadonlyMap<Term, number>, versions: readonly Version[], limit: number): Promise<Candidate[]>;
  /** The score is the cosine. A version that is not yet fully embedded is passed over. */
  byMeaning(vector: Float32Array, versions: readonly Version[], limit: number): Promise<Candidate[]>;
}
