import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { argumentText, expand, type Turn } from './scripted-model.js';

/** An HTTP reply as it stands. A string body is sent as HTML; `stall` sends the headers and never the body. */
export interface RawReply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
  stall?: boolean;
  /** Sends a body that never ends. */
  endless?: boolean;
}

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  body: any;
}

function* spaces() {
  for (;;) yield ' '.repeat(65_536);
}

/** A JSON server on a free loopback port. A handler that never resolves is a server that hangs. */
export async function jsonServer(handle: (request: Received) => RawReply | Promise<RawReply>) {
  const requests: Received[] = [];
  const server = createServer(async (request, response) => {
    let reply: RawReply;
    try {
      const text = Buffer.concat(await request.toArray()).toString();
      const received = {
        path: request.url!,
        headers: request.headers,
        text,
        body: /^[[{]/.test(text) ? JSON.parse(text) : null,
      };
      requests.push(received);
      reply = await handle(received);
    } catch (error) {
      reply = { status: 500, body: { error: { message: String(error) } } };
    }
    const html = typeof reply.body === 'string';
    response.writeHead(reply.status, { 'content-type': html ? 'text/html' : 'application/json', ...reply.headers });
    if (reply.stall) response.flushHeaders();
    else if (reply.endless) pipeline(spaces, response).catch(() => {});
    else response.end(html ? reply.body : JSON.stringify(reply.body ?? {}));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    return new Promise<void>((resolve) => server.close(() => resolve()));
  };
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close };
}

export type ServerTurn = Exclude<Turn, Error> | RawReply;

export interface Asked {
  /** The Chat Completions request. */
  body: any;
  /** Only the agent offers tools; the screen and the summary do not. */
  isAgent: boolean;
  /** The last user message: the question, or the evidence check's findings. */
  question: string;
  /** The tool results since that message. */
  results: string[];
}

/**
 * A Chat Completions server. Give it a function, or a script that is played in order to the agent's requests.
 * Pass `settings` to the bot: they keep the model out of the screen, unless SCREEN_MODEL is set after them.
 */
export async function modelServer(play: ServerTurn[] | ((asked: Asked) => ServerTurn | Promise<ServerTurn>)) {
  const script = Array.isArray(play) ? [...play] : [];
  const server = await jsonServer(async ({ body }) => {
    const last = body.messages.findLastIndex((message: any) => message.role === 'user');
    const results = body.messages
      .slice(last)
      .flatMap((message: any) => (message.role === 'tool' ? [message.content] : []));
    const asked = { body, isAgent: body.tools !== undefined, question: body.messages[last].content, results };
    const turn = Array.isArray(play) ? (asked.isAgent ? script.shift() : undefined) : await play(asked);
    if (turn === undefined) return { status: 400, body: { error: { message: 'The script has no reply for this.' } } };
    return isRaw(turn) ? turn : { status: 200, body: chatCompletion(turn, body.model) };
  });
  const url = `${server.origin}/v1`;
  const settings = { MODEL_PROVIDER: 'compatible', MODEL_BASE_URL: url, MODEL_NAME: 'scripted', SCREEN_MODEL: 'off' };
  return { ...server, url, settings };
}

export const isRaw = (turn: ServerTurn): turn is RawReply => typeof turn === 'object' && 'status' in turn;

let ids = 0;

export function chatCompletion(turn: Exclude<Turn, Error>, model: string): any {
  const { text, calls, stop } = expand(turn);
  const made = calls.map(([name, args]) => ({
    id: `call_${++ids}`,
    type: 'function',
    function: { name, arguments: argumentText(args) },
  }));
  const finish = { done: made.length > 0 ? 'tool_calls' : 'stop', cut_off: 'length', refused: 'content_filter' }[stop];
  const message = { role: 'assistant', content: text || null, ...(made.length > 0 && { tool_calls: made }) };
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
  return {
    id: `chatcmpl-${++ids}`,
    object: 'chat.completion',
    model,
    choices: [{ index: 0, message, finish_reason: finish }],
    usage,
  };
}
