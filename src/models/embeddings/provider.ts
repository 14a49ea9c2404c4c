import OpenAI from 'openai';
import { z } from 'zod';
import { messageOf, PlainError } from '../../domain/errors.js';
import type { Embedder } from '../embedder.js';
import { toUnitLength } from './unit-length.js';

export interface EmbeddingProvider {
  name: string;
  baseUrl: string;
  model: string;
  apiKey: string | null;
}

/** Gemini's limit, the lowest of the providers'. */
const MAX_INPUTS = 100;
const MAX_CHARACTERS = 4_000;
/** Someone is waiting on a question, and keywords can answer it. */
const PATIENCE = { query: { timeout: 10_000, maxRetries: 1 }, passage: { timeout: 120_000, maxRetries: 5 } };

// Gemini leaves out an index of 0.
const embeddings = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) })),
});

/** Any server with OpenAI's embeddings endpoint. */
export function providerEmbedder(provider: EmbeddingProvider): Embedder {
  const client = clientFor(provider);
  const closed = new AbortController();

  async function request(texts: readonly string[], kind: 'query' | 'passage'): Promise<Float32Array[]> {
    const input = texts.map((text) => text.slice(0, MAX_CHARACTERS).toWellFormed() || ' ');
    const body = { model: provider.model, input, encoding_format: 'float' as const };
    const signal = AbortSignal.any([closed.signal]);
    const reply = embeddings.safeParse(await client.embeddings.create(body, { ...PATIENCE[kind], signal }));
    if (reply.data?.data.length !== texts.length) throw new Error('its reply does not hold a vector for each text');
    return reply.data.data
      .toSorted((a, b) => a.index - b.index)
      .map(({ embedding }) => toUnitLength(Float32Array.from(embedding)));
  }

  return {
    id: `${provider.name}/${provider.model}`,
    local: false,
    async embed(texts, kind) {
      const vectors: Float32Array[] = [];
      try {
        for (let start = 0; start < texts.length; start += MAX_INPUTS) {
          vectors.push(...(await request(texts.slice(start, start + MAX_INPUTS), kind)));
        }
      } catch (error) {
        const cause = provider.apiKey ? messageOf(error).replaceAll(provider.apiKey, '[key]') : messageOf(error);
        throw new PlainError(`Embeddings from ${provider.name} failed: ${cause}`);
      }
      return vectors;
    },
    close: async () => closed.abort(),
  };
}

/** The SDK adds keys and headers from OPENAI_* variables, whatever the server, so every header is set here. */
function clientFor({ baseUrl, apiKey }: EmbeddingProvider): OpenAI {
  const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: 'unused',
    logLevel: 'off',
    fetch: (url, init) => fetch(url, { ...init, headers }),
  });
}
