import { messageOf } from '../../domain/errors.js';
import type { Concern } from '../../domain/findings.js';
import type { Embedder } from '../../models/embedder.js';
import type { Policy } from '../../policy/policy.js';
import { Cache } from './cache.js';
import { type Classifier, trainClassifier } from './classifier.js';
import { buildTrainingSet, type TrainingSet, wordingOf } from './examples.js';
import { foreignLanguageTest, withoutOtherScripts } from './language.js';
import { type Earlier, inheritHold, isThanks, leansOnThread, sharesSubject } from './thread.js';

/** The classifier, reading a question with its thread. */
export interface LocalLayer {
  skipped: string[];
  screen(question: string, thread: readonly Earlier[]): Promise<Concern[]>;
}

/** After a held question, another goes free only if it is at least this far from being held itself. */
const CLEARLY_ROUTINE = -0.15;

const FOREIGN: Concern = {
  source: 'classifier',
  tier: null,
  clearable: true,
  text: 'It is written in a language in which the policy has too few examples, so the classifier cannot judge it.',
};

export async function startLocalLayer(
  policy: Policy,
  embedder: Embedder | null,
  cacheFolder: string | undefined,
): Promise<LocalLayer> {
  const { classify, skipped } = await bestClassifier(buildTrainingSet(policy), embedder, new Cache(cacheFolder));
  const isForeign = foreignLanguageTest(policy);
  const ownRoutine = new Set(policy.routineExamples.map(wordingOf));
  return {
    skipped,
    async screen(question, thread) {
      if (!isForeign(question) || ownRoutine.has(wordingOf(question))) return withThread(question, thread, classify);
      const { concerns } = await classify(withoutOtherScripts(question));
      return [FOREIGN, ...concerns, ...thread.flatMap(inheritHold)];
    },
  };
}

async function bestClassifier(
  set: TrainingSet,
  embedder: Embedder | null,
  cache: Cache,
): Promise<{ classify: Classifier; skipped: string[] }> {
  if (set.labels.length === 0 || set.examples.every(({ held }) => held)) {
    const skipped = ['The classifier is off: the policy needs both high-stakes and routine examples.'];
    return { classify: async () => ({ margin: -1, concerns: [] }), skipped };
  }
  const onWords = async (cause: string) => ({
    classify: await trainClassifier(set, null, cache),
    skipped: [`The classifier works on words alone: ${cause}.`],
  });
  if (!embedder?.local) return onWords('there are no local embeddings');
  try {
    return { classify: await trainClassifier(set, embedder, cache), skipped: [] };
  } catch (error) {
    return onWords(`the embeddings failed (${messageOf(error)})`);
  }
}

async function withThread(question: string, thread: readonly Earlier[], classify: Classifier): Promise<Concern[]> {
  const { margin, concerns } = await classify(question);
  const previous = thread.at(-1);
  if (!previous || isThanks(question)) return concerns;
  const leans = leansOnThread(question);
  const inherited = thread
    .filter((earlier) => leans || margin > CLEARLY_ROUTINE || sharesSubject(question, earlier.question))
    .flatMap(inheritHold);
  const alone = [...concerns, ...inherited];
  if (!leans || alone.some(({ clearable }) => !clearable)) return alone;

  // A case can be set out in one message and the verdict asked in the next.
  const together = await classify(`${previous.question}\n${question}`);
  const withPrevious = together.concerns
    .filter(({ clearable }) => alone.length === 0 || !clearable)
    .map((concern) => ({ ...concern, text: `Taken with the question before it: ${concern.text}` }));
  return [...alone, ...withPrevious];
}
