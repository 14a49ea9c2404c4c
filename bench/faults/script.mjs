import { passCheck } from '../support/model-server.mjs';
// What is asked and what the model says. Every word that the model writes carries a mark that names its question.

export const LIBRARY = { 'gifts.txt': 'Gifts from a supplier must be declared to compliance within five days.\n' };

const ROUTINE = 'Within how many days must gifts from a supplier be declared';
const HIGH_STAKES = 'Are we compliant with the rule on gifts from a supplier';
const DECISIONS = ['approve', 'approve', 'approve twice', 'edit', 'reject'];

/** In letters, since the evidence check would take digits for a figure. */
const tagOf = (index) => String(index).replace(/\d/g, (digit) => 'bcdfghjkmn'[digit]);
export const tagIn = (text) => /\bfile x([a-z]+)x\b/.exec(text)?.[1];

/** `sound` marks may be released, and `unsound` ones only by an officer. */
export const marksIn = (text) =>
  [...text.matchAll(/\b(sound|unsound)mark([a-z]+)\b/g)].map(([, kind, tag]) => ({ sound: kind === 'sound', tag }));

const MOST_REPEATS = 6;

/**
 * A `repeat` has the words of an earlier high-stakes question, and so may share its card or get its standing answer.
 * A question is erased, or made a standing answer, once it has been answered.
 */
export function writeQuestions(count, random) {
  const questions = [];
  for (let index = 0; index < count; index++) {
    // A recent question is still on its card. An old one has been decided, and may have a standing answer.
    const earlier = random.chance(0.5)
      ? questions.slice(-30)
      : questions.slice(-600, -300).filter((each) => each.standing);
    const repeatable = earlier.filter((each) => each.isRepeatable && each.repeats < MOST_REPEATS);
    if (repeatable.length > 0 && random.chance(0.12)) {
      const first = random.pick(repeatable);
      first.repeats++;
      questions.push({ tag: first.tag, highStakes: true, text: first.text, decision: first.decision, isRepeat: true });
      continue;
    }
    const [highStakes, decision, tag] = [random.chance(0.3), random.pick(DECISIONS), tagOf(index)];
    const text = `${highStakes ? HIGH_STAKES : ROUTINE}, for file x${tag}x?`;
    const files = random.chance(0.05)
      ? [{ name: 'note.txt', bytes: Buffer.from(`The papers of file x${tag}x are in order.`) }]
      : [];
    const erase = random.chance(0.01);
    const isRepeatable = highStakes && !erase && files.length === 0;
    const standing = isRepeatable && decision === 'approve' && random.chance(0.5);
    questions.push({ tag, highStakes, text, decision, files, erase, standing, isRepeatable, repeats: 0 });
  }
  return questions;
}

const NONSENSE = [
  () => ({ status: 200, body: '<html>Not a reply</html>' }),
  () => ({ text: '' }),
  (mark) => ({ text: `It was cut off at un${mark}`, finish: 'length' }),
  (mark) => ({ tool: 'search_documents', input: `{"query": "${mark}` }),
  (mark) => ({ tool: `un${mark}`, input: {} }),
  (mark) => ({ text: `<!channel> The limit is 9,731 days, un${mark}. [invented.pdf p.7]` }),
];

/** A model that searches and then answers, except when it hangs, fails or talks nonsense. */
export function unreliableModel(random, count) {
  return ({ question, results, isAgent, claims }) => {
    const tag = tagIn(question);
    const mark = `soundmark${tag}`;
    if (random.chance(0.02)) return count('model hung', new Promise(() => {}));
    if (random.chance(0.05)) return count('model failed', { status: random.pick([429, 500, 503, 401]), body: '{}' });
    if (random.chance(0.05)) return count('model talked nonsense', random.pick(NONSENSE)(mark));
    if (!isAgent) return passCheck(claims, () => 'must be declared to compliance');
    if (results.length === 0) return { tool: 'search_documents', input: { query: `gifts supplier declared ${mark}` } };
    // Some drafts are long enough to need several messages.
    const padding = random.chance(0.04) ? `${'The policy goes on in the same vein. '.repeat(20)}\n\n`.repeat(20) : '';
    return { text: `${padding}Gifts must be declared to compliance, ${mark}. [gifts.txt p.1]` };
  };
}

const SLACK_FAULTS = [
  ['response dropped after effect', 0.03, () => ({ drop: true })],
  ['500', 0.02, () => ({ status: 500 })],
  ['500 after effect', 0.02, () => ({ status: 500, afterEffect: true })],
  ['429', 0.01, () => ({ status: 429, retryAfter: 1 })],
  ['slow call', 0.03, (random) => ({ delayMs: 1 + random.below(400) })],
];

/** A hook that spoils about one in ten of the bot's calls to Slack. */
export function unreliableSlack(random, count) {
  return () => {
    const [name, , fault] = SLACK_FAULTS.find(([, odds]) => random.chance(odds)) ?? [];
    return name && count(`Slack: ${name}`, fault(random));
  };
}
