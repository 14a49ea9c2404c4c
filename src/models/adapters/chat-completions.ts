import type { ChatCompletionMessageParam, ChatCompletionTool } from 'openai/resources/chat/completions';
import { z } from 'zod';
import { type ChatReply, type Message, newCallId, type ToolCall } from '../chat.js';
import { ErrorInBody, MalformedReply } from '../failure.js';
import type { Endpoint } from '../providers.js';
import { type Adapter, argumentsObject, count, type Decoded } from './adapter.js';
import { openAiClient } from './openai-client.js';

const toolCall = z.looseObject({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});

const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.looseObject({
    content: z.union([z.string(), z.array(z.looseObject({ text: z.string().optional() }))]).nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(toolCall).nullish(),
  }),
});

const completion = z.object({
  model: z.string().nullish(),
  choices: z.tuple([choice], z.unknown()),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      total_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
      cost: z.number().nonnegative().nullable().catch(null),
    })
    .nullish(),
});

/** OpenRouter reports a failure that comes after generation began with status 200. */
const failedBody = z.union([
  z.object({ error: z.looseObject({}) }),
  z.object({ choices: z.tuple([z.object({ error: z.looseObject({}) })]) }).transform((body) => body.choices[0]),
]);

export function connect(endpoint: Endpoint): Adapter<ChatCompletionMessageParam, ChatCompletionTool> {
  const client = openAiClient(endpoint);
  // No temperature and no tool_choice: each is refused or ignored by some provider.
  const fixed = {
    [endpoint.provider === 'groq' ? 'max_completion_tokens' : 'max_tokens']: endpoint.maxOutputTokens,
    ...(endpoint.effort && { reasoning_effort: endpoint.effort }),
  };
  return {
    encode: ({ system, messages, tools, schema }) => ({
      system,
      messages: messages.map(encodeMessage),
      tools: tools.map((tool) => ({ type: 'function', function: tool })),
      settings: {
        ...fixed,
        ...(schema && { response_format: { type: 'json_schema', json_schema: { ...schema, strict: true } } }),
        // Or OpenRouter may choose a host that ignores the schema.
        ...(schema && endpoint.provider === 'openrouter' && { provider: { require_parameters: true } }),
      },
    }),
    send: ({ system, messages, tools, settings }, signal) =>
      client.chat.completions.create(
        {
          model: endpoint.model,
          messages: [{ role: 'system', content: system }, ...messages],
          ...(tools.length > 0 && { tools }),
          ...settings,
        },
        { signal },
      ),
    decode,
  };
}

function encodeMessage(message: Message): ChatCompletionMessageParam {
  if (message.role === 'user') return { role: 'user', content: message.text };
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.raw) return message.raw as ChatCompletionMessageParam;
  const calls = message.calls.map(encodeCall);
  return { role: 'assistant', content: message.text, ...(calls.length > 0 && { tool_calls: calls }) };
}

function encodeCall({ id, name, arguments: text }: ToolCall) {
  const replayable = Object.keys(argumentsObject(text)).length > 0 ? text : '{}';
  return { id, type: 'function' as const, function: { name, arguments: replayable } };
}

function decode(body: unknown): Decoded {
  const failed = failedBody.safeParse(body);
  if (failed.success) throw new ErrorInBody(failed.data.error);
  const { model, choices, usage } = completion.parse(body);
  const [{ message, finish_reason: finish }] = choices;
  const { content, refusal, tool_calls: given, ...extras } = message;
  const text = Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');
  const calls = decodeCalls(given ?? []);
  // Gemini's thought signatures and OpenRouter's reasoning details ride in fields that only they know.
  const replayed = calls.map((call, index) => ({ ...given?.[index], ...encodeCall(call) }));
  const raw = {
    ...extras,
    role: 'assistant',
    content: content ?? '',
    ...(calls.length > 0 && { tool_calls: replayed }),
  };
  return {
    message: { role: 'assistant', text, calls, raw },
    stop: refusal ? 'refused' : stopOf(finish ?? 'stop'),
    reportedModel: model ?? null,
    tokens: {
      input: usage?.prompt_tokens ?? 0,
      // Gemini counts its thinking in the total alone.
      output: usage ? Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens) : 0,
      cacheRead: usage?.prompt_tokens_details?.cached_tokens ?? 0,
      cacheWrite: usage?.prompt_tokens_details?.cache_write_tokens ?? 0,
      costUsd: usage?.cost ?? null,
    },
  };
}

/** Some servers send empty or repeated ids, and some send the arguments as an object. */
function decodeCalls(given: z.output<typeof toolCall>[]): ToolCall[] {
  return given.map(({ id, function: { name, arguments: args } }, index) => ({
    id: id && given.findIndex((other) => other.id === id) === index ? id : newCallId(),
    name,
    arguments: typeof args === 'string' ? args : JSON.stringify(args ?? {}),
  }));
}

function stopOf(finish: string): ChatReply['stop'] {
  if (finish === 'error') throw new ErrorInBody({ message: 'finish_reason is "error"' });
  if (/malformed_function_call/i.test(finish)) throw new MalformedReply(finish);
  if (finish.startsWith('content_filter')) return 'refused';
  return ['stop', 'eos', 'tool_calls'].includes(finish) ? 'done' : 'cut_off';
}
