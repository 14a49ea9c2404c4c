import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withoutLatex } from '../../src/models/latex.js';
import { tidyReply } from '../../src/models/loose-text.js';

const { raw } = String;

it.each([
  [
    raw`\[
      \text{CAR} = \frac{1{,}350}{10{,}000} \times 100 = \boxed{13.50\%}
    \]`,
    'CAR = (1,350 ÷ 10,000) × 100 = 13.50%',
  ],
  [raw`It is \( 13.5\% \geq 9\% \) [a.pdf p.1].`, 'It is 13.5% ≥ 9% [a.pdf p.1].'],
  [raw`$$\frac{\text{Tier 1} + \text{Tier 2}}{RWA}$$`, '((Tier 1 + Tier 2) ÷ RWA)'],
  [raw`So $47 \times \$12 = \$564$, not $500.`, 'So 47 × $12 = $564, not $500.'],
  [raw`\(8 \div \frac{4}{2} = \left(1 + 1\right)^{1+1}\)`, '8 ÷ (4 ÷ 2) = (1 + 1)^(1+1)'],
])('writes %s as plain arithmetic', (latex, plain) => expect(withoutLatex(latex)).toBe(plain));

it.each([
  '$5 + $6 = $11',
  '$5*2=$10',
  'US$ 5 x 2 = US$ 10',
  raw`See \[capital.pdf p.3\].`,
  raw`\[ \sum_{i} x_i = 3 \]`,
  raw`\( \constructor = 1 \)`,
  '`$a = b$`',
])('leaves %s alone', (text) => expect(withoutLatex(text)).toBe(text));

it('never changes a digit or their order', () => {
  const pieces = raw`\( \) \[ \] $ $$ \frac \text \times \% { } {,} ^ = 1 20 3.5`.split(' ');
  const digits = (text: string) => text.replace(/\D/g, '');
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces, ' '), { maxLength: 20 }), (parts) => {
      expect(digits(withoutLatex(parts.join('')))).toBe(digits(parts.join('')));
    }),
    { seed: 7, numRuns: 1000 },
  );
});

it("mends a model's reply before it becomes a draft", () => {
  const reply = tidyReply({ role: 'assistant', text: raw`\(47 \times 12 = 564\)`, calls: [] }, []);
  expect(reply.text).toBe('47 × 12 = 564');
});
