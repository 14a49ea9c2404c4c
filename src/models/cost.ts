import type { Usage } from '../domain/research.js';
import type { Price, ProviderName } from './providers.js';

/** List prices. docs/models.md gives the source of each. */
const PRICES: Readonly<Record<string, Price>> = {
  'anthropic/claude-sonnet-5-5': { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 },
  'groq/openai/gpt-oss-120b': { input: 0.15, output: 0.6 },
  'openai/gpt-6-luna': { input: 0.1, output: 0.5, cacheRead: 0.01, cacheWrite: 0.125 },
  'gemini/gemini-3.8-flash': { input: 1.5, output: 7.5 },
};

const FREE: Price = { input: 0, output: 0 };

export interface Tokens {
  /** All of the input, cached or not. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The provider's own figure, where it gives one. */
  costUsd: number | null;
}

/** Null when the price is not known. */
export function listPrice(provider: ProviderName, model: string, baseUrl: string): Price | null {
  return PRICES[`${provider}/${model}`] ?? (runsLocally(provider, model, baseUrl) ? FREE : null);
}

function runsLocally(provider: ProviderName, model: string, baseUrl: string): boolean {
  if (provider === 'ollama') return !model.endsWith('cloud');
  return provider === 'compatible' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(baseUrl).hostname);
}

export function usageOf(tokens: Tokens, price: Price | null): Usage {
  const costUsd = tokens.costUsd ?? (price && estimate(tokens, price));
  return { inputTokens: tokens.input, outputTokens: tokens.output, costUsd };
}

function estimate({ input, output, cacheRead, cacheWrite }: Tokens, price: Price): number {
  const fresh = Math.max(0, input - cacheRead - cacheWrite);
  const cached = cacheRead * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
  return (fresh * price.input + cached + output * price.output) / 1e6;
}
