import { wordsOf } from '../../policy/phrase.js';
import type { Policy } from '../../policy/policy.js';
import { sentencesOf } from './sentences.js';

export interface TrainingExample {
  text: string;
  /** Null for routine. */
  held: RiskLabel | null;
  /** The firm wrote it. */
  own: boolean;
}

/** Examples of one kind share one of these. */
export interface RiskLabel {
  tier: string;
  description: string;
}

export interface TrainingSet {
  examples: TrainingExample[];
  /** The labels that have examples, lowest tier first. */
  labels: RiskLabel[];
}

/** The policy's examples, each once. Where the firm and the shipped examples disagree, the firm wins. */
export function buildTrainingSet(policy: Policy): TrainingSet {
  const byWording = new Map<string, TrainingExample>();
  const learn = (texts: readonly string[], held: RiskLabel | null, own: boolean): void => {
    for (const text of texts) byWording.set(wordingOf(text), { text, held, own });
  };
  // Sentences are judged alone too, and every sentence of a routine message is routine.
  learn([...policy.shippedRoutineExamples, ...policy.routineExamples].flatMap(sentencesOf), null, false);
  learn(policy.shippedRoutineExamples, null, false);
  for (const { name: tier, kinds } of policy.tiers) {
    for (const { examples, description } of kinds) learn(examples, { tier, description }, false);
  }
  learn(policy.routineExamples, null, true);
  for (const { name: tier, examples } of policy.tiers) {
    learn(examples, { tier, description: "one of the firm's own high-stakes examples" }, true);
  }
  const all = [...byWording.values()];
  const used = [...new Set(all.flatMap(({ held }) => held ?? []))];
  return { examples: all, labels: policy.tiers.flatMap(({ name }) => used.filter(({ tier }) => tier === name)) };
}

/** The same for two texts that differ only in case and punctuation. */
export function wordingOf(text: string): string {
  return wordsOf(text).join(' ');
}
