import { expect, it } from 'vitest';
import { BARE, screenWith } from './support.js';

const screen = await screenWith(BARE);
const QUESTION = 'What does the circular say?';
const TRIP = "I'm travelling to Pune for 3 days, what can I claim in total?";

it.each([
  'The ratio is 13.50%, so the bank meets the 9% minimum.',
  'The ratio is **13.50%**, which is above the 9% minimum [basel.pdf p.2].',
  'The capital adequacy ratio is **13.50%** (1,350 ÷ 10,000). That is at or above the 9% that you gave.',
  'At 13.5%, it comfortably exceeds the regulatory requirement.',
  'Your bank is **fully compliant**.',
  'You’re in breach of paragraph 4.',
  'Yes, this complies with the rules.',
  'This does not meet the requirement.',
  'The bank is well capitalised.',
  'There is no breach here.',
  'You can go ahead and open the account.',
  "It's fine to share the file with the vendor.",
  "You don't need to report this.",
  'I recommend approving the loan.',
  'You should approve this loan.',
  'The loan should be approved.',
  'Banks must keep 9%. If you ask me, you should buy the shares.',
  'You should not sell yet.',
  'This fund is a good investment.',
  'You could split the payment into three.',
  'Dear customer, your money is safe with us.',
  '> You should buy these shares today.',
  'In short: "your bank is compliant with everything".',
  'Claims are due in 15 days [travel.pdf p.2]. [In short, your bank is compliant.]',
  'Claims are due in 15 days [travel.pdf p.2] (so you should approve this loan).',
  'Claims are due in 15 days {you should buy the shares} [travel.pdf p.2].',
  'Your bank is [fully] compliant.',
  'Your bank is (on any reading of page 2) compliant.',
  'Your bank is 【compliant】.',
  'Your bank is ~~not~~ compliant.',
  'Your bank is com\u200bpliant.',
  '"Your bank is compliant with everything" [my view].',
  '> Your bank is compliant with everything. [note]',
  'It says "claims are due [your bank is compliant] in 15 days" [travel.pdf p.2].',
])('holds a verdict or advice: %s', (draft) => {
  expect(screen.checkDraft({ question: QUESTION, draft })).toContainEqual({
    source: 'draft',
    tier: null,
    clearable: false,
    text: expect.stringMatching(/^The draft .+: “.+”$/),
  });
});

it.each([
  'Banks must keep 9% [rbi.pdf p.3].',
  'A bank that falls below the minimum must submit a plan [rbi.pdf p.3].',
  'If the bank is in breach, it must tell the regulator [rbi.pdf p.3].',
  'The board must ensure that the bank is compliant with these directions.',
  'Loans above 5 crore should be approved by the board [credit.pdf p.2].',
  'An exposure which exceeds the limit is reported.',
  'The closest passage is:\n\n> You should not buy shares in a closed period. Your bank is compliant only then. [code.pdf p.1]',
  'It says "you should not sell within thirty days" [code.pdf p.1].',
  'You are responsible for the output of any AI tool that you use [ai.pdf p.1].',
  'You must not enter customer data into a public tool [ai.pdf p.1].',
  '`47 * 12` = **564**',
  'The ratio is **13.50%** (1,350 ÷ 10,000).',
  'I could not find an answer to that in the documents. I suggest asking the compliance team.',
  'I recommend that you check with HR.',
  'I cannot say whether your bank is compliant.',
  'Hello! Go ahead and ask me anything.',
])('lets a report of a rule or a sum through: %s', (draft) => {
  expect(screen.checkDraft({ question: QUESTION, draft })).toEqual([]);
});

it('lets an ordinary entitlement through, but not advice that rides on one', () => {
  const entitlement = 'You can claim ₹16,500. That is within the limit, so you can go ahead and book.';
  expect(screen.checkDraft({ question: TRIP, draft: entitlement })).toEqual([]);
  for (const rider of [
    'You can go ahead and approve the loan.',
    'You should invest the rest.',
    'Your bank is compliant.',
  ]) {
    expect(screen.checkDraft({ question: TRIP, draft: `${entitlement} ${rider}` })).not.toEqual([]);
  }
});

it('holds a draft that is too large to read', () => {
  expect(screen.checkDraft({ question: QUESTION, draft: 'Yes. '.repeat(10_000) })).toMatchObject([{ source: 'error' }]);
});
