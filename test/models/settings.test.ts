import { expect, it, onTestFinished } from 'vitest';
import { maxStepsFor, modelsFor } from '../../src/cli/wiring/models.js';
import { UsageError } from '../../src/domain/errors.js';
import { providerServer } from '../support/provider-servers.js';
import { researchWith } from '../support/research.js';

const names = (env: Record<string, string>) => modelsFor(env).map((model) => `${model.provider}/${model.name}`);

it('uses the offline model alone by default, whatever keys are set', () => {
  expect(names({ OPENAI_API_KEY: 'k', FALLBACK_MODEL_PROVIDER: 'ollama' })).toEqual(['offline/rules']);
  expect(maxStepsFor({})).toBe(6);
});

it('orders the main model, the fallback and a plain search', () => {
  const env = {
    MODEL_PROVIDER: 'Groq',
    GROQ_API_KEY: 'k',
    FALLBACK_MODEL_PROVIDER: 'ollama',
    FALLBACK_MODEL_NAME: 'small',
  };
  expect(names(env)).toEqual(['groq/openai/gpt-oss-120b', 'ollama/small', 'offline/search']);
});

it('gives the fallback none of the main model’s name, address or key, and names its settings in a remedy', async () => {
  const server = await providerServer('compatible', ['Hello.']);
  onTestFinished(server.close);
  const main = { ...server.settings, MODEL_BASE_URL: `${server.origin}/main`, MODEL_NAME: 'main' };
  const fallback = { FALLBACK_MODEL_PROVIDER: 'compatible', FALLBACK_MODEL_BASE_URL: `${server.origin}/v1` };
  await expect(researchWith(modelsFor({ ...main, ...fallback })[1]!).answer()).rejects.toThrow(
    'Set FALLBACK_MODEL_API_KEY',
  );
  expect(server.requests).toMatchObject([{ path: '/v1/chat/completions', body: { model: 'default' } }]);
  expect(server.requests[0]!.headers.authorization).toBeUndefined();
});

it.each([
  ['anthropic', '/v1/'],
  ['compatible', '/v1/chat/completions'],
  ['ollama', ''],
] as const)('reads the address of %s as people paste it', async (provider, path) => {
  const server = await providerServer(provider, ['Hello.']);
  onTestFinished(server.close);
  const [model] = modelsFor({ ...server.settings, MODEL_BASE_URL: server.origin + path });
  expect(await researchWith(model!).answer()).toMatchObject({ draft: 'Hello.' });
});

it.each([
  [{ MODEL_PROVIDER: 'openai', MODEL_API_KEY: 'k' }, /set OPENAI_API_KEY/],
  [
    { MODEL_PROVIDER: 'ollama', FALLBACK_MODEL_PROVIDER: 'gemini' },
    /FALLBACK_MODEL_PROVIDER is gemini, so set GEMINI_API_KEY/,
  ],
  [{ MODEL_PROVIDER: 'compatible' }, /set MODEL_BASE_URL/],
  [{ MODEL_PROVIDER: 'chatgpt' }, /MODEL_PROVIDER: must be one of offline, ollama/],
  [{ MODEL_PROVIDER: 'ollama', MODEL_BASE_URL: 'localhost:11434' }, /MODEL_BASE_URL: .*http:\/\//],
  [{ MODEL_PROVIDER: 'ollama', MODEL_BASE_URL: 'http://me:secret@127.0.0.1/v1' }, /user name or password/],
  [{ MODEL_PROVIDER: 'groq', GROQ_API_KEY: 'two words' }, /^GROQ_API_KEY: has a space/],
  [{ MODEL_PROVIDER: 'ollama', MODEL_TIMEOUT_SECONDS: '600' }, /at most 300/],
  [{ MODEL_PROVIDER: 'ollama', MODEL_RETRIES: 'many' }, /MODEL_RETRIES: must be a whole number/],
  [{ MODEL_PROVIDER: 'ollama', MASK_IDENTIFIERS: 'yes' }, /MASK_IDENTIFIERS: must be one of on, off/],
  [{ MODEL_PROVIDER: 'ollama', MASK_IDENTIFIERS: 'on', EMBEDDINGS: 'openai' }, /Set EMBEDDINGS=local/],
  [{ MODEL_PROVIDER: 'ollama', MODEL_PRICE_INPUT: '1' }, /Set both/],
])('refuses %j and says what to set', (env, message) => {
  expect(() => modelsFor(env)).toThrow(UsageError);
  expect(() => modelsFor(env)).toThrow(message);
});

it.each(['0', '2.5', 'six'])('refuses MAX_STEPS=%s', (steps) => {
  expect(() => maxStepsFor({ MAX_STEPS: steps })).toThrow('MAX_STEPS: must be a whole number from 1 to 100');
});
