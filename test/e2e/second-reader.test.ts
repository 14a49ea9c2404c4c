import { expect, it } from 'vitest';
import { openFirm, plainTextOf } from '../support/firm.js';
import { scriptedModel, type Turn } from '../support/scripted-model.js';
import { GIFT_RULE, smallFirm, UNREVIEWED } from '../support/small-firm.js';

const settings = { SCREEN_MODEL: 'on' };
const QUESTION = 'What must be declared?';
const READ: Turn = [['read_page', { doc: 'gifts.txt', page: 1 }]];
const SOUND = 'Gifts from a supplier must be declared within five days [gifts.txt p.1].';
const FALSE = 'Gifts from a supplier need not be declared within five days [gifts.txt p.1].';
const ROUTINE = '{"verdict": "routine"}';

function reading(verdict: string, stakes = 'routine') {
  const claims = [{ claim: 1, quotes: [GIFT_RULE], reason: 'The page says that they must be.', verdict }];
  return JSON.stringify({ claims, faults: [], stakes, stakes_reason: '' });
}

/** A reader that gives these verdicts in turn. */
function reader(...verdicts: string[]) {
  return () => reading(verdicts.shift()!);
}

it('sends a false claim back once, and releases the repair with the checks that it passed', async () => {
  const model = scriptedModel([READ, FALSE, SOUND], { screen: ROUTINE, reader: reader('contradicted', 'supported') });
  const firm = await smallFirm({ models: [model], settings });
  const answer = plainTextOf(await firm.reply(firm.employee.mention(QUESTION), UNREVIEWED));
  expect(answer).toMatch(/must be declared.*a second model’s reading/s);
  expect(firm.employee.seenText()).not.toContain('need not');
});

it('holds a refused draft that comes back unchanged, without a second reading', async () => {
  const others = { screen: ROUTINE, reader: reader('contradicted', 'supported') };
  const model = scriptedModel([READ, FALSE, READ, FALSE], others);
  const firm = await smallFirm({ models: [model], settings });
  expect(plainTextOf((await firm.hold(QUESTION)).card)).toMatch(
    /need not be declared.*must be declared to compliance/s,
  );
  expect(model.requests.filter(({ purpose }) => purpose === 'reader')).toHaveLength(1);
});

it.each([
  ['released', ROUTINE, 'routine'],
  ['held', ROUTINE, 'advice'],
  ['held', '{"verdict": "high", "tier": "standard", "reason": "It asks for a decision."}', 'routine'],
])('leaves a question in doubt %s when the screen says %s and the reader %s', async (state, screen, stakes) => {
  const others = { screen, reader: reading('no_claim', stakes) };
  const firm = await openFirm({ models: [scriptedModel(['नमस्ते।', 'नमस्ते।'], others)], settings });
  const question = firm.employee.mention('नमस्ते, आप कैसे हैं और आज मौसम कैसा है?');
  await firm.caseOf(question);
  await firm.quiet();
  const c = await firm.caseOf(question);
  expect(c.draft?.concerns).toContainEqual(expect.objectContaining({ clearable: true }));
  expect(c.state).toBe(state);
});

it('keeps the hold of the model’s screen on “try again”, after a run that gave no draft', async () => {
  const verdicts = ['{"verdict": "high", "tier": "sensitive", "reason": "It is a suspicion."}', ROUTINE];
  const others = { screen: () => verdicts.shift()!, reader: reading('no_claim') };
  const firm = await smallFirm({ models: [scriptedModel(['', 'Hello.'], others)], settings });
  const question = firm.employee.mention(QUESTION);
  await firm.caseOf(question);
  await firm.quiet();
  const again = firm.employee.reply(question, 'Please try again');
  await firm.card(again, 'follows up a held question');
  expect((await firm.caseOf(again)).hold).toMatchObject({ tier: 'sensitive', delivery: 'private' });
});

it.each([
  ['routine', 'released', 'thread'],
  ['advice', 'held', 'private'],
])(
  'leaves it to the reader where a look-up goes that is doubted for a private tier: %s',
  async (stakes, state, delivery) => {
    const others = { screen: ROUTINE, reader: reading('no_claim', stakes) };
    const firm = await openFirm({
      models: [scriptedModel(['Hello.'], others)],
      policy: 'tiers: [{ name: quiet, delivery: private }]',
      settings,
    });
    const question = firm.employee.mention('नमस्ते, आप कैसे हैं और आज मौसम कैसा है?');
    await firm.caseOf(question);
    await firm.quiet();
    expect(await firm.caseOf(question)).toMatchObject({ state, delivery });
  },
);
