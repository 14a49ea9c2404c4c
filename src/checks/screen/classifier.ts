import type { Embedder } from '../../models/embedder.js';
import type { Cache } from './cache.js';
import { vectorOf } from './features.js';
import type { Flag } from './flag.js';
import { type Course, type Holding, wordingOf } from './lessons.js';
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
const HOLD_FROM = { message: -0.2, stretch: 0.2 };
/** Between two tiers, doubt goes to the higher. */
const RAISE_FROM = -0.1;
const NEIGHBOURS = 7;
const OTHERS_EXPLAINED = 12;

export async function trainClassifier(course: Course, embedder: Embedder | null, cache: Cache): Promise<Classifier> {
  const trained = await trainOn(course, embedder, cache);
  const ownLessons = new Map(course.lessons.filter(({ own }) => own).map((lesson) => [wordingOf(lesson.text), lesson]));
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
  for (const { vector, subject } of [
    riskiest,
    ...others.slice(0, OTHERS_EXPLAINED).filter(({ margin }) => margin >= 0),
  ]) {
    const { held, text } = likeliest(vector, trained);
    if (!flags.has(held.tier)) flags.set(held.tier, flag(subject, held, text));
  }
  return { margin: riskiest.margin, flags: [...flags.values()] };
}

/** The example that best explains a hold, and so its tier. */
function likeliest(vector: Vector, { steps, examples }: Trained): HeldExample {
  const dense = new Float32Array(vector.size);
  addTo(dense, vector, 1);
  const byLikeness = examples
    .map((example) => ({ example, likeness: dot(dense, example.vector) }))
    .sort((a, b) => b.likeness - a.likeness)
    .map(({ example }) => example);
  const levelOf = ({ held }: HeldExample): number => steps.findIndex(({ tier }) => tier === held.tier);
  const level = steps.findLastIndex(({ weights }) => dot(weights, vector) >= RAISE_FROM);
  // A tier may have one example of the firm's own and no more, so that needs only to be the nearest.
  const [first] = byLikeness;
  if (first?.own && levelOf(first) >= level) return first;

  const nearest = byLikeness.filter((example) => levelOf(example) === level).slice(0, NEIGHBOURS);
  const votes = ({ held }: HeldExample): number =>
    nearest.reduce((sum, other, rank) => (other.held === held ? sum + 1 / (rank + 2) : sum), 0);
  return nearest.reduce((best, next) => (votes(next) > votes(best) ? next : best));
}

function flag(subject: string, { tier, description }: Holding, example: string): Flag {
  return {
    tier,
    layer: 'classifier',
    text: `${subject} reads like ${description}. Nearest example: ${quoted(example)}`,
  };
}
