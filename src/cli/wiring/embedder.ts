import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { messageOf, PlainError, UsageError } from '../../domain/errors.js';
import type { Embedder } from '../../models/embedder.js';
import { downloadModel } from '../../models/embeddings/download.js';
import { DEFAULT_LOCAL_MODEL, openLocalEmbedder } from '../../models/embeddings/local.js';
import type { EmbeddingProvider } from '../../models/embeddings/provider.js';
import { type Environment, readSettings } from '../settings.js';

type ProviderName = 'openai' | 'gemini' | 'openrouter' | 'ollama' | 'compatible';

const PROVIDERS: Record<ProviderName, { baseUrl?: string; model?: string; key?: string }> = {
  openai: { baseUrl: 'https://api.openai.com/v1', model: 'text-embedding-3-small', key: 'OPENAI_API_KEY' },
  gemini: {
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai/',
    model: 'gemini-embedding-001',
    key: 'GEMINI_API_KEY',
  },
  openrouter: {
    baseUrl: 'https://openrouter.ai/api/v1',
    model: 'openai/text-embedding-3-small',
    key: 'OPENROUTER_API_KEY',
  },
  ollama: { baseUrl: 'http://localhost:11434/v1', model: 'embeddinggemma' },
  compatible: {},
};

const SETTINGS = {
  EMBEDDINGS: z.enum(['local', 'none', 'openai', 'gemini', 'openrouter', 'ollama', 'compatible']).default('local'),
  EMBEDDINGS_MODEL: z.string().optional(),
  EMBEDDINGS_BASE_URL: z.url({ protocol: /^https?$/ }).optional(),
  EMBEDDINGS_CORES: z.coerce.number().int().min(1).optional(),
};

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Null for EMBEDDINGS=none or, after one warning, when the local model cannot be had. */
export async function embedderFor(env: Environment, warn: (message: string) => void): Promise<Embedder | null> {
  const settings = readSettings(env, SETTINGS);
  if (settings.EMBEDDINGS === 'none') return null;
  if (settings.EMBEDDINGS !== 'local') {
    const provider = providerFor(settings.EMBEDDINGS, env);
    const { providerEmbedder } = await import('../../models/embeddings/provider.js');
    return providerEmbedder(provider);
  }
  const model = settings.EMBEDDINGS_MODEL ?? DEFAULT_LOCAL_MODEL;
  try {
    const folder = await modelFolder(model, env);
    return await openLocalEmbedder(basename(folder), folder, settings.EMBEDDINGS_CORES);
  } catch (error) {
    warn(
      `The embedding model is not available, so search is by keyword only (${messageOf(error)}). ` +
        'Set EMBEDDINGS_MODEL to a folder that holds it, or EMBEDDINGS=none.',
    );
    return null;
  }
}

async function modelFolder(model: string, env: Environment): Promise<string> {
  if (existsSync(model)) return resolve(model);
  if (!HUB_NAME.test(model)) throw new PlainError(`${model} is neither a folder nor a Hugging Face name`);
  const userCache = env.XDG_CACHE_HOME ?? env.LOCALAPPDATA ?? join(homedir(), '.cache');
  const cache = join(userCache, 'countersign', 'models');
  return downloadModel(model, { endpoint: env.HF_ENDPOINT ?? 'https://huggingface.co', cache });
}

function providerFor(name: ProviderName, env: Environment): EmbeddingProvider {
  const defaults = PROVIDERS[name];
  // The chat model's address serves for embeddings only when it is the same provider's.
  const chatUrl = (env.MODEL_PROVIDER ?? name) === name ? env.MODEL_BASE_URL : undefined;
  const baseUrl = env.EMBEDDINGS_BASE_URL ?? chatUrl ?? defaults.baseUrl;
  const model = env.EMBEDDINGS_MODEL ?? defaults.model;
  if (!baseUrl) throw new UsageError(`EMBEDDINGS=${name} needs EMBEDDINGS_BASE_URL.`);
  if (!model) throw new UsageError(`EMBEDDINGS=${name} needs EMBEDDINGS_MODEL.`);
  const keyName = name === 'compatible' && baseUrl === chatUrl ? 'MODEL_API_KEY' : defaults.key;
  const apiKey = env.EMBEDDINGS_API_KEY ?? (keyName && env[keyName]) ?? null;
  if (defaults.key && !apiKey) throw new UsageError(`EMBEDDINGS=${name} needs ${defaults.key}.`);
  return { name, baseUrl, model, apiKey };
}
