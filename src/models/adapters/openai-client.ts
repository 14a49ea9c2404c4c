import OpenAI from 'openai';
import type { Endpoint } from '../providers.js';
import { fetchWith } from './http.js';

/** Every option is given, or the SDK would fill it from the environment with what belongs to OpenAI alone. */
export function openAiClient(endpoint: Endpoint): OpenAI {
  const { baseUrl, apiKey, timeoutMs } = endpoint;
  return new OpenAI({
    baseURL: baseUrl,
    // The SDK insists on a key, but only the headers below are sent.
    apiKey: apiKey ?? 'none',
    adminAPIKey: null,
    organization: null,
    project: null,
    fetch: fetchWith(endpoint, apiKey === null ? {} : { authorization: `Bearer ${apiKey}` }),
    timeout: timeoutMs,
    maxRetries: 0,
    logLevel: 'off',
  });
}
