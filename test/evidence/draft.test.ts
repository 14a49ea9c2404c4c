import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { originalSpan, ownWords, parseDraft } from '../../src/checks/draft/draft.js';
import { passage, searched } from '../support/evidence.js';

const steps = [searched(passage('travel.pdf', 2, 'Claims are due in 15 days.'))];

describe("a draft's own words", () => {
  it.each([
    ['Due in 15 days [travel.pdf p.2]. [In short, you comply.]', 'Due in 15 days. [In short, you comply.]'],
    ['It says "claims are due in 15 days" [travel.pdf p.2].', 'It says ….'],
    ['> Claims are due in 15 days.\n\n[travel.pdf p.2]', '> …\n\n'],
    ['"Your bank is fully compliant" [in my view].', '"Your bank is fully compliant" [in my view].'],
    ['> Your bank is fully compliant.', '> Your bank is fully compliant.'],
    ['You are "compliant" [travel.pdf p.2].', 'You are "compliant".'],
  ])('leave out only citations and cited quotations: %j', (draft, own) => {
    expect(ownWords(parseDraft(draft, steps))).toBe(own);
  });
});

describe('a span', () => {
  it('leads back to the same words in the draft as written', () => {
    const pieces = ['Fees', ' are ', '5%', '. ', '\r\n', '\u200b', '\\*', '[^1]', '\u00a0', '[travel.pdf p.2]', '😀'];
    const drafts = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }).map((parts) => parts.join(''));
    const property = fc.property(drafts, (written) => {
      const draft = parseDraft(written, steps);
      for (const claim of draft.claims) {
        const { start, end } = originalSpan(draft, claim);
        expect(parseDraft(written.slice(start, end)).text).toBe(draft.text.slice(claim.start, claim.end).trim());
      }
    });
    fc.assert(property, { seed: 11, numRuns: 300 });
  });
});
