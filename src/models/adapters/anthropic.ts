import Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import type { ChatReply, Message } from '../chat.js';
import { MalformedReply } from '../failure.js';
import type { Endpoint } from '../providers.js';
import { type Adapter, argumentsObject, count, type Decoded } from './adapter.js';
import { fetchFor } from './http.js';

const API_VERSION = '2023-06-01';
const VERTEX_VERSION = 'vertex-2023-10-16';

const reply = z.object({
  model: z.string().nullish(),
  stop_reason: z.string().nullish(),
  content: z.array(z.looseObject({ type: z.string() })),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    })
    .nullish(),
});

const textBlock = z.object({ text: z.string() });
const toolUse = z.object({ id: z.string(), name: z.string(), input: z.unknown() });

interface Turn {
  role: 'user' | 'assistant';
  content: Anthropic.ContentBlockParam[];
}

export function connect(endpoint: Endpoint): Adapter<Turn, Anthropic.Tool> {
  const { model, effort, maxOutputTokens } = endpoint;
  const inVertex = endpoint.provider === 'vertex';
  const client = new Anthropic({
    baseURL: endpoint.baseUrl,
    // The SDK insists on a key, but `fetchFor` chooses what is sent.
    apiKey: 'none',
    authToken: null,
    fetch: fetchFor(endpoint, {
      ...(!inVertex && { 'anthropic-version': API_VERSION }),
      ...(endpoint.workspaceId && { 'anthropic-workspace-id': endpoint.workspaceId }),
    }),
    timeout: endpoint.timeoutMs,
    maxRetries: 0,
    logLevel: 'off',
    openTelemetry: false,
  });
  return {
    encode: ({ system, messages, tools, schema }) => {
      const output = {
        ...(effort && { effort }),
        ...(schema && { format: { type: 'json_schema', schema: schema.schema } }),
      };
      return {
        system,
        messages: turnsOf(messages),
        tools: tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: { ...parameters, type: 'object' } })),
        settings: {
          max_tokens: maxOutputTokens,
          // Writing to the cache costs extra, and only a tool loop sends the same start again.
          ...(tools.length > 0 && { cache_control: { type: 'ephemeral' } }),
          ...(Object.keys(output).length > 0 && { output_config: output }),
        },
      };
    },
    send({ system, messages, tools, settings }, signal) {
      const body = { system, messages, max_tokens: maxOutputTokens, ...(tools.length > 0 && { tools }), ...settings };
      // Vertex has the model in the path, and the version in the body.
      return inVertex
        ? client.post(`/models/${model}:rawPredict`, { body: { ...body, anthropic_version: VERTEX_VERSION }, signal })
        : client.messages.create({ model, ...body }, { signal });
    },
    decode,
  };
}

/** All the results of one reply's calls must come in a single user message. */
function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...blocksOf(message));
    else turns.push({ role, content: [...blocksOf(message)] });
  }
  return turns;
}

function blocksOf(message: Message): Anthropic.ContentBlockParam[] {
  if (message.role === 'user') return [{ type: 'text', text: message.text }];
  if (message.role === 'tool') {
    return [{ type: 'tool_result', tool_use_id: message.callId, content: message.text, is_error: message.isError }];
  }
  if (message.raw) return message.raw as Anthropic.ContentBlockParam[];
  const calls = message.calls.map(({ id, name, arguments: text }) => {
    return { type: 'tool_use' as const, id, name, input: argumentsObject(text) };
  });
  return message.text ? [{ type: 'text', text: message.text }, ...calls] : calls;
}

function decode(body: unknown): Decoded {
  const { model, stop_reason: reason, content, usage } = reply.parse(body);
  const text = content.map((block) => (block.type === 'text' ? textBlock.parse(block).text : '')).join('');
  const calls = content
    .flatMap((block) => (block.type === 'tool_use' ? [toolUse.parse(block)] : []))
    .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input ?? {}) }));
  const cacheRead = usage?.cache_read_input_tokens ?? 0;
  const cacheWrite = usage?.cache_creation_input_tokens ?? 0;
  const input = (usage?.input_tokens ?? 0) + cacheRead + cacheWrite;
  return {
    // Thinking blocks must go back unchanged, but an empty text block is refused.
    message: { role: 'assistant', text, calls, raw: content.filter((block) => block.text !== '') },
    stop: stopOf(reason ?? ''),
    reportedModel: model ?? null,
    tokens: { input, output: usage?.output_tokens ?? 0, cacheRead, cacheWrite, costUsd: null },
  };
}

function stopOf(reason: string): ChatReply['stop'] {
  if (reason === 'schema_enforcement_failed') throw new MalformedReply(reason);
  if (reason === 'refusal') return 'refused';
  return ['end_turn', 'tool_use', 'stop_sequence'].includes(reason) ? 'done' : 'cut_off';
}
