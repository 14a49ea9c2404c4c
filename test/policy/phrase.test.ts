import { expect, it } from 'vitest';
import { hasPhrase, parsePhrase, wordsOf } from '../../src/policy/phrase.js';

const has = (phrase: string, text: string) => hasPhrase(parsePhrase(phrase), wordsOf(text));

it.each([
  ['project falcon', 'Any news on PROJECT-Falcon?', true],
  ['project falcon', 'Project Fal\u200Bcon', true],
  ['project falcon', 'Ｐｒｏｊｅｃｔ Fálcon', true],
  ['project falcon', 'project falconry', false],
  ['write-off*', 'two write offs', true],
  ["don't tell", 'dont tell him', true],
  ['falcon deal|merger', 'the falcon merger', true],
  ['waive ... fee*', 'waive the late fees', true],
  ['waive ... fee*', 'waive one two three four five six seven fees', false],
  ['^ draft', 'Draft a letter', true],
  ['^ draft', 'the draft rules', false],
  ['रिश्वत', 'उसने रिश्वत दी', true],
])('%s in %j is %s', (phrase, text, found) => {
  expect(has(phrase, text)).toBe(found);
});

it('does not backtrack over many gaps', () => {
  expect(has(`${'a ... '.repeat(40)}b`, 'a '.repeat(1000))).toBe(false);
});

it.each(['...', '*fee', 'a|', 'write-off|waiver'])('refuses the phrase %s', (phrase) => {
  expect(() => parsePhrase(phrase)).toThrow(/word/);
});
