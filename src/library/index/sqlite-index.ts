import { setImmediate as breathe } from 'node:timers/promises';
import { span, WEIGHT_BITS, WEIGHT_MASK } from '../store/postings.js';
import type { Store } from '../store/store.js';
import { cosine, signsOf } from '../store/vectors.js';
import type { Version } from '../store/version.js';
import type { Term } from '../text/terms.js';
import { Best } from './best.js';
import type { Candidate, Index } from './index.js';

/** Signs only estimate closeness, so this many times the wanted number are measured exactly. */
const OVERSAMPLING = 4;

interface Loaded {
  id: number;
  postings: Uint32Array;
  signs?: Uint32Array;
}

/** Searches the postings and the vectors' signs that library.db holds, from a copy in memory. */
export class SqliteIndex implements Index {
  readonly name = 'SQLite';
  private readonly loaded = new Map<string, Loaded>();

  constructor(
    private readonly store: Store,
    private readonly model: string | null,
  ) {}

  async include(versions: readonly Version[]): Promise<void> {
    for (const version of versions) {
      if (this.loaded.get(version.sha256)?.id === version.id) continue;
      this.load(version);
      await breathe();
    }
  }

  async exclude(hashes: readonly string[]): Promise<void> {
    for (const sha256 of hashes) this.loaded.delete(sha256);
  }

  async check(): Promise<void> {}

  async byWords(weights: ReadonlyMap<Term, number>, versions: readonly Version[], limit: number): Promise<Candidate[]> {
    const best = new Best(limit);
    for (const version of versions) {
      const scores = scorePassages(version, this.load(version).postings, weights);
      for (let ordinal = 0; ordinal < scores.length; ordinal++) {
        const score = scores[ordinal] ?? 0;
        if (score > 0) best.offer(version, ordinal, score);
      }
    }
    return best.take();
  }

  async byMeaning(vector: Float32Array, versions: readonly Version[], limit: number): Promise<Candidate[]> {
    const { model, store } = this;
    if (model === null) return [];
    const wanted = signsOf(vector);
    const near = new Best(limit * OVERSAMPLING);
    for (const version of versions) {
      const loaded = this.load(version);
      loaded.signs ??= store.signs(version, model);
      if (loaded.signs?.length !== version.passages * wanted.length) continue;
      for (let ordinal = 0; ordinal < version.passages; ordinal++) {
        near.offer(version, ordinal, -differingBits(wanted, loaded.signs, ordinal * wanted.length));
      }
    }
    const best = new Best(limit);
    store.together(() => {
      for (const { version, ordinal } of near.take()) {
        const stored = store.vector(version, ordinal, model);
        if (stored) best.offer(version, ordinal, cosine(vector, stored));
      }
    });
    return best.take();
  }

  private load(version: Version): Loaded {
    const known = this.loaded.get(version.sha256);
    if (known?.id === version.id) return known;
    const loaded = { id: version.id, postings: this.store.postings(version) };
    this.loaded.set(version.sha256, loaded);
    return loaded;
  }
}

function scorePassages(version: Version, postings: Uint32Array, weights: ReadonlyMap<Term, number>): Float32Array {
  const scores = new Float32Array(version.passages);
  for (const [term, weight] of weights) {
    const [start, end] = span(version.vocabulary, term);
    for (let index = start; index < end; index++) {
      const posting = postings[index] ?? 0;
      const ordinal = posting >>> WEIGHT_BITS;
      scores[ordinal] = (scores[ordinal] ?? 0) + weight * (posting & WEIGHT_MASK);
    }
  }
  return scores;
}

function differingBits(wanted: Uint32Array, signs: Uint32Array, offset: number): number {
  let count = 0;
  for (let word = 0; word < wanted.length; word++) count += bitCount((wanted[word] ?? 0) ^ (signs[offset + word] ?? 0));
  return count;
}

/** Adds up the bits in pairs, then nibbles, then bytes. */
function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
