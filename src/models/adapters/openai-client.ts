import OpenAI from 'openai';
import type { Endpoint } from '../providers.js';
import { fetchFor } from './http.js';

/** Every option is given, or the SDK would fill it from the environment with what belongs to OpenAI alone. */
export function openAiClient(endpoint: Endpoint): OpenAI {
  const { baseUrl, timeoutMs } = endpoint;
  return new OpenAI({
    baseURL: baseUrl,
    // The SDK insists on a key, but `fetchFor` chooses what is sent.
    apiKey: 'none',
    adminAPIKey: null,
    organization: null,
    project: null,
    fetch: fetchFor(endpoint),
    timeout: timeoutMs,
    maxRetries: 0,
    logLevel: 'off',
  });
}
