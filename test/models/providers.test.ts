import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { modelsFor } from '../../src/cli/wiring/models.js';
import { ModelError } from '../../src/models/chat.js';
import { chatCompletion, jsonServer, type ServerTurn } from '../support/model-server.js';
import { PROVIDER_NAMES, type ProviderName, providerError, providerServer } from '../support/provider-servers.js';
import { researchWith } from '../support/research.js';

async function against(provider: ProviderName, script: (ServerTurn | null)[], settings = {}, signal?: AbortSignal) {
  const server = await providerServer(provider, script);
  onTestFinished(server.close);
  const [model] = modelsFor({ ...server.settings, ...settings });
  const history = [{ question: 'Earlier?', answer: 'Yes.' }];
  return { server, ...researchWith(model!, { history }, signal) };
}

const failureOf = (run: { answer(): Promise<unknown> }) =>
  run.answer().then(
    () => expect.unreachable('The call should have failed.'),
    (error) => {
      expect(error).toBeInstanceOf(ModelError);
      return error.message as string;
    },
  );

const atOnce = { 'retry-after-ms': '1' };

describe.each(PROVIDER_NAMES)('%s', (provider) => {
  it('carries a conversation of parallel calls, a bad call, a summary and a revision', async () => {
    const run = await against(provider, [
      [
        ['search_documents', { query: 'minimum' }],
        ['read_page', '{"doc": broken'],
      ],
      [['summarise_section', { doc: 'capital.pdf', page: 2 }]],
      'A buffer.',
      'It is 8%.',
      'It is 9% [capital.pdf p.1].',
    ]);
    expect(await run.answer()).toEqual({ kind: 'drafted', draft: 'It is 8%.' });
    expect(await run.revise(['8% is on no page'])).toEqual({ kind: 'drafted', draft: 'It is 9% [capital.pdf p.1].' });
    expect(run.steps.map((step) => step.isError)).toEqual([false, true, false]);
    expect(run.calls.map((call) => call.purpose)).toEqual(['agent', 'agent', 'summary', 'agent', 'agent']);
  });

  it('records what was sent and received, with both models and the tokens, and never the key', async () => {
    const run = await against(provider, [[['read_page', { doc: 'capital.pdf', page: 1 }]], 'Nine.'], {
      MODEL_EFFORT: 'low',
    });
    await run.answer();
    const call = run.calls[1]!;
    const { body } = run.server.requests[1]!;
    const sent = body.input ?? (body.system ? body.messages : body.messages.slice(1));
    expect(call.messages.map((message) => JSON.parse(message))).toEqual(sent);
    expect(JSON.parse(call.tools)).toEqual(body.tools);
    expect(call.system).toBe(body.instructions ?? body.system ?? body.messages[0].content);
    for (const [path, value] of Object.entries(call.settings)) {
      expect([path.split('.').reduce((at, name) => at[name], body)].flat()).toEqual([value]);
    }
    expect(Object.values(call.settings)).toContain('low');
    expect(call).toMatchObject({ provider, requestedModel: body.model, usage: { inputTokens: 100, outputTokens: 10 } });
    expect(call.reportedModel).toContain(body.model);
    expect(call.reply).toContain('Nine.');
    expect(JSON.stringify(run.calls)).not.toContain(run.server.key);
  });

  it('runs no call from a reply that was cut off, and reports a refusal', async () => {
    const cut = await against(provider, [{ calls: [['calculate', { expression: '1 +' }]], stop: 'cut_off' }]);
    expect(await cut.answer()).toMatchObject({ kind: 'stopped', cause: 'cut_off' });
    expect(cut.steps).toEqual([]);
    expect(await (await against(provider, [{ stop: 'refused' }])).answer()).toMatchObject({ cause: 'refused' });
  });

  it.skipIf(provider === 'ollama')(
    'names the setting to mend when the key is wrong, without trying again',
    async () => {
      const keySetting = provider === 'compatible' ? 'MODEL_API_KEY' : `${provider.toUpperCase()}_API_KEY`;
      const run = await against(provider, ['Hello.'], { [keySetting]: 'a-wrong-secret' });
      expect(await failureOf(run)).toMatch(new RegExp(`did not accept the API key.*Set ${keySetting}`));
      expect(run.calls).toHaveLength(1);
      expect(run.calls[0]!.error).toContain('API key not valid: [key]');
    },
  );

  it('says that a model may be retired, and how to choose another', async () => {
    const run = await against(provider, ['Hello.'], { MODEL_NAME: 'old-model' });
    expect(await failureOf(run)).toMatch(/old-model: it may be retired.*MODEL_NAME/);
  });

  it('retries a rate limit up to the cap, recording each attempt', async () => {
    const run = await against(provider, [{ ...providerError(provider, 429, 'slow down'), headers: atOnce }]);
    expect(await failureOf(run)).toMatch(/rate limit.*Wait/);
    expect(run.server.requests).toHaveLength(3);
    expect(run.calls.map((call) => call.error)).toEqual(Array(3).fill(expect.stringContaining('slow down')));
  });

  it.each([
    ['never answers', null],
    ['stalls after its headers', { status: 200, stall: true }],
  ])('times out when the server %s', async (_, turn) => {
    const run = await against(provider, [turn], { MODEL_TIMEOUT_SECONDS: '0.1', MODEL_RETRIES: '0' });
    expect(await failureOf(run)).toMatch(/timed out.*MODEL_TIMEOUT_SECONDS/);
  });

  it('does not take a web page for a reply', async () => {
    const run = await against(provider, [{ status: 200, body: '<html>Sign in</html>' }], { MODEL_RETRIES: '0' });
    expect(await failureOf(run)).toMatch(/not a model's reply.*MODEL_BASE_URL/);
  });

  it('sends nothing that the environment holds for another provider', async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    const others = ['OPENAI_API_KEY', 'OPENAI_ORG_ID', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'];
    for (const name of others) vi.stubEnv(name, 'foreign-secret');
    for (const name of ['OPENAI', 'ANTHROPIC']) vi.stubEnv(`${name}_CUSTOM_HEADERS`, 'X-Gateway: foreign-secret');
    const keys = ['GROQ', 'GEMINI', 'OPENROUTER', 'OPENAI', 'ANTHROPIC', provider === 'compatible' ? 'X' : 'MODEL'];
    const foreign = keys
      .filter((name) => name !== provider.toUpperCase())
      .map((name) => [`${name}_API_KEY`, 'foreign-secret']);
    const run = await against(provider, ['Hello.'], Object.fromEntries(foreign));
    await run.answer();
    expect(JSON.stringify(run.server.requests)).not.toMatch(/foreign-secret|x-stainless/);
  });
});

describe('failures', () => {
  it('recovers when an overloaded provider comes back', async () => {
    const run = await against('anthropic', [
      { ...providerError('anthropic', 529, 'Overloaded'), headers: atOnce },
      'Hello.',
    ]);
    expect(await run.answer()).toEqual({ kind: 'drafted', draft: 'Hello.' });
    expect(run.calls.map((call) => call.reply === null)).toEqual([true, false]);
  });

  it.each<[string, ProviderName, ServerTurn, RegExp]>([
    ['a wait of an hour', 'groq', { status: 429, headers: { 'retry-after': '3600' } }, /rate limit/],
    [
      'a wait in Gemini’s body',
      'gemini',
      providerError('gemini', 429, 'quota', { details: [{ retryDelay: '55s' }] }),
      /rate limit/,
    ],
    ['an empty account', 'openai', providerError('openai', 429, 'quota', { code: 'insufficient_quota' }), /no credit/],
    [
      'an error sent with status 200',
      'openrouter',
      { status: 200, body: { error: { code: 402, message: 'x' } } },
      /no credit/,
    ],
    [
      'a spending limit',
      'anthropic',
      providerError('anthropic', 400, 'You have reached your specified API usage limits.'),
      /spending limit/,
    ],
    [
      'privacy settings that leave no host',
      'openrouter',
      providerError('openrouter', 404, 'No endpoints found matching your data policy'),
      /privacy settings/,
    ],
    ['a request too large', 'groq', providerError('groq', 413, 'tokens a minute'), /too large/],
    [
      'a full context',
      'compatible',
      providerError('compatible', 400, 'exceeds the available context size'),
      /too large/,
    ],
  ])('gives up at once on %s', async (_, provider, turn, message) => {
    const run = await against(provider, [turn]);
    expect(await failureOf(run)).toMatch(message);
    expect(run.server.requests).toHaveLength(1);
  });

  const finishing = (reason: string) => ({
    status: 200,
    body: { choices: [{ finish_reason: reason, message: { content: 'Half' } }] },
  });

  it.concurrent.for<[ProviderName, ServerTurn]>([
    ['groq', providerError('groq', 400, 'Failed', { code: 'tool_use_failed', failed_generation: 'credit balance' })],
    ['groq', providerError('groq', 400, 'Parsing failed', { code: 'output_parse_failed' })],
    ['gemini', finishing('function_call_filter: MALFORMED_FUNCTION_CALL')],
    ['openrouter', finishing('error')],
    ['anthropic', { status: 200, body: { content: [], stop_reason: 'schema_enforcement_failed' } }],
  ])('asks again when %s throws a reply away', async ([provider, turn], { expect }) => {
    const server = await providerServer(provider, [turn, 'Whole.']);
    const outcome = await researchWith(modelsFor(server.settings)[0]!).answer().finally(server.close);
    expect(outcome).toEqual({ kind: 'drafted', draft: 'Whole.' });
  });

  it('tells llama.cpp’s unreadable tool call from an outage', async () => {
    const unread = providerError('compatible', 500, 'Failed to parse input at pos 22: <tool_call>');
    const run = await against('compatible', [unread], { MODEL_RETRIES: '0' });
    expect(await failureOf(run)).toContain("could not read the model's tool call");
  });

  it('takes an unknown reason for stopping as an incomplete reply', async () => {
    expect(await (await against('compatible', [finishing('tired')])).answer()).toMatchObject({ cause: 'cut_off' });
  });

  it('keeps the provider’s words, which may quote a draft, for the record alone', async () => {
    const run = await against('groq', [providerError('groq', 400, 'The ratio is 13.50%')]);
    expect(await failureOf(run)).not.toContain('13.50');
    expect(run.calls[0]!.error).toContain('13.50');
  });

  it('asks for the workspace of an Anthropic key that has none, and sends it', async () => {
    const server = await providerServer('anthropic', ['Hello.'], { workspace: 'wrkspc_1' });
    onTestFinished(server.close);
    const runWith = (more = {}) => researchWith(modelsFor({ ...server.settings, ...more })[0]!);
    expect(await failureOf(runWith())).toContain('Set ANTHROPIC_WORKSPACE_ID');
    expect(await runWith({ ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' }).answer()).toMatchObject({ draft: 'Hello.' });
  });

  it.each([
    ['anthropic', 200],
    ['compatible', 200],
    ['compatible', 500],
  ] as const)(
    'hangs up on an endless reply from %s with status %i, and does not ask again',
    async (provider, status) => {
      const run = await against(provider, [{ status, endless: true }]);
      expect(await failureOf(run)).toContain('far longer than MODEL_MAX_OUTPUT_TOKENS allows');
      expect(run.calls).toMatchObject([{ reply: null }]);
    },
  );

  it('says so when nothing is listening', async () => {
    const run = await against('ollama', ['Hello.'], { MODEL_RETRIES: '0' });
    await run.server.close();
    expect(await failureOf(run)).toMatch(/Ollama could not be reached. Check that it is running/);
  });

  it('does not follow a redirect with the key', async () => {
    const elsewhere = await jsonServer(() => ({ status: 200, body: chatCompletion('Hello.', 'other') }));
    onTestFinished(elsewhere.close);
    const run = await against('anthropic', [{ status: 307, headers: { location: elsewhere.origin } }], {
      MODEL_RETRIES: '0',
    });
    expect(await failureOf(run)).toContain('MODEL_BASE_URL');
    expect(elsewhere.requests).toEqual([]);
  });

  it.each([
    ['a request', null],
    ['the wait before a retry', { status: 429, headers: { 'retry-after': '25' } }],
  ])('ends with the abort’s own reason during %s', async (_, turn) => {
    const stop = new AbortController();
    const run = await against('compatible', [turn], {}, stop.signal);
    const answer = run.answer();
    await vi.waitFor(() => expect(turn ? run.calls : run.server.requests).toHaveLength(1), 30_000);
    stop.abort(new Error('Shutting down'));
    await expect(answer).rejects.toThrow('Shutting down');
    expect(run.calls).toHaveLength(1);
  });

  it('fails with the record’s error, and does not try again, when a call cannot be recorded', async () => {
    const server = await providerServer('compatible', ['Hello.']);
    onTestFinished(server.close);
    const record = () => {
      throw new Error('Disk full');
    };
    const chat = modelsFor(server.settings)[0]!.open({ signal: new AbortController().signal, record });
    const asking = chat({ purpose: 'agent', system: 'S', messages: [{ role: 'user', text: 'Q' }], tools: [] });
    await expect(asking).rejects.toThrow('Disk full');
    expect(server.requests).toHaveLength(1);
  });
});

describe('cost', () => {
  it.each<[string, ProviderName, object, number]>([
    ['list prices, with cached input at its own', 'anthropic', {}, (20 * 2 + 50 * 0.2 + 30 * 2.5 + 10 * 10) / 1e6],
    ['the provider’s own figure', 'openrouter', {}, 0.00042],
    ['the tokens that Gemini spent thinking', 'gemini', {}, (100 * 1.5 + 10 * 7.5) / 1e6],
    ['nothing for a local model', 'ollama', {}, 0],
    ['the firm’s prices', 'groq', { MODEL_PRICE_INPUT: '1', MODEL_PRICE_OUTPUT: '5' }, 150 / 1e6],
  ])('uses %s', async (_, provider, settings, cost) => {
    const run = await against(provider, ['Hello.'], settings);
    await run.answer();
    expect(run.calls[0]!.usage.costUsd).toBeCloseTo(cost, 10);
  });

  it('is unknown for a model with no price', async () => {
    const server = await providerServer('gemini', ['Hello.'], { models: ['next'] });
    onTestFinished(server.close);
    const run = researchWith(modelsFor({ ...server.settings, MODEL_NAME: 'next' })[0]!);
    await run.answer();
    expect(run.calls[0]!.usage.costUsd).toBeNull();
  });
});
