import { readFileSync } from 'node:fs';
import { packagePath } from '../../domain/package-path.js';

export const WORD_CLASSES = readFileSync(packagePath('src/checks/screen/assets/word-classes.txt'), 'utf8');

const SHORTEST_STEM = 3;
const LONGEST_STEM = 14;

const classesByWord = new Map<string, string[]>();
for (const [, name = '', members = ''] of WORD_CLASSES.matchAll(/^(\w+): (.+)$/gm)) {
  for (const word of members.split(' ')) classesByWord.set(word, [...(classesByWord.get(word) ?? []), name]);
}

/** The parts that a word can play in a message, such as "party" for borrower and for client. */
export function classesOf(word: string): string[] {
  if (/^\d/.test(word)) return ['number'];
  const classes = [...(classesByWord.get(word) ?? [])];
  for (let length = SHORTEST_STEM; length <= Math.min(word.length, LONGEST_STEM); length++) {
    classes.push(...(classesByWord.get(`${word.slice(0, length)}*`) ?? []));
  }
  return classes;
}
