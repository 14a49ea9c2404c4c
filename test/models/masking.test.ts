import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { modelsFor } from '../../src/cli/wiring/models.js';
import { replaceIdentifiers } from '../../src/models/identifiers.js';
import { Mask } from '../../src/models/masking.js';
import { paperShelf } from '../support/paper-shelf.js';
import { providerServer } from '../support/provider-servers.js';
import { researchWith } from '../support/research.js';

const kinds = (text: string) => replaceIdentifiers(text, (_, kind) => `<${kind}>`);

it.each([
  ['Paid with 4111 1111 1111 1111.', 'Paid with <CARD>.'],
  ['4111-1111-1111-1111 12/28', '<CARD> 12/28'],
  ['4111111111111111,5500005555555559', '<CARD>,<CARD>'],
  ['In 2025 4111 1111\n1111 1111 was used', 'In 2025 <CARD> was used'],
  ['Amex 3782 822463 10005', 'Amex <CARD>'],
  ['card no. 4111 1111 1111 1112', 'card no. <CARD>'],
  ['PAN ABCPE1234F, or abcpe1234f', 'PAN <PAN>, or <PAN>'],
  ['GSTIN 27ABCPE1234F1Z5', 'GSTIN 27<PAN>1Z5'],
  ['She gave 2341 2341 2346 as proof', 'She gave <AADHAAR> as proof'],
  ['Aadhaar: 1234-5678-9012', 'Aadhaar: <AADHAAR>'],
  ['A/c No. 123456 is dormant', 'A/c No. <ACCOUNT> is dormant'],
  ['account number is 0012-345678-01.', 'account number is <ACCOUNT>.'],
  ['Credit 50100123456780 today', 'Credit <ACCOUNT> today'],
  ['row,7,123456789012,active', 'row,7,<ACCOUNT>,active'],
  ['Send to GB82 WEST 1234 5698 7654 32 now', 'Send to <ACCOUNT> now'],
])('masks %s', (text, masked) => {
  expect(kinds(text)).toBe(masked);
});

it.each([
  'Capital of 1,350 and assets of 1,00,00,00,000 give 13.50%',
  '₹1000000000, Rs. 2500000000 and 1234567890.50',
  'The result is 0.333333333333333333',
  'Year | 2022 2023 2024 2025',
  'RBI/2025-26/08 of 2026-04-01, [capital.pdf p.3]',
  'The account opened on 2026-04-01 with 500000',
])('leaves %s alone', (text) => {
  expect(kinds(text)).toBe(text);
});

it('gives back exactly what it hid', () => {
  const piece = fc.oneof(
    fc.stringMatching(/^[0-9]{1,19}$/),
    fc.constantFrom('card', 'a/c', 'ABCPE1234F', ' ', '-', '.', ','),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const [mask, text] = [new Mask(), pieces.join('')];
      const hidden = mask.hide({ purpose: 'agent', system: text, messages: [], tools: [] }).system;
      expect(mask.reveal({ role: 'assistant', text: hidden, calls: [] }).text).toBe(text);
    }),
    { seed: 7, numRuns: 2000 },
  );
});

it.each(['anthropic', 'openai', 'gemini'] as const)(
  'sends %s only placeholders and records them, while tools and the draft get the real numbers',
  async (provider) => {
    const server = await providerServer(provider, [
      [['search_documents', { query: '[ACCOUNT-2]' }]],
      'ACCOUNT-2 belongs to [PAN-1] and has the card [CARD-3].',
    ]);
    onTestFinished(server.close);
    const run = researchWith(modelsFor({ ...server.settings, MASK_IDENTIFIERS: 'on' })[0]!, {
      question: 'Does ABCPE1234F hold account 778899?',
      shelf: paperShelf({ 'cards.pdf': ['778899 was issued 4111 1111 1111 1111.'] }),
    });
    expect(await run.answer()).toMatchObject({
      draft: '778899 belongs to ABCPE1234F and has the card 4111 1111 1111 1111.',
    });
    expect(run.steps[0]).toMatchObject({ arguments: { query: '778899' }, passages: [{ doc: 'cards.pdf' }] });
    expect(JSON.stringify([server.requests, run.calls])).not.toMatch(/778899|ABCPE|4111 1111/);
    expect(run.calls[1]!.messages.join()).toContain('[ACCOUNT-2] was issued [CARD-3]');
  },
);
