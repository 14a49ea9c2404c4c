import { z } from 'zod';
import { type AssistantMessage, newCallId, type ToolCall, type ToolDefinition } from './chat.js';
import { withoutLatex } from './latex.js';

const writtenCall = z
  .object({ name: z.string(), arguments: z.unknown().optional(), parameters: z.unknown().optional() })
  .transform(({ name, arguments: args, parameters }) => ({ name, args: args ?? parameters ?? {} }));
const writtenCalls = z.union([z.array(writtenCall), writtenCall.transform((call) => [call])]);

const TAGGED_CALL = /<tool_call>([\s\S]*?)(?:<\/tool_call>|$)/g;

/** Mends what a server leaves in a small model's text: its thinking, tool calls that it wrote out, and LaTeX. */
export function tidyReply(message: AssistantMessage, tools: readonly ToolDefinition[]): AssistantMessage {
  const text = withoutThinking(message.text);
  const calls = message.calls.length === 0 && tools.length > 0 ? callsIn(text, tools) : [];
  // The provider's own form has no such calls, so it could not be replayed beside their results.
  return calls.length > 0 ? { role: 'assistant', text: '', calls } : { ...message, text: withoutLatex(text) };
}

/** Takes off the thinking and a code fence around JSON. The JSON may quote a page, so nothing inside it is changed. */
export function tidyJson(message: AssistantMessage): AssistantMessage {
  const text = /^\s*(\{|```)/.test(message.text) ? message.text : message.text.replace(/^[\s\S]*?<\/think(ing)?>/i, '');
  return {
    ...message,
    text: text
      .trim()
      .replace(/^```\w*\s*([\s\S]*)```$/, '$1')
      .trim(),
  };
}

/** Some templates open the tag in the prompt, so only its end is in the reply. A cut-off reply has only its start. */
function withoutThinking(text: string): string {
  const afterLastEnd = text.split(/<\/think(?:ing)?>/i).at(-1) ?? '';
  return (afterLastEnd.split(/<think(?:ing)?>/i)[0] ?? '').trim();
}

function callsIn(text: string, tools: readonly ToolDefinition[]): ToolCall[] {
  const tagged = [...text.matchAll(TAGGED_CALL)].map(([, body = '']) => body);
  // A call that cannot be read is still a call, so that the model is told, and the asker never sees it as an answer.
  if (tagged.length > 0) return tagged.flatMap((body) => parseCalls(body) ?? [unreadable(body)]);
  const bare = parseCalls(text.replace(/^(?:```\w*|\[TOOL_CALLS\]|<\|python_tag\|>)|```$/g, '')) ?? [];
  return bare.every((call) => tools.some((tool) => tool.name === call.name)) ? bare : [];
}

function parseCalls(json: string): ToolCall[] | null {
  try {
    const calls = writtenCalls.parse(JSON.parse(json));
    if (calls.length === 0) return null;
    return calls.map(({ name, args }) => ({ id: newCallId(), name, arguments: JSON.stringify(args) }));
  } catch {
    return null;
  }
}

function unreadable(body: string): ToolCall {
  return { id: newCallId(), name: /"name":\s*"(\w+)"/.exec(body)?.[1] ?? 'unnamed', arguments: body };
}
