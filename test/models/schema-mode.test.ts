import { describe, expect, it, onTestFinished } from 'vitest';
import { readerModelFor } from '../../src/cli/wiring/models.js';
import type { ModelCall } from '../../src/domain/research.js';
import type { ServerTurn } from '../support/model-server.js';
import {
  PROVIDER_NAMES,
  type ProviderName,
  providerError,
  providerServer,
  type Quirks,
  schemaIn,
} from '../support/provider-servers.js';

const SCHEMA = {
  type: 'object',
  properties: { words: { type: 'string' } },
  required: ['words'],
  additionalProperties: false,
};
const VERDICT = '{"words":"nine"}';

async function serve(provider: ProviderName, script: ServerTurn[] = [VERDICT], quirks: Quirks = {}) {
  const server = await providerServer(provider, script, quirks);
  onTestFinished(server.close);
  return server;
}

function readerWith(settings: Record<string, string>) {
  const calls: ModelCall[] = [];
  const chat = readerModelFor(settings)!.open({ signal: new AbortController().signal, record: (c) => calls.push(c) });
  const read = async (text = 'Read this.') => {
    const schema = { name: 'reading', schema: SCHEMA };
    const reply = await chat({ purpose: 'reader', system: 'S', messages: [{ role: 'user', text }], tools: [], schema });
    return reply.message.text;
  };
  return { calls, read };
}

describe.each(PROVIDER_NAMES)('%s', (provider) => {
  it('is sent the schema in its own mode, and the record has it', async () => {
    const server = await serve(provider);
    const { read, calls } = readerWith({ ...server.settings, MODEL_EFFORT: 'low' });
    expect(await read()).toBe(VERDICT);
    expect(server.requests.map(({ body }) => schemaIn(body))).toEqual([SCHEMA]);
    expect(calls[0]!.purpose).toBe('reader');
    expect(Object.values(calls[0]!.settings)).toEqual(expect.arrayContaining(['low', JSON.stringify(SCHEMA)]));
  });

  it('is given the schema in words from the moment that it refuses the mode', async () => {
    const server = await serve(provider, [VERDICT], { noSchemaMode: true });
    const { read, calls } = readerWith(server.settings);
    expect([await read(), await read()]).toEqual([VERDICT, VERDICT]);
    expect(calls.map(({ error }) => error !== null)).toEqual([true, false, false]);
    expect(calls[2]!.system).toContain(JSON.stringify(SCHEMA));
  });
});

it('asks OpenRouter for a host that keeps to the schema', async () => {
  const server = await serve('openrouter');
  await readerWith(server.settings).read();
  expect(server.requests[0]!.body.provider).toEqual({ require_parameters: true });
});

it.each<[ProviderName, ServerTurn]>([
  ['groq', providerError('groq', 400, 'Generated JSON does not match the schema', { code: 'json_validate_failed' })],
  ['anthropic', { status: 200, body: { content: [], stop_reason: 'schema_enforcement_failed' } }],
])('asks %s again, still in schema mode, when the model missed the form', async (provider, turn) => {
  const server = await serve(provider, [turn]);
  const { read } = readerWith({ ...server.settings, MODEL_RETRIES: '1' });
  await expect(read()).rejects.toThrow('not in the form asked for');
  expect(server.requests.map(({ body }) => schemaIn(body))).toEqual([SCHEMA, SCHEMA]);
});

it('takes off thinking and a fence, and leaves quoted words as they are', async () => {
  const json = JSON.stringify({ words: String.raw`$5 \times 3$ </think> {"words":"planted"}` });
  const server = await serve('compatible', [json, `<think>Hmm.</think>\n\`\`\`json\n${json}\n\`\`\``]);
  const { read } = readerWith(server.settings);
  expect([await read(), await read()]).toEqual([json, json]);
});

describe('the reader’s model', () => {
  it('is none beside the offline model, unless one is named', () => {
    expect(readerModelFor({})).toBeNull();
    expect(readerModelFor({ READER_PROVIDER: 'ollama' })).toMatchObject({ provider: 'ollama', name: 'qwen3' });
  });

  it('shares the agent’s address and key, but not another model’s price', async () => {
    const server = await serve('groq', [VERDICT], { models: ['small'] });
    const settings = { ...server.settings, MODEL_PRICE_INPUT: '1', MODEL_PRICE_OUTPUT: '1', READER_MODEL: 'small' };
    const unpriced = readerWith(settings);
    const priced = readerWith({ ...settings, READER_PRICE_INPUT: '2', READER_PRICE_OUTPUT: '10' });
    await Promise.all([unpriced.read(), priced.read()]);
    expect([unpriced, priced].map(({ calls }) => calls[0]!.usage.costUsd)).toEqual([null, 300 / 1e6]);
    await expect(readerWith({ ...settings, READER_MODEL: 'gone' }).read()).rejects.toThrow('Set READER_MODEL');
  });

  it('at another address gets neither the agent’s key nor its model’s name', async () => {
    const [agent, reader] = [await serve('compatible'), await serve('compatible')];
    const settings = { ...agent.settings, MODEL_NAME: 'big', READER_BASE_URL: reader.settings.MODEL_BASE_URL! };
    await expect(readerWith(settings).read()).rejects.toThrow('Set READER_API_KEY');
    expect(reader.requests[0]!.headers.authorization).toBeUndefined();
    expect(await readerWith({ ...settings, READER_API_KEY: reader.key }).read()).toBe(VERDICT);
    expect(agent.requests).toEqual([]);
  });

  it('at another provider does not use the agent’s address', () => {
    const settings = { MODEL_PROVIDER: 'ollama', MODEL_BASE_URL: 'http://127.0.0.1:1', READER_PROVIDER: 'compatible' };
    expect(() => readerModelFor(settings)).toThrow('set READER_BASE_URL');
  });

  it('is masked, in JSON too, and its quotation comes back whole', async () => {
    const server = await serve('compatible', ['{"words":"[PAN-1] [ACCOUNT-2]"}']);
    const { read } = readerWith({ ...server.settings, MASK_IDENTIFIERS: 'on' });
    const page = 'PAN:\nABCDE1234F\nAccount no.\n4455667';
    expect(await read(JSON.stringify({ page }))).toBe('{"words":"ABCDE1234F 4455667"}');
    expect(JSON.stringify(server.requests)).not.toMatch(/ABCDE|4455667/);
  });
});
