import { sha256 } from '../../src/domain/hash.js';
import { chatCompletion, isRaw, jsonServer, type RawReply, type Received, type ServerTurn } from './model-server.js';
import { argumentText, expand } from './scripted-model.js';

// Loopback stand-ins that refuse what each provider is documented to refuse, in that provider's own form of error.

export const PROVIDER_NAMES = ['ollama', 'groq', 'gemini', 'openrouter', 'openai', 'anthropic', 'compatible'] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

type Played = Exclude<ServerTurn, RawReply>;

interface Contract {
  base: string;
  route: string;
  keySetting: string | null;
  models: string[];
  /** Each rule is [is it broken, what the provider says]. */
  rules(body: any): [boolean, string][];
  reply(turn: Played, body: any): unknown;
}

const THINKING = [{ type: 'reasoning.encrypted', data: 'opaque' }];
const assistants = (body: any) => body.messages.filter((message: any) => message.role === 'assistant');
const callers = (body: any) => assistants(body).filter((message: any) => message.tool_calls);
const isJsonObject = (text: string) => {
  try {
    return JSON.parse(text).constructor === Object;
  } catch {
    return false;
  }
};

/** What schema mode refuses everywhere: an object with optional or further fields, and bounds. */
function isLoose(schema: any): boolean {
  if (typeof schema !== 'object' || schema === null) return false;
  if (schema.type === 'array') return 'maxItems' in schema || isLoose(schema.items);
  if (schema.type !== 'object') return ['minimum', 'maximum', 'minLength', 'maxLength'].some((key) => key in schema);
  const fields = Object.entries(schema.properties);
  const optional = fields.some(([name]) => !schema.required?.includes(name));
  return optional || schema.additionalProperties !== false || fields.some(([, field]) => isLoose(field));
}

function chatRules(body: any): [boolean, string][] {
  const made = callers(body).flatMap((message: any) => message.tool_calls.map((call: any) => call.id));
  const answered = body.messages.flatMap((message: any) => (message.role === 'tool' ? [message.tool_call_id] : []));
  return [
    [made.join() !== answered.join(), 'each tool call needs one tool message'],
    [made.includes('') || new Set(made).size < made.length, 'tool call ids must be distinct'],
    [body.messages.at(-1).role === 'assistant', 'the last message may not be the assistant’s'],
    [isLoose(body.response_format?.json_schema.schema), 'invalid schema for response_format'],
    [body.response_format && !/^\w+$/.test(body.response_format.json_schema.name ?? ''), 'a schema needs a name'],
    [body.tools?.length === 0, 'tools may not be empty'],
    ['temperature' in body || 'tool_choice' in body, 'unsupported parameter'],
  ];
}

function chat(base: string, keySetting: string | null, model: string, more: Partial<Contract> = {}): Contract {
  return {
    base,
    route: '/chat/completions',
    keySetting,
    models: [model],
    reply: (turn, body) => chatCompletion(turn, body.model),
    ...more,
    rules: (body) => [...chatRules(body), ...(more.rules?.(body) ?? [])],
  };
}

/** What a thinking block is bound to: the system prompt, the tools and every message before it. */
const binding = (body: any, upTo: number) =>
  sha256(JSON.stringify([body.system, body.tools, body.messages.slice(0, upTo)]));
const blocks = (message: any, type: string) => message?.content.filter((block: any) => block.type === type) ?? [];
let ids = 0;

const CONTRACTS: Record<ProviderName, Contract> = {
  compatible: chat('/v1', 'MODEL_API_KEY', 'default'),
  ollama: chat('/v1', null, 'qwen3', {
    rules: (body) => [
      [!('max_tokens' in body), 'only max_tokens limits the output'],
      [
        callers(body).some((message: any) =>
          message.tool_calls.some((call: any) => !isJsonObject(call.function.arguments)),
        ),
        'invalid tool call arguments',
      ],
    ],
  }),
  groq: chat('/openai/v1', 'GROQ_API_KEY', 'openai/gpt-oss-120b', {
    rules: (body) => [
      [body.messages.some((message: any) => 'name' in message), 'messages[].name is unsupported'],
      [body.response_format && body.tools, 'json mode cannot be combined with tool/function calling'],
      ['logprobs' in body || 'logit_bias' in body || 'top_logprobs' in body, 'unsupported parameter'],
      [!(JSON.stringify(body).length / 4 + body.max_completion_tokens <= 8000), 'over the free tier’s tokens a minute'],
    ],
  }),
  gemini: chat('/v1beta/openai', 'GEMINI_API_KEY', 'gemini-3.8-flash', {
    rules: (body) => [
      [
        callers(body).some(
          (message: any) => message.tool_calls[0].extra_content?.google.thought_signature !== 'signed',
        ),
        'Function call is missing a thought_signature',
      ],
    ],
    reply(turn, body) {
      const completion = chatCompletion(turn, body.model);
      // Four of the ten tokens are thinking, which only the total includes.
      completion.usage.completion_tokens = 6;
      const [choice] = completion.choices;
      for (const call of choice.message.tool_calls ?? []) call.id = '';
      if (choice.finish_reason !== 'tool_calls') return completion;
      choice.finish_reason = 'stop';
      choice.message.tool_calls[0].extra_content = { google: { thought_signature: 'signed' } };
      return completion;
    },
  }),
  openrouter: chat('/api/v1', 'OPENROUTER_API_KEY', 'openrouter/free', {
    rules: (body) => [
      [
        callers(body).some((message: any) => JSON.stringify(message.reasoning_details) !== JSON.stringify(THINKING)),
        'reasoning_details must be passed back whole',
      ],
    ],
    reply(turn, body) {
      const completion = chatCompletion(turn, `routed/${body.model}`);
      completion.choices[0].message.reasoning_details = THINKING;
      completion.usage.cost = 0.00042;
      return completion;
    },
  }),
  openai: {
    base: '/v1',
    route: '/responses',
    keySetting: 'OPENAI_API_KEY',
    models: ['gpt-6-luna'],
    rules(body) {
      const items = (type: string) => body.input.filter((item: any) => item.type === type);
      const callIds = (type: string) => items(type).map((item: any) => item.call_id);
      const firstCall = body.input.findIndex((item: any) => item.type === 'function_call');
      return [
        ['temperature' in body || 'max_tokens' in body, 'unsupported parameter'],
        ['response_format' in body, 'this parameter has moved to text.format'],
        [isLoose(body.text?.format.schema), 'invalid schema for text.format'],
        [callIds('function_call').join() !== callIds('function_call_output').join(), 'No tool output found'],
        [firstCall >= 0 && body.input[firstCall - 1].type !== 'reasoning', 'a call came without its reasoning item'],
        [items('reasoning').some((item: any) => !item.encrypted_content), 'items are not stored when store is false'],
        [
          (body.tools ?? []).some((tool: any) => !tool.name || tool.strict !== false),
          'invalid schema for a strict tool',
        ],
      ];
    },
    reply(turn, body) {
      const { text, calls, stop } = expand(turn);
      const encrypted = body.include?.includes('reasoning.encrypted_content') ? 'opaque' : null;
      const content = [
        stop === 'refused' ? { type: 'refusal', refusal: 'No.' } : { type: 'output_text', text, annotations: [] },
      ];
      return {
        object: 'response',
        model: body.model,
        status: stop === 'cut_off' ? 'incomplete' : 'completed',
        incomplete_details: stop === 'cut_off' ? { reason: 'max_output_tokens' } : null,
        error: null,
        output: [
          { type: 'reasoning', id: `rs_${++ids}`, summary: [], encrypted_content: encrypted },
          ...calls.map(([name, args]) => ({
            type: 'function_call',
            call_id: `call_${++ids}`,
            name,
            arguments: argumentText(args),
          })),
          ...(calls.length > 0
            ? []
            : [{ type: 'message', id: `msg_${++ids}`, role: 'assistant', status: 'completed', content }]),
        ],
        usage: { input_tokens: 100, output_tokens: 10, input_tokens_details: { cached_tokens: 0 } },
      };
    },
  },
  anthropic: {
    base: '',
    route: '/v1/messages',
    keySetting: 'ANTHROPIC_API_KEY',
    models: ['claude-sonnet-5-5'],
    rules: (body) => [
      [!body.max_tokens, 'max_tokens is required'],
      ['temperature' in body || 'thinking' in body || 'tool_choice' in body, 'unsupported parameter'],
      [isLoose(body.output_config?.format?.schema), 'output_config.format.schema is not supported'],
      ['name' in (body.output_config?.format ?? {}), 'output_config.format.name: Extra inputs are not permitted'],
      [body.messages.at(-1).role !== 'user', 'prefill is not supported'],
      ...body.messages.flatMap((message: any, index: number): [boolean, string][] => {
        const made = blocks(message, 'tool_use').map((block: any) => block.id);
        const next = body.messages[index + 1]?.content.slice(0, made.length) ?? [];
        const [thinking] = blocks(message, 'thinking');
        return [
          [made.join() !== next.map((block: any) => block.tool_use_id).join(), 'tool_result must follow at once'],
          [blocks(message, 'text').some((block: any) => block.text === ''), 'text blocks must be non-empty'],
          [made.length > 0 && !thinking, 'a tool_use turn must start with its thinking block'],
          [thinking && thinking.signature !== binding(body, index), 'bound to a different conversation'],
        ];
      }),
    ],
    reply(turn, body) {
      const { text, calls, stop } = expand(turn);
      const uses = calls.map(([name, args]) => ({
        type: 'tool_use',
        id: `toolu_${++ids}`,
        name,
        input: typeof args === 'string' ? {} : args,
      }));
      return {
        type: 'message',
        role: 'assistant',
        model: body.model,
        content: [
          { type: 'thinking', thinking: 'Hmm.', signature: binding(body, body.messages.length) },
          { type: 'text', text },
          ...uses,
        ],
        stop_reason: { done: uses.length > 0 ? 'tool_use' : 'end_turn', cut_off: 'max_tokens', refused: 'refusal' }[
          stop
        ],
        usage: { input_tokens: 20, cache_read_input_tokens: 50, cache_creation_input_tokens: 30, output_tokens: 10 },
      };
    },
  },
};

/** An error as the provider shapes it. */
export function providerError(provider: ProviderName, status: number, message: string, more: object = {}): RawReply {
  if (provider === 'gemini') return { status, body: [{ error: { code: status, message, ...more } }] };
  if (provider === 'anthropic') return { status, body: { type: 'error', error: { type: 'api_error', message } } };
  return { status, body: { error: { message, ...more } } };
}

/** The refusal of a request that breaks one of the API's rules. */
export function refuseBody(provider: ProviderName, body: any): RawReply | undefined {
  const broken = CONTRACTS[provider].rules(body).find(([isBroken]) => isBroken);
  return broken && providerError(provider, 400, broken[1]);
}

export function replyAs(provider: ProviderName, turn: ServerTurn, body: any): RawReply {
  return isRaw(turn) ? turn : { status: 200, body: CONTRACTS[provider].reply(turn, body) };
}

/** How one account or server differs from the usual. */
export interface Quirks {
  /** The Anthropic key has no workspace of its own, so each request must name this one. */
  workspace?: string;
  /** The model has no schema mode. */
  noSchemaMode?: boolean;
  /** In tokens of four characters. Past it, Ollama drops the oldest messages in silence, and others refuse. */
  context?: number;
  models?: string[];
}

const NO_SCHEMA_MODE: Partial<Record<ProviderName, [number, string]>> = {
  groq: [400, 'This model does not support response format `json_schema`.'],
  openrouter: [404, 'No endpoints found that can handle the requested parameters.'],
  openai: [400, "Invalid parameter: 'text.format' of type 'json_schema' is not supported with this model."],
  anthropic: [400, 'output_config.format: Extra inputs are not permitted'],
};

export const schemaIn = (body: any) =>
  (body.response_format?.json_schema ?? body.text?.format ?? body.output_config?.format)?.schema;

type Scripted = ServerTurn | null | ((body: any) => ServerTurn);

/** Plays `script`, and repeats its last turn. A turn of null never answers. */
export async function providerServer(provider: ProviderName, script: Scripted[], quirks: Quirks = {}) {
  const contract = CONTRACTS[provider];
  const key = `test-key-for-${provider}`;
  const left = [...script];

  function refusal({ path, headers, body }: Received): RawReply | undefined {
    const sent = provider === 'anthropic' ? headers['x-api-key'] : headers.authorization?.replace('Bearer ', '');
    if (path !== contract.base + contract.route) return { status: 404, body: 'Not found' };
    if (contract.keySetting && sent !== key) {
      return providerError(provider, provider === 'gemini' ? 400 : 401, `API key not valid: ${sent}`);
    }
    if (provider === 'anthropic' && !headers['anthropic-version']) return providerError(provider, 400, 'no version');
    if (headers['anthropic-workspace-id'] !== quirks.workspace) {
      return providerError(provider, 400, 'anthropic-workspace-id is required for this API key');
    }
    if (!(quirks.models ?? contract.models).includes(body.model)) {
      return providerError(provider, 404, `no model ${body.model}`);
    }
    if (quirks.noSchemaMode && schemaIn(body)) {
      return providerError(provider, ...(NO_SCHEMA_MODE[provider] ?? [400, 'response_format is not supported']));
    }
    const overflows = () => JSON.stringify(body).length / 4 > (quirks.context ?? Infinity);
    while (provider === 'ollama' && overflows() && body.messages.length > 2) body.messages.splice(1, 1);
    if (overflows()) return providerError(provider, 400, 'the request exceeds the available context size');
    return refuseBody(provider, body);
  }

  const server = await jsonServer((request) => {
    const refused = refusal(request);
    if (refused) return refused;
    const next = left.length > 1 ? left.shift() : left[0];
    const turn = typeof next === 'function' ? next(request.body) : next;
    if (turn === null || turn === undefined) return new Promise(() => {});
    return replyAs(provider, turn, request.body);
  });
  const settings: Record<string, string> = {
    MODEL_PROVIDER: provider,
    MODEL_BASE_URL: server.origin + contract.base,
    ...(contract.keySetting && { [contract.keySetting]: key }),
  };
  return { ...server, settings, key, keySetting: contract.keySetting };
}
