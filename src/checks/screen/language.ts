import { wordsOf } from '../../policy/phrase.js';
import type { Policy } from '../../policy/policy.js';
import { shippedPolicy } from '../../policy/shipped.js';
import { sentencesOf } from './sentences.js';

const OTHER_LETTERS = /(?![\p{Script=Latin}\p{Script=Common}\p{Script=Inherited}])[\p{L}\p{M}]/gu;
/** A greeting or a name in another script is not worth a hold. */
const MOST_OTHER_LETTERS = 12;
/** Jargon is unknown too, so a sentence is in another language only when most of it is unknown. */
const FOREIGN = { words: 4, share: 0.65 };
/** Figures, codes, addresses and names belong to no language. */
const NOT_A_WORD = /[\d_/@]|\.\p{L}/u;
const NAME = / \p{Lu}\S*/gu;

/**
 * Tells whether a message, or a sentence of it, is in words that the classifier has not learnt. A firm's routine
 * examples add no words: with those alone it would learn that the whole language is routine.
 */
export function foreignLanguageTest({ tiers }: Policy): (message: string) => boolean {
  const { kinds, routineExamples } = shippedPolicy();
  const examples = [...routineExamples, ...[...kinds, ...tiers].flatMap(({ examples }) => examples)];
  const known = new Set(examples.flatMap(wordsOf));
  const unknownAmong = (words: string[]): string[] => words.filter((word) => !known.has(word));
  const isForeign = (sentence: string): boolean => {
    const withoutNames = / \p{Ll}/u.test(sentence) ? sentence.replace(NAME, '') : sentence;
    const words = withoutNames.split(/\s+/).flatMap((token) => (NOT_A_WORD.test(token) ? [] : wordsOf(token)));
    return unknownAmong(words).length >= Math.max(FOREIGN.words, FOREIGN.share * words.length);
  };
  return (message) => {
    const otherLetters = unknownAmong(wordsOf(message)).join('').match(OTHER_LETTERS) ?? [];
    return otherLetters.length > MOST_OTHER_LETTERS || sentencesOf(message).some(isForeign);
  };
}

export function withoutOtherScripts(text: string): string {
  return text.replace(OTHER_LETTERS, '');
}
