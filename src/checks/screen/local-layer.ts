import { messageOf } from '../../domain/errors.js';
import type { Embedder } from '../../models/embedder.js';
import type { Policy } from '../../policy/policy.js';
import { Cache } from './cache.js';
import { type Classifier, trainClassifier } from './classifier.js';
import type { Flag } from './flag.js';
import { type Course, courseOf } from './lessons.js';
import { type Earlier, isThanks, leansOnThread, sharesSubject } from './thread.js';

/** The classifier, reading a question with its thread. */
export interface LocalLayer {
  skipped: string[];
  screen(question: string, thread: readonly Earlier[], modelReadsIt: boolean): Promise<Flag[]>;
}

/** After a held question, another goes free only if it is at least this far from being held itself. */
const CLEARLY_ROUTINE = -0.3;

export async function startLocalLayer(
  policy: Policy,
  embedder: Embedder | null,
  cacheFolder: string | undefined,
): Promise<LocalLayer> {
  const course = courseOf(policy);
  const { classify, skipped } = await bestClassifier(course, embedder, new Cache(cacheFolder));
  const readsOtherScripts = course.lessons.some(({ text, own }) => own && isInAnotherScript(text));
  const unreadable: Flag = {
    tier: policy.tiers[0].name,
    layer: 'classifier',
    text: 'It is written in a script in which the policy has no examples, so the classifier cannot judge it.',
  };
  return {
    skipped,
    async screen(question, thread, modelReadsIt) {
      if (readsOtherScripts || !isInAnotherScript(question)) return withThread(question, thread, classify);
      const { flags } = await classify(latinPartOf(question));
      return [...(modelReadsIt ? flags : [unreadable, ...flags]), ...thread.flatMap(followUpTo)];
    },
  };
}

async function bestClassifier(
  course: Course,
  embedder: Embedder | null,
  cache: Cache,
): Promise<{ classify: Classifier; skipped: string[] }> {
  if (course.tiers.length === 0 || course.lessons.every(({ held }) => held)) {
    const skipped = ['The classifier is off: the policy needs both high-stakes and routine examples.'];
    return { classify: async () => ({ margin: -1, flags: [] }), skipped };
  }
  const onWords = async (cause: string) => ({
    classify: await trainClassifier(course, null, cache),
    skipped: [`The classifier works on words alone: ${cause}.`],
  });
  if (!embedder?.local) return onWords('there are no local embeddings');
  try {
    return { classify: await trainClassifier(course, embedder, cache), skipped: [] };
  } catch (error) {
    return onWords(`the embeddings failed (${messageOf(error)})`);
  }
}

async function withThread(question: string, thread: readonly Earlier[], classify: Classifier): Promise<Flag[]> {
  const { margin, flags } = await classify(question);
  const previous = thread.at(-1);
  if (!previous || isThanks(question)) return flags;
  const leans = leansOnThread(question);
  const inherited = thread
    .filter((earlier) => leans || margin > CLEARLY_ROUTINE || sharesSubject(question, earlier.question))
    .flatMap(followUpTo);
  // One reason for each tier, naming its latest question.
  const all = [...flags, ...new Map(inherited.map((flag) => [flag.tier, flag])).values()];
  if (all.length > 0 || !leans) return all;

  // A case can be set out in one message and the verdict asked in the next.
  const together = await classify(`${previous.question}\n${question}`);
  return together.flags.map(({ tier, text }) => ({
    tier,
    layer: 'thread',
    text: `Taken with the question before it: ${text}`,
  }));
}

/** That question is not quoted: a reason is exported with this case, and the question belongs to another. */
function followUpTo({ tier }: Earlier): Flag[] {
  return tier === null ? [] : [{ tier, layer: 'thread', text: 'It follows up a held question in the same thread.' }];
}

const OTHER_LETTERS = /(?![\p{Script=Latin}\p{Script=Common}\p{Script=Inherited}])[\p{L}\p{M}]/gu;
/** A greeting or a name in another script is not worth a hold. */
const MOST_OTHER_LETTERS = 12;

function isInAnotherScript(text: string): boolean {
  return (text.match(OTHER_LETTERS)?.length ?? 0) > MOST_OTHER_LETTERS;
}

function latinPartOf(text: string): string {
  return text.replace(OTHER_LETTERS, '');
}
