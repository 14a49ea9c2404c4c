import { deserialize, serialize } from 'node:v8';
import { sha256 } from '../../domain/hash.js';
import { VERSION } from '../../domain/version.js';
import type { Embedder } from '../../models/embedder.js';
import type { Cache } from './cache.js';
import type { RiskLabel, TrainingExample, TrainingSet } from './examples.js';
import { vectorOf } from './features.js';
import { type Sample, train, type Vector } from './svm.js';
import { WORD_CLASSES } from './word-classes.js';

export interface HeldExample {
  text: string;
  held: RiskLabel;
  own: boolean;
  vector: Vector;
}

export interface Trained {
  /** Scores high-stakes above zero and routine below. */
  weights: Float32Array;
  /** For each tier with examples but the lowest: scores a held message above zero if it belongs there or higher. */
  steps: { tier: string; weights: Float32Array }[];
  /** The high-stakes examples, for saying what a message is like. */
  examples: HeldExample[];
}

/** A firm has few examples beside the shipped ones, and each must still tell. */
const COST = { shipped: 0.4, own: 5 };

export async function trainOn(set: TrainingSet, embedder: Embedder | null, cache: Cache): Promise<Trained> {
  const { examples: all, tiers } = set;
  const texts = all.map(({ text }) => text);
  const embeddings = embedder && (await embeddingsOf(texts, embedder, cache));
  const withVector = <T extends TrainingExample>(example: T) => ({
    ...example,
    vector: vectorOf(example.text, embeddings?.get(sha256(example.text))),
  });
  const examples = all.flatMap(({ held, ...rest }) => (held ? [withVector({ ...rest, held })] : []));

  // One example's vector stands for how vectors are made, so that a change there retrains too.
  const key = sha256(JSON.stringify([VERSION, COST, WORD_CLASSES, embedder?.id, set, examples[0]?.vector]));
  const weightsAt = (level: number, samples: () => Sample[]): Float32Array => {
    const file = `weights-${level}${embedder ? '-with-embeddings' : ''}`;
    const cached = cache.read(file, key);
    if (cached) return new Float32Array(new Uint8Array(cached).buffer);
    const weights = train(samples());
    cache.write(file, key, new Uint8Array(weights.buffer));
    return weights;
  };

  const weights = weightsAt(0, () => {
    const routine = all.filter(({ held }) => held === null).map(withVector);
    return [...examples, ...routine].map((example) => sampleOf(example, example.held !== null));
  });
  const steps = tiers.slice(1).map((tier, below) => ({
    tier,
    weights: weightsAt(below + 1, () => examples.map((one) => sampleOf(one, tiers.indexOf(one.held.tier) > below))),
  }));
  return { weights, steps, examples };
}

function sampleOf({ vector, own }: { vector: Vector; own: boolean }, positive: boolean): Sample {
  return { vector, sign: positive ? 1 : -1, cost: own ? COST.own : COST.shipped };
}

/** By the hash of each text, so that a new example costs one embedding. */
async function embeddingsOf(texts: string[], embedder: Embedder, cache: Cache): Promise<Map<string, Float32Array>> {
  // Another version of V8 may not read what this one wrote.
  const key = `${embedder.id} ${process.versions.v8}`;
  const cached = cache.read('embeddings', key);
  const known: Map<string, Float32Array> = cached ? deserialize(cached) : new Map();
  // A batch is padded to its longest text, so texts of like length go together.
  const missing = texts.filter((text) => !known.has(sha256(text))).sort((a, b) => a.length - b.length);
  if (missing.length === 0) return known;
  for (const [index, embedding] of (await embedAll(missing, embedder)).entries()) {
    known.set(sha256(missing[index] ?? ''), embedding);
  }
  cache.write('embeddings', key, serialize(known));
  return known;
}

/** A missing, empty or broken vector would score as routine, so it is an error. */
export async function embedAll(texts: readonly string[], embedder: Embedder): Promise<Float32Array[]> {
  const embeddings = await embedder.embed(texts, 'query');
  const usable = (vector: Float32Array): boolean => vector.every(Number.isFinite) && vector.some(Boolean);
  if (embeddings.length !== texts.length || !embeddings.every(usable))
    throw new Error('the embedding model returned unusable vectors');
  return embeddings;
}
