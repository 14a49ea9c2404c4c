import type { Embedder } from '../../models/embedder.js';
import type { Entry } from '../catalogue/entry.js';
import type { Index } from '../index/index.js';
import { frequency } from '../store/postings.js';
import type { Store } from '../store/store.js';
import type { Version } from '../store/version.js';
import { termsOf } from '../text/terms.js';

/** A document that can be searched. */
export interface Holding {
  entry: Entry;
  version: Version;
}

export interface Found {
  holding: Holding;
  page: number;
  ordinal: number;
  score: number;
}

export interface SearchParts {
  store: Store;
  index: Index;
  embedder: Embedder | null;
  warn: (message: string) => void;
}

export class Search {
  constructor(private readonly parts: SearchParts) {}

  async find(question: string, holdings: readonly Holding[], k: number): Promise<Found[]> {
    const { index, store } = this.parts;
    const versions = holdings.map((holding) => holding.version);
    await index.include(versions);
    const total = versions.reduce((sum, version) => sum + version.passages, 0);
    const weights = new Map(
      termsOf(question).map((term) => {
        const count = versions.reduce((sum, version) => sum + frequency(version.vocabulary, term), 0);
        return [term, Math.log(1 + (total - count + 0.5) / (count + 0.5))];
      }),
    );
    const found: Found[] = [];
    for (const { version, ordinal, score } of await index.byWords(weights, versions, k * 10)) {
      const holding = holdings.find((one) => one.version === version);
      const page = store.pageOf(version, ordinal);
      if (holding && !found.some((one) => one.holding === holding && one.page === page)) {
        found.push({ holding, page, ordinal, score });
      }
    }
    return found.slice(0, k);
  }
}
