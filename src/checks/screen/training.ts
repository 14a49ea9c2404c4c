import { deserialize, serialize } from 'node:v8';
import { sha256 } from '../../domain/hash.js';
import { VERSION } from '../../domain/version.js';
import type { Embedder } from '../../models/embedder.js';
import type { Cache } from './cache.js';
import type { RiskLabel, TrainingSet } from './examples.js';
import { vectorOf } from './features.js';
import { train, type Vector } from './svm.js';
import { WORD_CLASSES } from './word-classes.js';

export interface Trained {
  /** Scores high-stakes above zero and routine below. */
  stakes: Float32Array;
  /** For each kind of high-stakes message, weights that score it above the other kinds. The lowest tier comes first. */
  kinds: { label: RiskLabel; weights: Float32Array }[];
}

/** A firm has few examples beside the shipped ones, and each must still carry its near wordings with it. */
const PULL = { shipped: { cost: 0.4, margin: 1 }, own: { cost: 5, margin: 1.5 } };

export async function trainOn(set: TrainingSet, embedder: Embedder | null, cache: Cache): Promise<Trained> {
  const { examples, labels } = set;
  const embeddings =
    embedder &&
    (await embeddingsOf(
      examples.map(({ text }) => text),
      embedder,
      cache,
    ));
  const toVector = (text: string): Vector => vectorOf(text, embeddings?.get(sha256(text)));

  // One example's vector stands for how vectors are made, so that a change there retrains too.
  const key = sha256(
    JSON.stringify([
      VERSION,
      process.versions.v8,
      PULL,
      WORD_CLASSES,
      embedder?.id,
      set,
      toVector(examples[0]?.text ?? ''),
    ]),
  );
  const file = embedder ? 'classifier-with-embeddings' : 'classifier';
  const cached = cache.read(file, key);
  if (cached) return deserialize(cached);

  const all = examples.map(({ text, held, own }) => ({
    held,
    vector: toVector(text),
    ...(own ? PULL.own : PULL.shipped),
  }));
  const highStakes = all.filter(({ held }) => held !== null);
  const trained: Trained = {
    stakes: train(all.map((example) => ({ ...example, sign: example.held ? 1 : -1 }))),
    kinds: labels.map((label) => ({
      label,
      weights: train(highStakes.map((example) => ({ ...example, sign: example.held === label ? 1 : -1 }))),
    })),
  };
  cache.write(file, key, serialize(trained));
  return trained;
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
