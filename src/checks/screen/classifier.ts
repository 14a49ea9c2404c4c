import type { Concern } from '../../domain/findings.js';
import type { Embedder } from '../../models/embedder.js';
import type { Cache } from './cache.js';
import { type RiskLabel, type TrainingSet, wordingOf } from './examples.js';
import { vectorOf } from './features.js';
import { quoted, stretchesOf } from './sentences.js';
import { dot, type Vector } from './svm.js';
import { embedAll, type Trained, trainOn } from './training.js';

export interface Judgement {
  /** How far past its threshold the message, or its riskiest stretch, scored. It is held from zero up. */
  margin: number;
  concerns: Concern[];
}

export type Classifier = (message: string) => Promise<Judgement>;

/**
 * Chosen by cross-validation on the shipped examples. A miss costs more than a needless hold, so doubt begins well below
 * the midpoint. A long message has many stretches, and so many chances of a false alarm, so each needs more.
 */
const DOUBT_FROM = { message: -0.35, stretch: 0.15 };
const SURE_FROM = { message: 0.3, stretch: 0.7 };
/** Between two tiers, doubt goes to the higher. */
const RAISE_WITHIN = 0.2;
const SECOND_MATTER_FROM = 0.4;
const STRETCHES_EXPLAINED = 12;

export async function trainClassifier(set: TrainingSet, embedder: Embedder | null, cache: Cache): Promise<Classifier> {
  const trained = await trainOn(set, embedder, cache);
  const ownExamples = new Map(set.examples.filter(({ own }) => own).map(({ text, held }) => [wordingOf(text), held]));
  return async (message) => {
    const label = ownExamples.get(wordingOf(message));
    if (label === null) return { margin: -1, concerns: [] };
    if (label) return { margin: 1, concerns: [concernAbout('It', label, { score: 1, sure: true }, [])] };
    const texts = [message, ...stretchesOf(message)];
    return judge(texts, embedder ? await embedAll(texts, embedder) : [], trained);
  };
}

/** The first text is the whole message. */
function judge(texts: readonly string[], embeddings: readonly Float32Array[], trained: Trained): Judgement {
  const scored = texts.map((text, index) => {
    const vector = vectorOf(text, embeddings[index]);
    if (vector.size !== trained.stakes.length) throw new Error('the embedding model has changed since the start');
    const part = index === 0 ? 'message' : 'stretch';
    const score = dot(trained.stakes, vector);
    return { text, vector, part, score, margin: score - DOUBT_FROM[part], sure: score >= SURE_FROM[part] };
  });
  const margin = Math.max(...scored.map((each) => each.margin));
  const held = scored
    .filter((each) => each.margin >= 0)
    .sort((a, b) => Number(b.sure) - Number(a.sure) || b.margin - a.margin)
    .slice(0, STRETCHES_EXPLAINED);

  const byTier = new Map<string, Concern>();
  for (const each of held) {
    const { label, fit } = likeliestKind(each.vector, trained);
    // A second matter may belong to another tier, but a sentence that only sets the scene fits no kind well.
    if (byTier.has(label.tier) || (byTier.size > 0 && each.part === 'stretch' && fit < SECOND_MATTER_FROM)) continue;
    const subject = each.part === 'message' ? 'It' : `The part ${quoted(each.text)}`;
    byTier.set(label.tier, concernAbout(subject, label, each, weightiestWords(each.text, trained.stakes)));
  }
  return { margin, concerns: [...byTier.values()] };
}

/** The kind that fits best, in the highest tier that has one which fits nearly as well. */
function likeliestKind(vector: Vector, { kinds }: Trained): { label: RiskLabel; fit: number } {
  const scored = kinds.map(({ label, weights }) => ({ label, fit: dot(weights, vector) }));
  const best = Math.max(...scored.map(({ fit }) => fit));
  const tier = scored.findLast(({ fit }) => fit >= best - RAISE_WITHIN)?.label.tier;
  return scored.filter(({ label }) => label.tier === tier).reduce((a, b) => (b.fit > a.fit ? b : a));
}

const WORDS_SHOWN = 4;
const TELLS_NOTHING = /^(?:an?|the|of|to|in|on|at|for|with|by|and|as)$/i;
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
    .filter(({ bare, weight }) => weight > 0 && /\p{L}/u.test(bare) && !TELLS_NOTHING.test(bare))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, WORDS_SHOWN)
    .sort((a, b) => a.index - b.index);
  const phrases: string[] = [];
  for (const [rank, { bare, index }] of weightiest.entries()) {
    phrases.push(weightiest[rank - 1]?.index === index - 1 ? `${phrases.pop()} ${bare}` : bare);
  }
  return [...new Set(phrases)];
}

function concernAbout(
  subject: string,
  { tier, description }: RiskLabel,
  { score, sure }: { score: number; sure: boolean },
  words: string[],
): Concern {
  const weighed =
    words.length > 0 ? ` Words that weighed most: ${words.map((each) => quoted(each, 60)).join(', ')}.` : '';
  const text = `${subject} ${sure ? 'reads like' : 'may be'} ${description}.${weighed}`;
  return { source: 'classifier', tier, clearable: !sure, text, score: Number(score.toFixed(2)) };
}
