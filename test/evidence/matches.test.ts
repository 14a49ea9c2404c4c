import fc from 'fast-check';
import { expect, it } from 'vitest';
import { matchesOf } from '../../src/domain/matches.js';

it('finds what matchAll finds, empty matches too, each time that a pattern is used', () => {
  const patterns = fc.constantFrom(/a+/g, /a*/g, /a*/gu, /(?<digit>\d)|\b/gu, /^.*$/gm);
  const texts = fc.string({ unit: fc.constantFrom('a', '1', ' ', '\n', '₹', '😀') });
  const shapeOf = (match) => [match.index, [...match], match.groups];
  fc.assert(
    fc.property(patterns, texts, (pattern, text) => {
      expect(matchesOf(text, pattern).map(shapeOf)).toEqual([...text.matchAll(pattern)].map(shapeOf));
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('refuses a pattern that would match in one place for ever', () => {
  expect(() => matchesOf('a', /a/)).toThrow('/a/ is not global');
});
