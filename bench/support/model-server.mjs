import { once } from 'node:events';
import { createServer } from 'node:http';
import { DRAFT_RETURNED } from '../../dist/models/markup.js';

/**
 * A Chat Completions server on loopback. `play` is given `{ question, results, isAgent, claims }`, and gives `{ text }`,
 * `{ tool, input }` (either with a `finish` reason) or a raw `{ status, body }`.
 */
export async function modelServer(play) {
  let calls = 0;
  const server = createServer(async (request, response) => {
    const body = await request.toArray().catch(() => null);
    if (!body) return;
    const { messages, tools } = JSON.parse(Buffer.concat(body));
    const id = ++calls;
    const turn = await play({
      // The thread's earlier questions come before it, and a request to revise may come after it.
      question: messages.findLast(({ role, content }) => role === 'user' && !content.startsWith(DRAFT_RETURNED))
        .content,
      claims: tools === undefined ? claimsIn(messages.at(-1).content) : null,
      results: messages.flatMap(({ role, content }) => (role === 'tool' ? content : [])),
      isAgent: tools !== undefined,
    });
    response.writeHead(turn.status ?? 200, { 'content-type': 'application/json' });
    response.end(turn.status ? turn.body : JSON.stringify(completion(id, turn)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    calls: () => calls,
    close: () => server.close().closeAllConnections(),
  };
}

function completion(id, { text = null, tool, input, finish = tool ? 'tool_calls' : 'stop' }) {
  const call = { name: tool, arguments: typeof input === 'string' ? input : JSON.stringify(input) };
  const calls = tool && [{ id: `call_${id}`, type: 'function', function: call }];
  return {
    id: `chatcmpl-${id}`,
    object: 'chat.completion',
    model: 'scripted',
    choices: [{ index: 0, message: { role: 'assistant', content: text, tool_calls: calls }, finish_reason: finish }],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
  };
}

/** The claims that a second reader is asked about, or null for any other call. */
function claimsIn(message) {
  const data = message.slice(message.lastIndexOf('\n') + 1);
  return data.startsWith('{"background"') ? JSON.parse(data).claims : null;
}

/** What a screen or a second reader says when it finds nothing amiss. `quoteFor` gives the words that support a claim. */
export function passCheck(claims, quoteFor) {
  if (!claims) return { text: '{"verdict": "routine", "tier": "none", "reason": ""}' };
  const verdicts = claims.map(({ claim, text, cites }) => ({
    claim,
    quotes: cites ? [quoteFor(text)] : [],
    reason: '',
    verdict: cites ? 'supported' : 'no_claim',
  }));
  return { text: JSON.stringify({ claims: verdicts, faults: [], stakes: 'routine', stakes_reason: '' }) };
}
