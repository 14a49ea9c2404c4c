import type { QdrantClient, Schemas } from '@qdrant/js-client-rest';
import { sha256 } from '../../domain/hash.js';
import type { Version } from '../store/version.js';
import type { Candidate } from './index.js';

type Vector = number[] | Schemas['SparseVector'];

/** What sets one collection apart: its kind of vector, and how to get them for a run of passages. */
export interface Layout {
  name: string;
  config(version: Version): Pick<Schemas['CreateCollection'], 'vectors' | 'sparse_vectors'>;
  vectors(version: Version, first: number, last: number): Vector[];
}

export const VECTOR = 'passage';
/** Small enough that building a request never holds up the bot. */
const POINTS_A_REQUEST = 128;
const EDITIONS_A_REQUEST = 10_000;

/** A Qdrant collection with a point for each passage. No text is sent: a point names a version and an ordinal. */
export class QdrantCollection {
  /** Points by edition, as the server counted them; null if the collection is not there. */
  private counts: Promise<Map<unknown, number> | null> | undefined;
  private created: Promise<void> | undefined;
  private readonly uploads = new Map<string, Promise<void>>();

  constructor(
    private readonly client: QdrantClient,
    private readonly layout: Layout,
  ) {}

  /** The server is asked again what it holds. */
  forget(): void {
    this.counts = undefined;
    this.created = undefined;
    this.uploads.clear();
  }

  async include(versions: readonly Version[]): Promise<void> {
    for (const version of versions) {
      const edition = editionOf(version);
      if (!this.uploads.has(edition)) this.uploads.set(edition, this.upload(version));
      await this.uploads.get(edition);
    }
  }

  async exclude(hashes: readonly string[]): Promise<void> {
    const unwanted = new Set(hashes);
    const held = [...((await this.count())?.keys() ?? []), ...this.uploads.keys()].map(String);
    const editions = held.filter((edition) => unwanted.has(edition.split(' ')[0] ?? ''));
    if (editions.length === 0) return;
    await this.client.delete(this.layout.name, { wait: true, filter: among(editions) });
    this.forget();
  }

  async query(query: Vector, versions: readonly Version[], limit: number): Promise<Candidate[]> {
    const editions = new Map(versions.filter(({ passages }) => passages > 0).map((one) => [editionOf(one), one]));
    if (editions.size === 0) return [];
    const filter = among([...editions.keys()]);
    const request = { query, using: VECTOR, filter, limit, with_payload: true };
    const { points } = await this.client.query(this.layout.name, request);
    return points.flatMap(({ payload, score }) => {
      const version = editions.get(String(payload?.edition));
      return version ? [{ version, ordinal: Number(payload?.ordinal), score }] : [];
    });
  }

  private async upload(version: Version): Promise<void> {
    const edition = editionOf(version);
    this.counts ??= this.count();
    if (((await this.counts)?.get(edition) ?? 0) === version.passages) return;
    this.created ??= this.create(version);
    await this.created;
    for (let first = 0; first < version.passages; first += POINTS_A_REQUEST) {
      const points = this.layout.vectors(version, first, first + POINTS_A_REQUEST - 1).map((vector, offset) => ({
        id: uuidOf(`${edition} ${first + offset}`),
        vector: { [VECTOR]: vector },
        payload: { edition, ordinal: first + offset },
      }));
      const { status } = await this.client.upsert(this.layout.name, { wait: true, points });
      if (status !== 'completed') throw new Error(`a write ended as "${status}"`);
    }
  }

  private async count(): Promise<Map<unknown, number> | null> {
    if (!(await this.exists())) return null;
    // Counting needs the index, which a kill may have kept from being made.
    await this.indexEditions();
    const counts = new Map<unknown, number>();
    for (let limit = EDITIONS_A_REQUEST; ; ) {
      const filter = counts.size > 0 ? { must_not: among([...counts.keys()].map(String)).must } : undefined;
      try {
        const { hits } = await this.client.facet(this.layout.name, { key: 'edition', limit, filter, exact: true });
        for (const { value, count } of hits) counts.set(value, count);
        if (hits.length < limit) return counts;
      } catch (error) {
        // In strict mode, the server refuses a limit above its max_query_limit.
        if (limit === 1 || (error as { status?: number }).status !== 400) throw error;
        limit /= 10;
      }
    }
  }

  private async create(version: Version): Promise<void> {
    if (await this.exists()) return;
    await this.client.createCollection(this.layout.name, this.layout.config(version)).catch(async (error: unknown) => {
      // Another process may have made it first.
      if (!(await this.exists())) throw error;
    });
    await this.indexEditions();
  }

  private async indexEditions(): Promise<void> {
    const { payload_schema: indexed } = await this.client.getCollection(this.layout.name);
    if (indexed.edition) return;
    await this.client.createPayloadIndex(this.layout.name, {
      wait: true,
      field_name: 'edition',
      field_schema: 'keyword',
    });
  }

  private async exists(): Promise<boolean> {
    return (await this.client.collectionExists(this.layout.name)).exists;
  }
}

/** A version as it was split. Points made from another splitting of the same file never match. */
function editionOf({ sha256, fingerprint }: Version): string {
  return `${sha256} ${fingerprint.slice(0, 12)}`;
}

function among(editions: string[]): Schemas['Filter'] {
  return { must: [{ key: 'edition', match: { any: editions } }] };
}

function uuidOf(key: string): string {
  return sha256(key).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}
