import { QdrantClient } from '@qdrant/js-client-rest';
import { z } from 'zod';
import { messageOf, PlainError } from '../../domain/errors.js';
import { sha256 } from '../../domain/hash.js';
import { weigh } from '../store/postings.js';
import type { Store } from '../store/store.js';
import type { Version } from '../store/version.js';
import type { Term } from '../text/terms.js';
import type { Candidate, Index } from './index.js';
import { type Layout, QdrantCollection, VECTOR } from './qdrant-collection.js';

export interface QdrantSettings {
  url: string;
  apiKey: string | undefined;
  /** Begins the name of each collection. */
  prefix: string;
}

const TIMEOUT_MS = 30_000;

/** One collection of sparse vectors, and one of dense vectors for each embedding model, so that none can mix. */
export class QdrantIndex implements Index {
  readonly name: string;
  private readonly client: QdrantClient;
  private readonly words: QdrantCollection;
  private readonly meaning: QdrantCollection | null;

  constructor(
    { url, apiKey, prefix }: QdrantSettings,
    private readonly store: Store,
    private readonly model: string | null,
  ) {
    const { origin, pathname, protocol } = new URL(url);
    this.name = `Qdrant at ${origin}`;
    this.client = new QdrantClient({
      url: origin,
      // The client drops a path, and gives port 6333 even to https.
      prefix: pathname.replace(/\/+$/, ''),
      port: protocol === 'https:' ? 443 : /:80(\/|$)/.test(url) ? 80 : 6333,
      headers: { 'api-key': apiKey },
      timeout: TIMEOUT_MS,
      checkCompatibility: false,
    });
    useProcessConnections(this.client);
    this.words = new QdrantCollection(this.client, sparseLayout(prefix, store));
    this.meaning = model === null ? null : new QdrantCollection(this.client, denseLayout(prefix, store, model));
  }

  include(versions: readonly Version[]): Promise<void> {
    return this.explained(async () => {
      await this.words.include(versions);
      await this.meaning?.include(this.embedded(versions));
    });
  }

  exclude(hashes: readonly string[]): Promise<void> {
    return this.explained(async () => {
      if (hashes.length === 0) return;
      await this.words.exclude(hashes);
      await this.meaning?.exclude(hashes);
    });
  }

  async check(): Promise<void> {
    await this.explained(() => this.client.getCollections());
    this.forget();
  }

  byWords(weights: ReadonlyMap<Term, number>, versions: readonly Version[], limit: number): Promise<Candidate[]> {
    return this.explained(() => this.words.query(sparse(weights), versions, limit));
  }

  byMeaning(vector: Float32Array, versions: readonly Version[], limit: number): Promise<Candidate[]> {
    return this.explained(async () => {
      const embedded = this.embedded(versions);
      await this.meaning?.include(embedded);
      return (await this.meaning?.query([...vector], embedded, limit)) ?? [];
    });
  }

  private embedded(versions: readonly Version[]): Version[] {
    const ids = this.store.embedded(this.model ?? '');
    return versions.filter(({ id }) => ids.has(id));
  }

  private forget(): void {
    this.words.forget();
    this.meaning?.forget();
  }

  private async explained<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      this.forget();
      throw new PlainError(`${this.name} ${whatWentWrong(error)}. Check QDRANT_URL and QDRANT_API_KEY.`, {
        cause: error,
      });
    }
  }
}

/** The client gives each request an HTTP agent of its own, which goes round any proxy and does not work on Node 26. */
function useProcessConnections(client: QdrantClient): void {
  const routes = client.api() as unknown as Record<string, (payload: unknown, init?: object) => unknown>;
  for (const [name, call] of Object.entries(routes))
    routes[name] = (payload) => call(payload, { dispatcher: undefined });
}

function sparseLayout(prefix: string, store: Store): Layout {
  return {
    name: `${prefix}-words`,
    // No IDF modifier: the query carries each term's rarity among the documents that the asker may see.
    config: () => ({ sparse_vectors: { [VECTOR]: {} } }),
    vectors: (version, first, last) => store.terms(version, first, last, null).map(({ terms }) => sparse(weigh(terms))),
  };
}

function denseLayout(prefix: string, store: Store, model: string): Layout {
  return {
    name: `${prefix}-meaning-${sha256(model).slice(0, 12)}`,
    config: (version) => ({
      vectors: { [VECTOR]: { size: store.vector(version, 0, model)?.length ?? 0, distance: 'Cosine' } },
    }),
    vectors: (version, first, last) =>
      store.terms(version, first, last, model).map(({ vector }) => [...(vector ?? [])]),
  };
}

function sparse(weights: ReadonlyMap<Term, number>): { indices: number[]; values: number[] } {
  return { indices: [...weights.keys()], values: [...weights.values()] };
}

const refusal = z.object({
  status: z.number(),
  data: z
    .object({ status: z.object({ error: z.string() }) })
    .optional()
    .catch(undefined),
});

function whatWentWrong(error: unknown): string {
  const { data: refused } = refusal.safeParse(error);
  if (refused) return `answered ${refused.status}${refused.data ? `: ${refused.data.status.error}` : ''}`;
  return `cannot be used: ${messageOf(error instanceof Error && error.cause ? error.cause : error)}`;
}
