import { z } from 'zod';
import { UsageError } from '../../domain/errors.js';
import type { Model } from '../../models/chat.js';
import { listPrice } from '../../models/cost.js';
import { offlineModel, searchOnlyModel } from '../../models/offline/model.js';
import { type Endpoint, PROVIDERS, type Price, type ProviderName } from '../../models/providers.js';
import { remoteModel } from '../../models/remote.js';
import { type Environment, readSettings } from '../settings.js';
import { type Cloud, type Given, isCloud, type Route, routeInCloud } from './clouds.js';

const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int({ error }).min(min, { error }).max(max, { error });
};
const oneOf = <Name extends string>(names: readonly Name[]) =>
  z
    .string()
    .toLowerCase()
    .pipe(z.enum(names, { error: `must be one of ${names.join(', ')}` }));

const provider = oneOf<ProviderName | 'offline'>(['offline', ...(Object.keys(PROVIDERS) as ProviderName[])]);
const key = z.string().regex(/^[!-~]+$/, 'has a space or another character that no key has');
const dollars = z.coerce.number({ error: 'must be US dollars for a million tokens' }).nonnegative();
/** Node's fetch waits no longer than this for a reply. */
const timeout = z.coerce.number({ error: 'must be a number of seconds' }).positive().max(300, 'must be at most 300');
const address = z
  .url({ protocol: /^https?$/, error: 'must be an address that starts with http:// or https://' })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must not hold a user name or password');

/** The models to try, in order: the main one, any fallback, and last a plain search, which cannot be down. */
export function modelsFor(env: Environment): [Model, ...Model[]] {
  const main = endpointFor(env, 'MODEL_');
  if (main === null) return [offlineModel];
  const fallback = endpointFor(env, 'FALLBACK_MODEL_');
  return [remoteModel(main), ...(fallback ? [remoteModel(fallback)] : []), searchOnlyModel];
}

/** The second reader's model: the agent's, unless READER_ settings choose another. Null if that is the offline model. */
export function readerModelFor(env: Environment): Model | null {
  const agent = endpointFor(env, 'MODEL_');
  const name = optional(env, 'READER_PROVIDER', provider) ?? agent?.provider;
  const endpoint =
    agent !== null && name === agent.provider && env.READER_BASE_URL === undefined
      ? readerBeside(agent, env)
      : endpointFor({ ...env, READER_PROVIDER: name }, 'READER_');
  return endpoint && remoteModel(endpoint);
}

/** On the agent's own server, the reader shares its address and key. Only the same model shares its price and limits. */
function readerBeside(agent: Endpoint, env: Environment): Endpoint {
  const other = env.READER_MODEL && endpointFor({ ...env, MODEL_NAME: env.READER_MODEL }, 'MODEL_');
  const reader = other && other.model !== agent.model ? { ...other, ...defaultsOf(other) } : agent;
  const settings = {
    ...agent.settings,
    maxOutputTokens: 'READER_MAX_OUTPUT_TOKENS',
    ...(env.READER_MODEL && { model: 'READER_MODEL' }),
  };
  return { ...reader, ...tuningFor(env, 'READER_', reader), settings };
}

export function maxStepsFor(env: Environment): number {
  return readSettings(env, { MAX_STEPS: whole(1, 100).default(6) }).MAX_STEPS;
}

/** Null for the offline model. */
function endpointFor(env: Environment, prefix: string): Endpoint | null {
  const name = optional(env, `${prefix}PROVIDER`, provider) ?? 'offline';
  if (name === 'offline') return null;
  const defaults = PROVIDERS[name];
  const settings = {
    provider: `${prefix}PROVIDER`,
    model: prefix === 'READER_' ? 'READER_MODEL' : `${prefix}NAME`,
    baseUrl: `${prefix}BASE_URL`,
    key: defaults.keySetting ?? `${prefix}API_KEY`,
    maxOutputTokens: `${prefix}MAX_OUTPUT_TOKENS`,
  };
  const given = {
    settings,
    model: env[settings.model] ?? defaults.model,
    baseUrl: optional(env, settings.baseUrl, address),
    apiKey: name === 'ollama' ? null : optional(env, settings.key, key),
  };
  const route = isCloud(name) ? routeInCloud(env, name, given) : routeDirectly(name, given);
  // A model on the firm's own machine may be slow to load and to read a long prompt.
  const defaultSeconds = defaults.keySetting === null ? 180 : 60;
  const seconds = optional(env, 'MODEL_TIMEOUT_SECONDS', timeout) ?? defaultSeconds;
  return {
    provider: name,
    ...route,
    workspaceId: name === 'anthropic' ? optional(env, 'ANTHROPIC_WORKSPACE_ID', key) : null,
    ...tuningFor(env, prefix, defaultsOf({ provider: name, ...route })),
    timeoutMs: Math.ceil(seconds * 1000),
    retries: optional(env, 'MODEL_RETRIES', whole(0, 10)) ?? 2,
    mask: masks(env),
    settings,
  };
}

type Tuning = Pick<Endpoint, 'maxOutputTokens' | 'effort' | 'price'>;

function defaultsOf({ provider: name, model, baseUrl }: Pick<Endpoint, 'provider' | 'model' | 'baseUrl'>): Tuning {
  return { maxOutputTokens: PROVIDERS[name].maxOutputTokens, effort: null, price: listPrice(name, model, baseUrl) };
}

function tuningFor(env: Environment, prefix: string, defaults: Tuning): Tuning {
  return {
    maxOutputTokens: optional(env, `${prefix}MAX_OUTPUT_TOKENS`, whole(16, 128_000)) ?? defaults.maxOutputTokens,
    effort: optional(env, `${prefix}EFFORT`, oneOf(['low', 'medium', 'high'] as const)) ?? defaults.effort,
    price: priceFor(env, prefix) ?? defaults.price,
  };
}

/** Refuses to give the look of privacy while the same text goes out unmasked to be embedded. */
export function masks(env: Environment): boolean {
  const on = optional(env, 'MASK_IDENTIFIERS', oneOf(['on', 'off'])) === 'on';
  if (on && ['openai', 'gemini', 'openrouter'].includes(env.EMBEDDINGS ?? '')) {
    throw new UsageError(`MASK_IDENTIFIERS does not cover EMBEDDINGS=${env.EMBEDDINGS}. Set EMBEDDINGS=local.`);
  }
  return on;
}

function routeDirectly(name: Exclude<ProviderName, Cloud>, { model, apiKey, baseUrl, settings }: Given): Route {
  const { api, label, keySetting, baseUrl: usual } = PROVIDERS[name];
  const url = baseUrl ?? usual;
  if (url === null) {
    throw new UsageError(
      `${settings.provider} is ${name}, so set ${settings.baseUrl}, such as http://127.0.0.1:8080/v1.`,
    );
  }
  if (apiKey === null && keySetting !== null) {
    throw new UsageError(`${settings.provider} is ${name}, so set ${keySetting} to your ${label} API key.`);
  }
  // People paste the whole address of a route, and the SDK adds the route again.
  const route = name === 'anthropic' ? /\/v1(\/messages)?$/ : /\/(chat\/completions|responses)$/;
  const base = url.replace(/\/+$/, '').replace(route, '');
  const version = name === 'ollama' && new URL(base).pathname === '/' ? '/v1' : '';
  return { api, model, apiKey, baseUrl: base + version, identity: null };
}

function priceFor(env: Environment, prefix: string): Price | null {
  const input = optional(env, `${prefix}PRICE_INPUT`, dollars);
  const output = optional(env, `${prefix}PRICE_OUTPUT`, dollars);
  if (input !== null && output !== null) return { input, output };
  if (input === null && output === null) return null;
  throw new UsageError(`Set both ${prefix}PRICE_INPUT and ${prefix}PRICE_OUTPUT, or neither.`);
}

function optional<T>(env: Environment, name: string, schema: z.ZodType<T>): T | null {
  return readSettings(env, { [name]: schema.optional() })[name] ?? null;
}
