import { NO_USAGE } from '../../domain/research.js';
import { type AssistantMessage, type ChatRequest, type Message, type Model, ModelError } from '../chat.js';
import { DRAFT_RETURNED, LAST_REPLY, readContext, readPassages, WHOM_TO_ASK } from '../markup.js';
import { pickKeySentences } from './documents.js';
import { reply } from './reply.js';

/** Drives the agent's loop with no language model: rules choose the tools, and it answers in their results. */
export const offlineModel = ruleModel('rules');

/** Stands in when every language model is down. Staff expect more of the bot then, so it only offers passages. */
export const searchOnlyModel = ruleModel('search');

function ruleModel(name: 'rules' | 'search'): Model {
  return {
    provider: 'offline',
    name,
    open:
      ({ signal, record }) =>
      async (request) => {
        signal.throwIfAborted();
        const started = performance.now();
        const message = replyTo(request, name === 'search');
        record({
          purpose: request.purpose,
          provider: 'offline',
          requestedModel: name,
          reportedModel: name,
          system: request.system,
          tools: JSON.stringify(request.tools),
          messages: request.messages.map((sent) => JSON.stringify(sent)),
          settings: {},
          reply: JSON.stringify(message),
          error: null,
          usage: NO_USAGE,
          milliseconds: Math.round(performance.now() - started),
        });
        return { message, stop: 'done' };
      },
  };
}

function replyTo({ purpose, system, messages }: ChatRequest, searchOnly: boolean): AssistantMessage {
  if (purpose === 'agent') return nextMove(system, messages, searchOnly);
  if (purpose !== 'summary') throw new ModelError('The offline model cannot judge a question or a draft.');
  const page = readPassages(messages.at(-1)?.text ?? '')[0];
  return { role: 'assistant', text: pickKeySentences(page?.text ?? ''), calls: [] };
}

/**
 * Keeps no state: the script is played again from its start, with the results that the conversation already holds.
 * So a draft that is sent back comes out the same, and the case is held.
 */
function nextMove(system: string, messages: readonly Message[], searchOnly: boolean): AssistantMessage {
  const questions = messages
    .filter(({ role, text }) => role === 'user' && !text.startsWith(DRAFT_RETURNED))
    .map(({ text }) => readContext(text))
    // A thread's first question may follow up a colleague's words.
    .flatMap(({ question, lastSaid }, index) => (index === 0 && lastSaid ? [lastSaid, question] : [question]));
  const askInstead = system.split(WHOM_TO_ASK)[1]?.split('\n')[0] ?? 'a colleague';
  const script = reply(questions, askInstead, searchOnly);
  const results = messages
    .filter((message) => message.role === 'tool')
    .map((result) => ({ ...result, text: result.text.replace(LAST_REPLY, '') }));
  const answered = results.length;
  let move = script.next();
  while (!move.done) {
    const [first, ...rest] = results.splice(0, move.value.length);
    if (first === undefined) break;
    move = script.next([first, ...rest]);
  }
  if (move.done) return { role: 'assistant', text: move.value, calls: [] };
  const calls = move.value.map(({ tool, args }, index) => {
    return { id: `call_${answered + index + 1}`, name: tool, arguments: JSON.stringify(args) };
  });
  return { role: 'assistant', text: '', calls };
}
