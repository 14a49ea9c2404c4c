import type { ChatReply, ChatRequest, Model } from '../../src/models/chat.js';

/** A final answer, tool calls as [name, arguments], a reply in full, or an error to throw. */
export type Turn =
  string | [string, unknown][] | { text?: string; calls?: [string, unknown][]; stop?: ChatReply['stop'] } | Error;
type Line = Turn | ((request: ChatRequest, signal: AbortSignal) => Turn | Promise<Turn>);

/**
 * Plays `script` to the agent's requests, in order. It throws when the script runs out, when a tool call is left
 * unanswered, or when a conversation is changed rather than appended to. `others` answers every request of its purpose.
 */
export function scriptedModel(script: Line[], others: { screen?: Line; summary?: Line; reader?: Line } = {}) {
  const left = [...script];
  const requests: ChatRequest[] = [];
  let ids = 0;
  const model: Model = {
    provider: 'scripted',
    name: 'script',
    open({ signal, record }) {
      let previous: ChatRequest | undefined;
      return async (request) => {
        signal.throwIfAborted();
        requests.push(request);
        if (request.purpose === 'agent') {
          checkConversation(request, previous);
          previous = request;
        }
        const line = request.purpose === 'agent' ? left.shift() : others[request.purpose];
        if (line === undefined) throw new Error(`The script has no reply for this ${request.purpose} request.`);
        const turn = typeof line === 'function' ? await line(request, signal) : line;
        record({
          purpose: request.purpose,
          provider: 'scripted',
          requestedModel: 'script',
          reportedModel: 'script',
          system: request.system,
          tools: JSON.stringify(request.tools),
          messages: request.messages.map((message) => JSON.stringify(message)),
          settings: {},
          reply: turn instanceof Error ? null : JSON.stringify(turn),
          error: turn instanceof Error ? turn.message : null,
          usage: { inputTokens: 100, outputTokens: 10, costUsd: 0 },
          milliseconds: 0,
        });
        if (turn instanceof Error) throw turn;
        const { text, calls, stop } = expand(turn);
        const made = calls.map(([name, args]) => ({ id: `call_${++ids}`, name, arguments: argumentText(args) }));
        return { message: { role: 'assistant', text, calls: made }, stop };
      };
    },
  };
  return { ...model, requests, unplayed: () => left.length };
}

export function expand(turn: Exclude<Turn, Error>) {
  const full = typeof turn === 'string' ? { text: turn } : Array.isArray(turn) ? { calls: turn } : turn;
  return { text: full.text ?? '', calls: full.calls ?? [], stop: full.stop ?? 'done' };
}

/** A string goes as it is, so that a script can send broken JSON. */
export const argumentText = (args: unknown) => (typeof args === 'string' ? args : JSON.stringify(args));

function checkConversation(request: ChatRequest, previous: ChatRequest | undefined) {
  const made = request.messages.flatMap((message) => (message.role === 'assistant' ? message.calls : []));
  const answered = request.messages.flatMap((message) => (message.role === 'tool' ? [message.callId] : []));
  if (made.map((call) => call.id).join() !== answered.join()) throw new Error('A tool call was left unanswered.');
  if (request.messages.at(-1)?.role === 'assistant') throw new Error('The conversation ends on the assistant.');
  const start = { ...request, messages: request.messages.slice(0, previous?.messages.length) };
  if (previous && JSON.stringify(start) !== JSON.stringify(previous)) throw new Error('The conversation was changed.');
}
