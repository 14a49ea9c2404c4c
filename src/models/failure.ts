import { z } from 'zod';
import { messageOf } from '../domain/errors.js';
import { type Endpoint, PROVIDERS } from './providers.js';

const MAX_DETAIL_CHARACTERS = 2000;

export class TimedOut extends Error {}

/** The provider threw away a reply because its tool call was malformed. */
export class BadToolCall extends Error {}

/** A failure that came with status 200. It has the fields of an SDK's error, so that both are read alike. */
export class ErrorInBody extends Error {
  readonly status: number;

  constructor(readonly error: Record<string, unknown>) {
    super('The reply holds an error');
    this.status = typeof error.code === 'number' ? error.code : 502;
  }
}

export interface Failure {
  /** The cause and the remedy, in our own words. */
  message: string;
  /** The provider's words, for the record alone: they can quote the prompt or a draft. */
  detail: string;
  /** Worth another attempt. */
  passing: boolean;
  /** The wait that the provider asked for. */
  waitMs: number | null;
}

type Cause =
  | 'key'
  | 'credit'
  | 'model'
  | 'size'
  | 'request'
  | 'rate'
  | 'down'
  | 'timeout'
  | 'unreachable'
  | 'tool_call'
  | 'garbled';

const PASSING: readonly Cause[] = ['rate', 'down', 'timeout', 'unreachable', 'tool_call', 'garbled'];

/** What the errors of both SDKs have in common. */
const httpError = z.object({ status: z.number(), error: z.unknown(), headers: z.instanceof(Headers).optional() });

export function diagnose(error: unknown, endpoint: Endpoint): Failure {
  const http = httpError.safeParse(error).data;
  const said = http?.error === undefined ? causeChain(error) : `${http.status} ${JSON.stringify(http.error)}`;
  const cause = http ? causeOfStatus(http.status, said) : causeOfThrow(error);
  return {
    message: explain(cause, endpoint, http?.status),
    detail: withoutKey(said, endpoint.apiKey).slice(0, MAX_DETAIL_CHARACTERS).toWellFormed(),
    passing: PASSING.includes(cause),
    waitMs: requestedWait(http?.headers, said),
  };
}

function causeOfStatus(status: number, said: string): Cause {
  // Groq's and llama.cpp's. First, because they quote the model, which may have written any of the words below.
  if (/tool_use_failed|Failed to parse input at pos/.test(said)) return 'tool_call';
  if (status === 402 || /insufficient_quota|credit balance/i.test(said)) return 'credit';
  if (status === 401 || status === 403 || /API.key.(not valid|invalid|expired)|valid API key/i.test(said)) return 'key';
  if (status === 429) return 'rate';
  if (status === 413 || /context.(length|size|window)|prompt is too long/i.test(said)) return 'size';
  if (status === 404 || status === 410 || /model_not_found|decommissioned|not a valid model/i.test(said))
    return 'model';
  if (status === 408 || status === 409 || status >= 500) return 'down';
  return status < 400 ? 'garbled' : 'request';
}

function causeOfThrow(error: unknown): Cause {
  // The SDKs report Node's time-outs and their own, which can beat ours, in these words and with no cause.
  if (error instanceof TimedOut || /^(Request timed|Timed) out/.test(messageOf(error))) return 'timeout';
  if (error instanceof BadToolCall) return 'tool_call';
  // A failure of the network is wrapped around the system's own error; one of parsing stands alone.
  return error instanceof Error && error.cause !== undefined ? 'unreachable' : 'garbled';
}

function explain(cause: Cause, endpoint: Endpoint, status: number | undefined): string {
  const { label } = PROVIDERS[endpoint.provider];
  const { provider, model, baseUrl, key, maxOutputTokens } = endpoint.settings;
  const pull = endpoint.provider === 'ollama' ? `Run "ollama pull ${endpoint.model}", or set` : 'Set';
  const messages: Record<Cause, string> = {
    key: `${label} did not accept the API key (HTTP ${status}). Set ${key} to a valid key that may use ${endpoint.model}.`,
    credit: `${label} says that the account has no credit or quota left. Add credit, or change ${provider}.`,
    model: `${label} did not find the model ${endpoint.model}: it may be retired or misspelt. ${pull} ${model} to a current model, and check ${baseUrl} if it is set.`,
    size: `${label} says that the request is too large for the model's context or the account's limits. Ask a narrower question, lower ${maxOutputTokens}, or use a larger context or plan.`,
    request: `${label} refused the request (HTTP ${status}). Check that ${model} names a model that can call tools. The ledger has the provider's reason.`,
    rate: `${label} is refusing requests because its rate limit was reached. Wait and ask again, or raise the account's limits.`,
    down: `${label} is failing or overloaded (HTTP ${status}). Ask again later.`,
    timeout: `${label} timed out. Ask again, check the network, or raise MODEL_TIMEOUT_SECONDS from ${endpoint.timeoutMs / 1000}.`,
    unreachable: `${label} could not be reached. Check that it is running, and check ${baseUrl}, the network and any proxy.`,
    tool_call: `${label} could not read the model's tool call. Ask again, or set ${model} to a model that is better with tools.`,
    garbled: `${label} sent something that is not a model's reply. Check that ${baseUrl} is the address of its API.`,
  };
  return messages[cause];
}

function requestedWait(headers: Headers | undefined, said: string): number | null {
  const milliseconds = headers?.get('retry-after-ms');
  if (milliseconds && Number(milliseconds) >= 0) return Number(milliseconds);
  // Gemini gives its wait in the body.
  const after = headers?.get('retry-after') ?? /"retryDelay":"([\d.]+)s"/.exec(said)?.[1];
  if (!after) return null;
  const wait = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}

function causeChain(error: unknown): string {
  const cause = error instanceof Error ? error.cause : undefined;
  return cause === undefined ? messageOf(error) : `${messageOf(error)}: ${causeChain(cause)}`;
}

/** Some servers repeat the key that they refuse. */
export function withoutKey(text: string, apiKey: string | null): string {
  // A very short key is a placeholder for a server that needs none, and would match ordinary words.
  return apiKey !== null && apiKey.length >= 8 ? text.replaceAll(apiKey, '[key]') : text;
}
