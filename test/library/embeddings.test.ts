import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { embedderFor } from '../../src/cli/wiring/embedder.js';
import { downloadModel } from '../../src/models/embeddings/download.js';
import { DEFAULT_LOCAL_MODEL } from '../../src/models/embeddings/local.js';
import { scratch } from '../support/files.js';
import { writeFiles } from '../support/library.js';

const cachedModel = join(
  process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
  'countersign/models',
  DEFAULT_LOCAL_MODEL,
);
const KEYS = { OPENAI_API_KEY: 'openai-key', GEMINI_API_KEY: 'gemini-key', MODEL_API_KEY: 'model-key' };

async function serve(handle: (request: IncomingMessage, response: ServerResponse) => unknown) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Answers out of order, with a vector that says how long each text is. */
async function provider() {
  const seen: { headers: IncomingMessage['headers']; inputs: number }[] = [];
  const url = await serve(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    seen.push({ headers: request.headers, inputs: input.length });
    const data = input.map((text, index) => ({ index, embedding: [text.length, 4] })).reverse();
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
  });
  return { url, seen };
}

test("a provider's vectors come back in order and at unit length, 100 texts a request", async () => {
  const { url, seen } = await provider();
  const embedder = await embedderFor({ ...KEYS, EMBEDDINGS: 'gemini', EMBEDDINGS_BASE_URL: url }, vi.fn());
  const vectors = await embedder!.embed(['abc', ...Array(149).fill('a')], 'passage');
  expect(vectors[0]).toEqual(Float32Array.of(0.6, 0.8));
  expect(seen.map(({ inputs }) => inputs)).toEqual([100, 50]);
  expect(embedder).toMatchObject({ id: 'gemini/gemini-embedding-001', local: false });
});

test.for([
  ['openai', 'EMBEDDINGS_BASE_URL', 'Bearer openai-key'],
  ['gemini', 'EMBEDDINGS_BASE_URL', 'Bearer gemini-key'],
  ['ollama', 'EMBEDDINGS_BASE_URL', undefined],
  ['compatible', 'MODEL_BASE_URL', 'Bearer model-key'],
  ['compatible', 'EMBEDDINGS_BASE_URL', undefined],
] as const)('%s at %s is sent its own key and no other', async ([name, setting, authorization]) => {
  vi.stubEnv('OPENAI_API_KEY', 'openai-key')
    .stubEnv('OPENAI_ORG_ID', 'leak')
    .stubEnv('OPENAI_CUSTOM_HEADERS', 'x-a: leak');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { url, seen } = await provider();
  const embedder = await embedderFor({ ...KEYS, EMBEDDINGS: name, EMBEDDINGS_MODEL: 'm', [setting]: url }, vi.fn());
  await embedder!.embed(['text'], 'query');
  expect(seen[0]!.headers.authorization).toBe(authorization);
  expect(JSON.stringify(seen)).not.toContain('leak');
});

test("a provider's refusal is explained without its key, and a missing key is a fault in the settings", async () => {
  const url = await serve((_, response) => response.writeHead(401).end('Incorrect key openai-key'));
  const embedder = await embedderFor({ ...KEYS, EMBEDDINGS: 'openai', EMBEDDINGS_BASE_URL: url }, vi.fn());
  await expect(embedder!.embed(['text'], 'query')).rejects.toThrow('from openai failed: 401 Incorrect key [key]');
  await expect(embedderFor({ EMBEDDINGS: 'openai' }, vi.fn())).rejects.toThrow('needs OPENAI_API_KEY');
});

test('a model is fetched once, and a cut-off download leaves nothing behind', async () => {
  const requests: string[] = [];
  let cutOff = true;
  const endpoint = await serve(({ url = '' }, response) => {
    requests.push(url);
    if (url.includes('quantized')) response.writeHead(404).end();
    else if (cutOff && url.endsWith('.onnx'))
      response.writeHead(200, { 'content-length': 99 }).write('x', () => response.destroy());
    else response.end(url);
  });
  const hub = { endpoint, cache: scratch() };
  await expect(downloadModel('firm/model', hub)).rejects.toThrow('firm/model could not be downloaded');
  expect(readdirSync(join(hub.cache, 'firm'))).toEqual([]);

  cutOff = false;
  const folder = await downloadModel('firm/model', hub);
  expect(readFileSync(join(folder, 'onnx/model.onnx'), 'utf8')).toBe('/firm/model/resolve/main/onnx/model.onnx');
  requests.length = 0;
  expect(await downloadModel('firm/model', hub)).toBe(folder);
  expect(requests).toEqual([]);
});

test('a model that cannot be fetched or loaded gives one warning and no embedder', async () => {
  const blocked = {
    HF_ENDPOINT: await serve((_, response) => response.writeHead(403).end()),
    XDG_CACHE_HOME: scratch(),
  };
  const damaged = { EMBEDDINGS_MODEL: writeFiles(scratch(), { 'model.onnx': 'not a model' }) };
  for (const env of [blocked, damaged]) {
    const warn = vi.fn();
    expect(await embedderFor(env, warn)).toBeNull();
    expect(warn.mock.calls).toEqual([[expect.stringContaining('keyword only')]]);
  }
});

test.skipIf(!existsSync(cachedModel))(
  'the local model puts like with like, whatever else is in the batch',
  async () => {
    const embedder = (await embedderFor({ EMBEDDINGS_MODEL: cachedModel }, vi.fn()))!;
    onTestFinished(() => embedder.close());
    const texts = ['Hotel costs are reimbursed.', 'Tier 1 capital absorbs losses. '.repeat(500), ''];
    const [hotel, capital] = await embedder.embed(texts, 'passage');
    const [question, alone] = await embedder.embed(['Who pays for my lodging?', texts[0]!], 'query');
    const cosine = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, index) => sum + value * b[index]!, 0);
    expect(cosine(question!, hotel!)).toBeGreaterThan(cosine(question!, capital!) + 0.2);
    expect(alone).toEqual(hotel);
  },
);
