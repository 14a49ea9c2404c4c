import type { Embedder } from '../../models/embedder.js';
import type { Cache } from './cache.js';
import { vectorOf } from './features.js';
import type { Flag } from './flag.js';
import { type Holding, type Lesson, wordingOf } from './lessons.js';
import { quoted, stretchesOf } from './sentences.js';
import { addTo, dot, type Vector } from './svm.js';
import { embedAll, type HeldExample, type Trained, trainOn } from './training.js';

export interface Judgement {
  /** How far past its threshold the message, or its riskiest stretch, scored. It is held from zero up. */
  margin: number;
  flags: Flag[];
}

export type Classifier = (message: string) => Promise<Judgement>;

/**
 * Routine examples score about -1 and high-stakes ones about 1. A miss costs more than a needless hold, so a whole
 * message is held from below the midpoint. A long one has many stretches, so each needs more.
 */
const HOLD_FROM = { message: -0.15, stretch: 0.25 };
const NEIGHBOURS = 7;

export async function trainClassifier(
  lessons: readonly Lesson[],
  embedder: Embedder | null,
  cache: Cache,
): Promise<Classifier> {
  const trained = await trainOn(lessons, embedder, cache);
  const ownLessons = new Map(lessons.filter(({ own }) => own).map((lesson) => [wordingOf(lesson.text), lesson]));
  return async (message) => {
    const own = ownLessons.get(wordingOf(message));
    if (own) return own.held ? { margin: 1, flags: [flag('It', own.held, own.text)] } : { margin: -1, flags: [] };
    const texts = [message, ...stretchesOf(message)];
    return judge(texts, embedder ? await embedAll(texts, embedder) : [], trained);
  };
}

/** The first text is the whole message. */
function judge(texts: readonly string[], embeddings: readonly Float32Array[], trained: Trained): Judgement {
  const scored = texts.map((text, index) => {
    const vector = vectorOf(text, embeddings[index]);
    const whole = index === 0;
    const margin = dot(trained.weights, vector) - (whole ? HOLD_FROM.message : HOLD_FROM.stretch);
    return { vector, margin, subject: whole ? 'It' : `The part ${quoted(text)}` };
  });
  const [riskiest, ...others] = scored.sort((a, b) => b.margin - a.margin);
  if (!riskiest || riskiest.margin < 0) return { margin: riskiest?.margin ?? -1, flags: [] };

  // A second matter in the same message may belong to a higher tier.
  const flags = new Map<string, Flag>();
  for (const { vector, subject } of [riskiest, ...others.filter(({ margin }) => margin >= 0)]) {
    const { held, text } = likeliest(vector, trained.examples);
    if (!flags.has(held.tier)) flags.set(held.tier, flag(subject, held, text));
  }
  return { margin: riskiest.margin, flags: [...flags.values()] };
}

/** The nearest example of the kind that the nearest few favour. One of the firm's own needs only to be nearest. */
function likeliest(vector: Vector, examples: readonly HeldExample[]): HeldExample {
  const dense = new Float32Array(vector.size);
  addTo(dense, vector, 1);
  const nearest = examples
    .map((example) => ({ example, likeness: dot(dense, example.vector) }))
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, NEIGHBOURS)
    .map(({ example }) => example);
  const votes = ({ held }: HeldExample): number =>
    nearest.reduce((sum, other, rank) => (other.held === held ? sum + 1 / (rank + 2) : sum), 0);
  return nearest.reduce((best, next) => (!best.own && votes(next) > votes(best) ? next : best));
}

function flag(subject: string, { tier, description }: Holding, example: string): Flag {
  return {
    tier,
    layer: 'classifier',
    text: `${subject} reads like ${description}. Nearest example: ${quoted(example)}`,
  };
}
