import { toResponseInputItems } from 'openai/lib/responses/ResponseInputItems';
import type { FunctionTool, ResponseInputItem, ResponseOutputItem } from 'openai/resources/responses/responses';
import { z } from 'zod';
import type { Message } from '../chat.js';
import { ErrorInBody } from '../failure.js';
import type { Endpoint } from '../providers.js';
import { type Adapter, count, type Decoded } from './adapter.js';
import { openAiClient } from './openai-client.js';

const response = z.object({
  model: z.string().nullish(),
  status: z.string(),
  error: z.looseObject({}).nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(z.looseObject({ type: z.string() })),
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      input_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
    })
    .nullish(),
});

const functionCall = z.object({ call_id: z.string(), name: z.string(), arguments: z.string() });

const outputMessage = z.object({
  phase: z.string().nullish(),
  content: z.array(z.object({ type: z.string(), text: z.string().default('') })),
});

export function connect(endpoint: Endpoint): Adapter<ResponseInputItem, FunctionTool> {
  const client = openAiClient(endpoint);
  const { model, effort } = endpoint;
  return {
    encode: ({ system, messages, tools, schema }) => ({
      system,
      messages: messages.flatMap(encodeMessage),
      // A strict schema may have no optional fields.
      tools: tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
      settings: {
        max_output_tokens: endpoint.maxOutputTokens,
        // OpenAI is asked to store nothing, so the model's reasoning travels with the conversation, encrypted.
        store: false,
        include: ['reasoning.encrypted_content'],
        ...(effort && { reasoning: { effort } }),
        ...(schema && { text: { format: { type: 'json_schema', ...schema, strict: true } } }),
      },
    }),
    send: ({ system, messages, tools, settings }, signal) =>
      client.responses.create(
        { model, instructions: system, input: messages, ...(tools.length > 0 && { tools }), ...settings },
        { signal },
      ),
    decode,
  };
}

function encodeMessage(message: Message): ResponseInputItem[] {
  if (message.role === 'user') return [{ role: 'user', content: message.text }];
  if (message.role === 'tool') return [{ type: 'function_call_output', call_id: message.callId, output: message.text }];
  if (message.raw) return message.raw as ResponseInputItem[];
  const calls = message.calls.map(({ id, ...call }) => ({ type: 'function_call' as const, call_id: id, ...call }));
  return message.text ? [{ role: 'assistant', content: message.text }, ...calls] : calls;
}

function decode(body: unknown): Decoded {
  const { model, status, error, incomplete_details: incomplete, output, usage } = response.parse(body);
  if (error) throw new ErrorInBody(error);
  const parts = output
    .flatMap((item) => (item.type === 'message' ? [outputMessage.parse(item)] : []))
    .flatMap((message) => (message.phase === 'commentary' ? [] : message.content));
  const calls = output
    .flatMap((item) => (item.type === 'function_call' ? [functionCall.parse(item)] : []))
    .map(({ call_id: id, ...call }) => ({ id, ...call }));
  const refused = incomplete?.reason === 'content_filter' || parts.some((part) => part.type === 'refusal');
  const raw = toResponseInputItems(output as unknown as ResponseOutputItem[]);
  return {
    message: { role: 'assistant', text: parts.map((part) => part.text).join(''), calls, raw },
    stop: refused ? 'refused' : status === 'completed' ? 'done' : 'cut_off',
    reportedModel: model ?? null,
    tokens: {
      input: usage?.input_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
      cacheRead: usage?.input_tokens_details?.cached_tokens ?? 0,
      cacheWrite: usage?.input_tokens_details?.cache_write_tokens ?? 0,
      costUsd: null,
    },
  };
}
