import { setTimeout as sleep } from 'node:timers/promises';
import { type ModelCall, NO_USAGE } from '../domain/research.js';
import type { Adapter, Decoded } from './adapters/adapter.js';
import { type ChatContext, type ChatRequest, type Model, ModelError } from './chat.js';
import { usageOf } from './cost.js';
import { diagnose, type Failure, TimedOut, withoutKey } from './failure.js';
import { tidyJson, tidyReply } from './loose-text.js';
import { Mask } from './masking.js';
import type { Endpoint } from './providers.js';

const FIRST_WAIT_MS = 500;
/** Past this, the next model will answer sooner. */
const MAX_WAIT_MS = 30_000;

/** An SDK is slow to load, so it is loaded by the first call that needs it. */
const ADAPTERS = {
  'chat-completions': () => import('./adapters/chat-completions.js'),
  responses: () => import('./adapters/responses.js'),
  anthropic: () => import('./adapters/anthropic.js'),
};

/** A language model behind an HTTP API. */
export function remoteModel(endpoint: Endpoint): Model {
  let connected: Promise<Adapter> | undefined;
  const refusedSchemas = new Set<string>();
  return {
    provider: endpoint.provider,
    name: endpoint.model,
    open(context) {
      const mask = endpoint.mask ? new Mask() : null;
      return async (request) => {
        connected ??= ADAPTERS[endpoint.api]().then(({ connect }) => connect(endpoint));
        const call = { ...context, endpoint, adapter: await connected, request: mask?.hide(request) ?? request };
        const result = await inSchemaModeIfOffered(call, refusedSchemas);
        if ('cause' in result) throw new ModelError(result.message, { cause: result.detail, kind: result.cause });
        const { message, stop } = result;
        const tidy = request.schema ? tidyJson(message) : tidyReply(message, request.tools);
        return { message: mask?.reveal(tidy) ?? tidy, stop };
      };
    },
  };
}

interface Call extends ChatContext {
  endpoint: Endpoint;
  adapter: Adapter;
  request: ChatRequest;
}

/** A model or server that refuses schema mode is given the schema in words, this time and from then on. */
async function inSchemaModeIfOffered(call: Call, refusedSchemas: Set<string>): Promise<Decoded | Failure> {
  const { schema, ...request } = call.request;
  if (schema === undefined) return withRetries(call);
  if (!refusedSchemas.has(schema.name)) {
    const result = await withRetries(call);
    if (!('cause' in result) || result.cause !== 'schema_mode') return result;
    refusedSchemas.add(schema.name);
  }
  const system = `${request.system}\n\nReply with JSON alone, which fits this schema: ${JSON.stringify(schema.schema)}`;
  return withRetries({ ...call, request: { ...request, system } });
}

async function withRetries(call: Call): Promise<Decoded | Failure> {
  const { signal, endpoint } = call;
  for (let retry = 0; ; retry += 1) {
    signal.throwIfAborted();
    const result = await attempt(call);
    signal.throwIfAborted();
    if (!('cause' in result)) return result;
    // The jitter keeps cases that failed together from coming back together.
    const waitMs = result.waitMs ?? Math.min(FIRST_WAIT_MS * 2 ** retry, MAX_WAIT_MS) * (1 - Math.random() / 4);
    if (!result.passing || retry >= endpoint.retries || waitMs > MAX_WAIT_MS) return result;
    await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

/** One request, recorded whatever comes of it. */
async function attempt({ endpoint, adapter, request, signal, record }: Call): Promise<Decoded | Failure> {
  const wire = adapter.encode(request);
  const started = performance.now();
  let result: Decoded | Failure;
  let outcome: Pick<ModelCall, 'reportedModel' | 'reply' | 'error' | 'usage'>;
  try {
    const body = await withDeadline(endpoint.timeoutMs, signal, (either) => adapter.send(wire, either));
    const reply = withoutKey(JSON.stringify(body), endpoint.apiKey);
    result = adapter.decode(body);
    outcome = {
      reportedModel: result.reportedModel,
      reply,
      error: null,
      usage: usageOf(result.tokens, endpoint.price),
    };
  } catch (error) {
    result = diagnose(error, endpoint, request);
    const cause = signal.aborted ? 'Stopped before the reply came.' : `${result.message} (${result.detail})`;
    outcome = { reportedModel: null, reply: null, error: cause, usage: NO_USAGE };
  }
  record({
    purpose: request.purpose,
    provider: endpoint.provider,
    requestedModel: endpoint.model,
    system: wire.system,
    tools: JSON.stringify(wire.tools),
    messages: wire.messages.map((message) => JSON.stringify(message)),
    settings: flatten(wire.settings),
    milliseconds: Math.round(performance.now() - started),
    ...outcome,
  });
  return result;
}

/** The record keeps plain values under dotted names, such as `reasoning.effort`, and a schema as JSON text. */
function flatten(settings: object, prefix = ''): ModelCall['settings'] {
  const entries = Object.entries(settings).flatMap(([name, value]) => {
    if (name === 'schema') return [[prefix + name, JSON.stringify(value)]];
    if (Array.isArray(value)) return [[prefix + name, value.join()]];
    return typeof value === 'object' ? Object.entries(flatten(value, `${prefix}${name}.`)) : [[prefix + name, value]];
  });
  return Object.fromEntries(entries);
}

/** One limit for the whole attempt, since an SDK's own leaves out parts of it, such as signing in. */
async function withDeadline<T>(ms: number, signal: AbortSignal, run: (either: AbortSignal) => Promise<T>): Promise<T> {
  const either = new AbortController();
  const stop = (): void => either.abort();
  const timer = setTimeout(stop, ms);
  signal.addEventListener('abort', stop);
  try {
    return await run(either.signal);
  } catch (error) {
    throw either.signal.aborted ? new TimedOut(`No reply in ${ms} ms`) : error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
}
