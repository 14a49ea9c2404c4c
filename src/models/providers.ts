import type { Identity } from './identity.js';

type Api = 'chat-completions' | 'responses' | 'anthropic';

export interface Provider {
  /** How a message names it. */
  label: string;
  /** In a cloud, that of the default model. */
  api: Api;
  /** Null when it depends on the firm. */
  baseUrl: string | null;
  model: string;
  /** The one setting whose key it is sent; null when it needs no key. */
  keySetting: string | null;
  /** Reasoning counts against this limit, so a small one can leave no room for the answer. */
  maxOutputTokens: number;
}

export const PROVIDERS = {
  ollama: {
    label: 'Ollama',
    api: 'chat-completions',
    baseUrl: 'http://localhost:11434/v1',
    model: 'qwen3',
    keySetting: null,
    maxOutputTokens: 4096,
  },
  groq: {
    label: 'Groq',
    api: 'chat-completions',
    baseUrl: 'https://api.groq.com/openai/v1',
    model: 'openai/gpt-oss-120b',
    keySetting: 'GROQ_API_KEY',
    // The free tier counts the limit that is asked for against its 8,000 tokens a minute.
    maxOutputTokens: 2048,
  },
  gemini: {
    label: 'Gemini',
    api: 'chat-completions',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    model: 'gemini-3.8-flash',
    keySetting: 'GEMINI_API_KEY',
    maxOutputTokens: 8192,
  },
  openrouter: {
    label: 'OpenRouter',
    api: 'chat-completions',
    baseUrl: 'https://openrouter.ai/api/v1',
    model: 'openrouter/free',
    keySetting: 'OPENROUTER_API_KEY',
    maxOutputTokens: 8192,
  },
  openai: {
    label: 'OpenAI',
    // On Chat Completions, its current models take tools only with reasoning switched off.
    api: 'responses',
    baseUrl: 'https://api.openai.com/v1',
    model: 'gpt-6-luna',
    keySetting: 'OPENAI_API_KEY',
    maxOutputTokens: 8192,
  },
  anthropic: {
    label: 'Anthropic',
    api: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    model: 'claude-sonnet-5-5',
    keySetting: 'ANTHROPIC_API_KEY',
    maxOutputTokens: 8192,
  },
  azure: {
    label: 'Azure',
    api: 'responses',
    baseUrl: null,
    // A deployment has its model's name unless it is given another.
    model: 'gpt-6-luna',
    keySetting: 'AZURE_OPENAI_API_KEY',
    maxOutputTokens: 8192,
  },
  bedrock: {
    label: 'Amazon Bedrock',
    api: 'anthropic',
    baseUrl: null,
    model: 'anthropic.claude-sonnet-5-5',
    keySetting: 'AWS_BEARER_TOKEN_BEDROCK',
    maxOutputTokens: 8192,
  },
  vertex: {
    label: 'Vertex AI',
    api: 'chat-completions',
    baseUrl: null,
    model: 'google/gemini-3.8-flash',
    keySetting: 'VERTEX_API_KEY',
    maxOutputTokens: 8192,
  },
  compatible: {
    label: 'The model server',
    api: 'chat-completions',
    baseUrl: null,
    // A server that holds one model ignores the name.
    model: 'default',
    keySetting: null,
    maxOutputTokens: 4096,
  },
} as const satisfies Record<string, Provider>;

export type ProviderName = keyof typeof PROVIDERS;

/** US dollars for a million tokens. Cached input costs the same as other input unless it has its own price. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
}

/** One model at one provider, with everything needed to call it. */
export interface Endpoint {
  provider: ProviderName;
  api: Api;
  model: string;
  baseUrl: string;
  apiKey: string | null;
  /** Signs in to a cloud in place of a key. */
  identity: Identity | null;
  /** Anthropic wants it with a key that is not tied to one workspace. */
  workspaceId: string | null;
  maxOutputTokens: number;
  effort: 'low' | 'medium' | 'high' | null;
  /** For each attempt. */
  timeoutMs: number;
  retries: number;
  mask: boolean;
  price: Price | null;
  /** The names of this model's settings, for a remedy to give. */
  settings: Record<'provider' | 'model' | 'baseUrl' | 'key' | 'maxOutputTokens', string>;
}
