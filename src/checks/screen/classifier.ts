import type { Concern } from '../../domain/findings.js';
import type { Embedder } from '../../models/embedder.js';
import type { Cache } from './cache.js';
import { type RiskLabel, type TrainingSet, wordingOf } from './examples.js';
import { vectorOf } from './features.js';
import { quoted, stretchesOf } from './sentences.js';
import { addTo, dot, type Vector } from './svm.js';
import { embedAll, type HeldExample, type Trained, trainOn } from './training.js';

export interface Judgement {
  /** The score of the message, or of its riskiest stretch. Routine examples score about -1 and high-stakes ones 1. */
  score: number;
  concerns: Concern[];
}

export type Classifier = (message: string) => Promise<Judgement>;

/** Chosen by cross-validation on the shipped examples. A miss costs more than a needless hold, so doubt begins early. */
const DOUBT_FROM = -0.2;
const SURE_FROM = 0.2;
/** A long message has many stretches, and so many chances of a false alarm. */
const STRETCH_HANDICAP = 0.4;
/** Between two tiers, doubt goes to the higher. */
const RAISE_FROM = -0.1;
const NEIGHBOURS = 7;
const STRETCHES_EXPLAINED = 12;

export async function trainClassifier(set: TrainingSet, embedder: Embedder | null, cache: Cache): Promise<Classifier> {
  const trained = await trainOn(set, embedder, cache);
  const ownExamples = new Map(set.examples.filter(({ own }) => own).map(({ text, held }) => [wordingOf(text), held]));
  return async (message) => {
    const label = ownExamples.get(wordingOf(message));
    if (label === null) return { score: -1, concerns: [] };
    if (label) return { score: 1, concerns: [concernAbout('It', label, 1, [])] };
    const texts = [message, ...stretchesOf(message)];
    return judge(texts, embedder ? await embedAll(texts, embedder) : [], trained);
  };
}

/** The first text is the whole message. */
function judge(texts: readonly string[], embeddings: readonly Float32Array[], trained: Trained): Judgement {
  const scored = texts
    .map((text, index) => {
      const vector = vectorOf(text, embeddings[index]);
      if (vector.size !== trained.weights.length) throw new Error('the embedding model has changed since the start');
      const whole = index === 0;
      return { text, vector, whole, score: dot(trained.weights, vector) - (whole ? 0 : STRETCH_HANDICAP) };
    })
    .sort((a, b) => b.score - a.score);
  const held = scored.filter(({ score }) => score >= DOUBT_FROM).slice(0, STRETCHES_EXPLAINED);

  // A second matter in the same message may belong to a higher tier.
  const byTier = new Map<string, Concern>();
  for (const { text, vector, whole, score } of held) {
    const label = likeliest(vector, trained).held;
    if (byTier.has(label.tier)) continue;
    const subject = whole ? 'It' : `The part ${quoted(text)}`;
    byTier.set(label.tier, concernAbout(subject, label, score, weightiestWords(text, trained.weights)));
  }
  return { score: scored[0]?.score ?? -1, concerns: [...byTier.values()] };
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

const WORDS_SHOWN = 4;
const WORDS_WEIGHED = 300;
/** A word is weighed among this many neighbours on each side, so that the work grows in step with the text. */
const WORDS_AROUND = 12;

/** The words whose removal lowers the score most, in the text's order, with neighbours joined. */
function weightiestWords(text: string, weights: Float32Array): string[] {
  const words = text.split(/\s+/).slice(0, WORDS_WEIGHED);
  const score = (kept: string[]): number => dot(weights, vectorOf(kept.join(' '), undefined));
  const weighed = words.map((word, index) => {
    const before = words.slice(Math.max(0, index - WORDS_AROUND), index);
    const after = words.slice(index + 1, index + 1 + WORDS_AROUND);
    const bare = word.replace(/^\p{P}+|\p{P}+$/gu, '');
    return { bare, index, weight: score([...before, word, ...after]) - score([...before, ...after]) };
  });
  const weightiest = weighed
    .filter(({ bare, weight }) => weight > 0 && /\p{L}/u.test(bare) && !/^(?:an?|the)$/i.test(bare))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, WORDS_SHOWN)
    .sort((a, b) => a.index - b.index);
  const phrases: string[] = [];
  for (const [rank, { bare, index }] of weightiest.entries()) {
    phrases.push(weightiest[rank - 1]?.index === index - 1 ? `${phrases.pop()} ${bare}` : bare);
  }
  return [...new Set(phrases)];
}

function concernAbout(subject: string, { tier, description }: RiskLabel, score: number, words: string[]): Concern {
  const clearable = score < SURE_FROM;
  const weighed =
    words.length > 0 ? ` Words that weighed most: ${words.map((each) => quoted(each, 60)).join(', ')}.` : '';
  const text = `${subject} ${clearable ? 'may be' : 'reads like'} ${description}.${weighed}`;
  return { source: 'classifier', tier, clearable, text, score: Number(score.toFixed(2)) };
}
