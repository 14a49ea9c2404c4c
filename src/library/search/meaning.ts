import { messageOf } from '../../domain/errors.js';
import type { Embedder } from '../../models/embedder.js';
import { cosine, quantise } from '../store/vectors.js';

/** A question's vector, and how close a passage's is to it: about 0 for unrelated text, and 1 for the same. */
export interface Meaning {
  model: string;
  vector: Float32Array;
  closeness(stored: Int8Array): number;
}

/** One model scores unrelated texts near 0 and another near 0.7. These find where, so that one scale serves all. */
const UNRELATED = [
  'How long should lentils be soaked?',
  'The comet returns every seventy years.',
  'Interest is credited at the end of each quarter.',
  'A violin has four strings.',
];
/** After a failure, questions go without the model for this long, rather than each wait for it. */
const REST_MS = 30_000;

/** Embeds questions. If the model fails, search goes on by keyword. */
export class Meanings {
  private floor: Promise<number> | undefined;
  private failedAt: number | null = null;

  constructor(
    private readonly embedder: Embedder,
    private readonly warn: (message: string) => void,
  ) {}

  async of(question: string): Promise<Meaning | null> {
    if (this.failedAt !== null && performance.now() - this.failedAt < REST_MS) return null;
    try {
      this.floor ??= this.measureFloor();
      const [floor, [vector]] = await Promise.all([this.floor, this.embedder.embed([question], 'query')]);
      this.failedAt = null;
      if (!vector) return null;
      return { model: this.embedder.id, vector, closeness: (stored) => (cosine(vector, stored) - floor) / (1 - floor) };
    } catch (error) {
      if (this.failedAt === null)
        this.warn(`Searching by keyword only until embeddings work again. ${messageOf(error)}`);
      this.floor = undefined;
      this.failedAt = performance.now();
      return null;
    }
  }

  private async measureFloor(): Promise<number> {
    const vectors = await this.embedder.embed(UNRELATED, 'query');
    const cosines = vectors.flatMap((one, index) =>
      vectors.slice(0, index).map((other) => cosine(one, quantise(other))),
    );
    const mean = cosines.reduce((sum, value) => sum + value, 0) / cosines.length;
    return Math.min(0.9, Math.max(0, mean));
  }
}
