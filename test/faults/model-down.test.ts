import { describe, expect, it } from 'vitest';
import { plainTextOf } from '../support/firm.js';
import { APPROVED, servedModel, smallFirm, UNREVIEWED } from '../support/small-firm.js';

const GIFTS = 'Within how many days must gifts from a supplier be declared?';
const QUOTATION = 'Gifts from a supplier must be declared to compliance within five days.';
const OVERLOADED = {
  status: 503,
  body: { error: { message: 'words of the provider' } },
  headers: { 'retry-after': '0' },
};

const asFallback = ({ url }: { url: string }) => ({
  FALLBACK_MODEL_PROVIDER: 'compatible',
  FALLBACK_MODEL_BASE_URL: url,
  FALLBACK_MODEL_NAME: 'second',
});

describe('when the model is down', () => {
  it('retries through a passing failure, and the asker never knows', async () => {
    const model = await servedModel([
      OVERLOADED,
      { status: 200, body: '<html>A proxy’s page</html>' },
      'A plain reply.',
    ]);
    const firm = await smallFirm({ settings: model.settings });
    const answer = plainTextOf((await firm.answered(GIFTS)).answer);
    expect(answer).toContain('A plain reply.');
    expect(answer).not.toContain('could not be used');
    expect(firm.events('model.called').map(({ data }) => data.error !== null)).toEqual([true, true, false]);
  });

  it('stops at the cap, tries the fallback provider, and then quotes the documents and says why', async () => {
    let fallbackWorks = true;
    const main = await servedModel(() => OVERLOADED);
    const fallback = await servedModel(() => (fallbackWorks ? 'The second model’s reply.' : { status: 401 }));
    const firm = await smallFirm({ settings: { ...main.settings, ...asFallback(fallback) } });

    const second = plainTextOf((await firm.answered(GIFTS)).answer);
    expect(second).toContain('The second model’s reply.');
    expect([main.requests.length, fallback.requests.length]).toEqual([3, 1]);

    fallbackWorks = false;
    const quoted = plainTextOf((await firm.answered(GIFTS)).answer);
    for (const words of [
      QUOTATION,
      'gifts.txt',
      'overloaded (HTTP 503)',
      'did not accept the API key',
      'No language model wrote it',
    ]) {
      expect(quoted).toContain(words);
    }
    expect([main.requests.length, fallback.requests.length]).toEqual([6, 2]);
    expect(firm.employee.seenText()).not.toContain('words of the provider');
    const checked = firm.events('draft.checked').map(({ data }) => data);
    expect(checked.map(({ model }) => model.split('/')[0])).toEqual(['compatible', 'offline']);
    expect(checked[1].evidence.cited).toHaveLength(1);
  });

  it('gives up on a model that hangs, and still holds a high-stakes question', async () => {
    const model = await servedModel(() => new Promise(() => {}));
    const firm = await smallFirm({ settings: { ...model.settings, MODEL_TIMEOUT_SECONDS: '0.1', MODEL_RETRIES: '0' } });
    const { question, card } = await firm.hold(
      'Are we compliant if gifts from a supplier are declared after nine days?',
    );
    await firm.reply(question, /Held for compliance review.*timed out/s);
    expect(plainTextOf(card)).toContain(QUOTATION);
    expect(firm.employee.seenText()).not.toContain(QUOTATION);
    await firm.officer.click(card, 'Approve');
    expect(plainTextOf(await firm.reply(question, APPROVED))).toContain(QUOTATION);
  });

  it('holds even a routine answer if the model was also the screen', async () => {
    const model = await servedModel(() => OVERLOADED);
    const firm = await smallFirm({ settings: { ...model.settings, SCREEN_MODEL: 'on' } });
    const { question } = await firm.hold(GIFTS);
    await firm.reply(question, /Held for compliance review.*overloaded/s);
    expect(firm.employee.seenText()).not.toContain(UNREVIEWED);
  });
});
