import { z } from 'zod';
import { messageOf } from '../domain/errors.js';
import type { ChatRequest } from './chat.js';
import { type Endpoint, PROVIDERS } from './providers.js';

const MAX_DETAIL_CHARACTERS = 2000;

export class TimedOut extends Error {}

export class ReplyTooLarge extends Error {}

/** A cloud's library found no credentials, or could not exchange them for a token. */
export class SignInFailed extends Error {}

/** The provider threw away a reply because its tool call or its JSON was malformed. */
export class MalformedReply extends Error {}

/** A failure that came with status 200. It has the fields of an SDK's error, so that both are read alike. */
export class ErrorInBody extends Error {
  readonly status: number;

  constructor(readonly error: Record<string, unknown>) {
    super('The reply holds an error');
    this.status = typeof error.code === 'number' ? error.code : 502;
  }
}

export interface Failure {
  cause: Cause;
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
  | 'sign_in'
  | 'credit'
  | 'spend_limit'
  | 'filtered'
  | 'workspace'
  | 'data_policy'
  | 'model'
  | 'schema_mode'
  | 'size'
  | 'request'
  | 'rate'
  | 'down'
  | 'timeout'
  | 'unreachable'
  | 'malformed'
  | 'oversized'
  | 'garbled';

const PASSING: readonly Cause[] = ['rate', 'down', 'timeout', 'unreachable', 'malformed', 'garbled'];

/** What the errors of both SDKs have in common. */
const httpError = z.object({ status: z.number(), error: z.unknown(), headers: z.instanceof(Headers).optional() });

export function diagnose(error: unknown, endpoint: Endpoint, request: ChatRequest): Failure {
  const http = httpError.safeParse(error).data;
  const said =
    http?.error === undefined
      ? causes(error).map(messageOf).join(': ')
      : `${http.status} ${JSON.stringify(http.error)}`;
  const cause = http ? causeOfStatus(http.status, said, request) : causeOfThrow(error);
  return {
    cause,
    message: explain(cause, endpoint, request, http?.status),
    detail: withoutKey(said, endpoint.apiKey).slice(0, MAX_DETAIL_CHARACTERS).toWellFormed(),
    passing: PASSING.includes(cause),
    waitMs: requestedWait(http?.headers, said),
  };
}

const MALFORMED = /tool_use_failed|output_parse_failed|json_validate_failed|Failed to parse input at pos/;
const NAMES_SCHEMA_MODE = /response.?format|schema|output_config|text\.format|structured.output|requested parameters/i;

function causeOfStatus(status: number, said: string, request: ChatRequest): Cause {
  // Groq's and llama.cpp's. First, because they quote the model, which may have written any of the words below.
  if (MALFORMED.test(said)) return 'malformed';
  if (status === 402 || /insufficient_quota|credit balance/i.test(said)) return 'credit';
  if (/specified (workspace )?API usage limits/i.test(said)) return 'spend_limit';
  if (/"content_filter"/.test(said)) return 'filtered';
  if (/anthropic-workspace-id/i.test(said)) return 'workspace';
  if (status === 404 && /data policy/i.test(said)) return 'data_policy';
  if (status === 401 || status === 403 || /API.key.(not valid|invalid|expired)|valid API key/i.test(said)) return 'key';
  if (status === 429) return 'rate';
  if (status === 413 || /context.(length|size|window)|prompt is too long/i.test(said)) return 'size';
  if (request.schema && NAMES_SCHEMA_MODE.test(said)) return 'schema_mode';
  if (status === 404 || status === 410 || /model_not_found|decommissioned|not a valid model/i.test(said))
    return 'model';
  if (status === 408 || status === 409 || status >= 500) return 'down';
  return status < 400 ? 'garbled' : 'request';
}

function causeOfThrow(error: unknown): Cause {
  const chain = causes(error);
  if (chain.some((link) => link instanceof ReplyTooLarge)) return 'oversized';
  if (chain.some((link) => link instanceof SignInFailed)) return 'sign_in';
  // The SDKs report Node's time-outs and their own, which can beat ours, in these words and with no cause.
  if (error instanceof TimedOut || /^(Request timed|Timed) out/.test(messageOf(error))) return 'timeout';
  if (error instanceof MalformedReply) return 'malformed';
  // A failure of the network is wrapped around the system's own error; one of parsing stands alone.
  return chain.length > 1 ? 'unreachable' : 'garbled';
}

function explain(cause: Cause, endpoint: Endpoint, request: ChatRequest, status: number | undefined): string {
  const { label } = PROVIDERS[endpoint.provider];
  const { provider, model, baseUrl, key, maxOutputTokens } = endpoint.settings;
  const pull = endpoint.provider === 'ollama' ? `Run "ollama pull ${endpoint.model}", or set` : 'Set';
  const messages: Record<Cause, string> = {
    sign_in: `Could not sign in to ${label} with this machine's identity. Give it one, as docs/models.md describes, or set ${key}.`,
    key: endpoint.identity
      ? `${label} did not let this machine's identity use ${endpoint.model} (HTTP ${status}). Give it a role that may call the model.`
      : `${label} did not accept the API key (HTTP ${status}). Set ${key} to a valid key that may use ${endpoint.model}.`,
    credit: `${label} says that the account has no credit or quota left. Add credit, or change ${provider}.`,
    spend_limit: `${label} says that the account has reached the spending limit that was set for it. Raise the limit in its console.`,
    filtered: `The content filter of ${label} blocked the request. Try other words, or have the filter's settings changed.`,
    workspace: `${label} wants to know which workspace this key is to use. Set ANTHROPIC_WORKSPACE_ID to that workspace's id.`,
    data_policy: `${label} has no host for ${endpoint.model} that the account's privacy settings allow. Set ${model} to another model, or change those settings.`,
    schema_mode: `${label} does not offer replies in a fixed JSON form with ${endpoint.model}.`,
    model: `${label} did not find the model ${endpoint.model}: it may be retired or misspelt. ${pull} ${model} to a current model, and check ${baseUrl} if it is set.`,
    size: `${label} says that the request is too large for the model's context or the account's limits. Ask a narrower question, lower ${maxOutputTokens}, or use a larger context or plan.`,
    request: `${label} refused the request (HTTP ${status}). Check that ${model} names a model that can ${request.tools.length > 0 ? 'call tools' : 'chat'}.`,
    rate: `${label} is refusing requests because its rate limit was reached. Wait and ask again, or raise the account's limits.`,
    down: `${label} is failing or overloaded (HTTP ${status}). Ask again later.`,
    timeout: `${label} timed out. Ask again, check the network, or raise MODEL_TIMEOUT_SECONDS from ${endpoint.timeoutMs / 1000}.`,
    unreachable: `${label} could not be reached. Check that it is running, and check ${baseUrl}, the network and any proxy.`,
    malformed: request.schema
      ? `${label} says that the model's reply was not in the form asked for. Ask again, or set ${model} to a stronger model.`
      : `${label} could not read the model's tool call. Ask again, or set ${model} to a model that is better with tools.`,
    oversized: `${label} sent a reply far longer than ${maxOutputTokens} allows, so it was not read. Check that ${baseUrl} is the address of its API.`,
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

/** An error, its cause, and so on. */
function causes(error: unknown): unknown[] {
  return error instanceof Error && error.cause !== undefined ? [error, ...causes(error.cause)] : [error];
}

/** Some servers repeat the key that they refuse. */
export function withoutKey(text: string, apiKey: string | null): string {
  // A very short key is a placeholder for a server that needs none, and would match ordinary words.
  return apiKey !== null && apiKey.length >= 8 ? text.replaceAll(apiKey, '[key]') : text;
}
