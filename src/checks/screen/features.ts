import { wordsOf } from '../../policy/phrase.js';
import { sentencesOf } from './sentences.js';
import type { Vector } from './svm.js';
import { classesOf } from './word-classes.js';

/** How much each view of a message counts, as chosen by cross-validation. */
const VIEW_WEIGHTS = { words: 1, letters: 0.7, classes: 1, meaning: 1, bias: 0.5 };

/** Named features are hashed into this many places. The bias and then the embedding come after them. */
const PLACES = 1 << 18;
const NAMED_VIEWS = ['words', 'letters', 'classes'] as const;
const LETTER_RUN = 4;
/** In words. "Insider trading" alone is a look-up, where the same words in a sentence may be a report. */
const LENGTHS = [4, 8, 24];
const LINKING_WORD = /^(?:a|an|the|to|for|of)$/;

/** A message as the classifier sees it. Each view has a fixed length, so a long message is no louder. */
export function vectorOf(text: string, embedding: Float32Array | undefined): Vector {
  const sentences = sentencesOf(text);
  // One figure is as good as another.
  const words = sentences.map((sentence) => wordsOf(sentence).map((word) => (/^\d/.test(word) ? '0' : word)));
  const setsTheScene = sentences.length > 1 && sentences.some((sentence) => !sentence.endsWith('?'));
  const places = [PLACES];
  const values = [VIEW_WEIGHTS.bias];
  const views = { words: wordView(words), letters: letterView(words), classes: classView(words, setsTheScene) };
  for (const [seed, view] of NAMED_VIEWS.entries()) {
    for (const feature of views[view]) {
      places.push(placeOf(feature, seed));
      values.push(VIEW_WEIGHTS[view] / Math.sqrt(views[view].size));
    }
  }
  embedding?.forEach((value, index) => {
    places.push(PLACES + 1 + index);
    values.push(VIEW_WEIGHTS.meaning * value);
  });
  const size = PLACES + 1 + (embedding?.length ?? 0);
  return { size, places: new Int32Array(places), values: new Float32Array(values) };
}

/** Words, pairs of words, and how each sentence opens and ends. */
function wordView(sentences: readonly string[][]): Set<string> {
  const features = new Set<string>();
  for (const words of sentences) {
    for (const [index, word] of words.entries()) features.add(word).add(`${words[index - 1] ?? '^'} ${word}`);
    if (words.length > 1) features.add(`^ ${words[0]} ${words[1]}`);
    features.add(`${words.at(-1)} $`);
  }
  return features;
}

/** Runs of letters, which survive typos and word endings. */
function letterView(sentences: readonly string[][]): Set<string> {
  const features = new Set<string>();
  for (const word of sentences.flat()) {
    const marked = `<${word}>`;
    for (let end = LETTER_RUN; end <= marked.length; end++) features.add(marked.slice(end - LETTER_RUN, end));
  }
  return features;
}

/** Classes of word in sequence and together: "may" then "we", or "party" with "wants". */
function classView(sentences: readonly string[][], setsTheScene: boolean): Set<string> {
  const features = new Set<string>();
  const length = sentences.flat().length;
  const present = new Set([
    `length ${LENGTHS.findIndex((most) => length <= most)}`,
    ...(setsTheScene ? ['scene'] : []),
  ]);
  for (const words of sentences) {
    let previous = ['^'];
    for (const word of words) {
      const classes = classesOf(word);
      for (const name of classes) present.add(name);
      const current = classes.length > 0 ? classes : [LINKING_WORD.test(word) ? word : '_'];
      for (const before of previous) for (const name of current) features.add(`${before}>${name}`);
      if (previous[0] === '^') for (const name of current) present.add(`^${name}`);
      previous = current;
    }
    for (const last of previous) features.add(`${last}>$`);
  }
  for (const name of present) {
    features.add(name);
    for (const other of present) if (name < other) features.add(`${name}&${other}`);
  }
  return features;
}

/** FNV-1a. The seed keeps one view's "may" apart from another's. */
function placeOf(feature: string, seed: number): number {
  let hash = 0x811c9dc5 ^ (seed << 16);
  for (let index = 0; index < feature.length; index++) hash = Math.imul(hash ^ feature.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 18)) & (PLACES - 1);
}
