import { randomInt } from 'node:crypto';
import { ASSUMED_PRICE } from '../../cases/transition.js';
import type { ModelCall } from '../../domain/research.js';
import { type Chat, type Message, type Model, ModelError } from '../../models/chat.js';
import { TOOL_DEFINITIONS } from '../../tools/toolbox.js';
import type { Environment } from '../settings.js';
import { modelsFor, readerModelFor } from '../wiring/models.js';
import { failed, type Note, ok, warning } from './diagnosis.js';

/** Twice this is about 5,000 tokens: a question after a few searches, and more than Ollama's usual 4,096. */
const FILLER = 'A line of a page, of no use here but to take up room as it would. '.repeat(150);

export async function* checkModels(env: Environment): AsyncGenerator<Note> {
  const remote = modelsFor(env).filter(({ provider }) => provider !== 'offline');
  if (remote.length === 0) {
    yield warning('No language model is set, so questions get search results. Set MODEL_PROVIDER: see docs/models.md.');
  }
  for (const [place, model] of remote.entries()) {
    yield* tryModel(model, place === 0 ? 'MODEL_' : 'FALLBACK_MODEL_', tryTools);
  }
  const chosen = env.READER_PROVIDER ?? env.READER_MODEL ?? env.READER_BASE_URL;
  const reader = chosen === undefined ? null : readerModelFor(env);
  if (reader) yield* tryModel(reader, 'READER_', tryJson);
}

type Trial = (chat: Chat, name: string) => Promise<Note>;

async function* tryModel(model: Model, prefix: string, trial: Trial): AsyncGenerator<Note> {
  const name = `${model.provider}/${model.name}`;
  const calls: ModelCall[] = [];
  const chat = model.open({ signal: new AbortController().signal, record: (call) => calls.push(call) });
  const first = await trial(chat, name).catch((error) => failed(withReason(error)));
  yield first;
  if (first.status === 'failed') return;
  if (calls.at(-1)?.usage.costUsd === null) {
    yield warning(
      `The price of ${name} is unknown, so the daily spend cap assumes $${ASSUMED_PRICE.input} and $${ASSUMED_PRICE.output} a million tokens. Set ${prefix}PRICE_INPUT and ${prefix}PRICE_OUTPUT.`,
    );
  }
  const remedy =
    model.provider === 'ollama'
      ? 'Start Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more.'
      : 'Give it a context of 16,384 tokens or more.';
  try {
    if (await keepsLongConversation(chat)) return;
    yield warning(
      `${name} lost part of a conversation as long as a real question’s, so its context may be too small. ${remedy}`,
    );
  } catch (error) {
    const problem = `${name} failed on a conversation as long as a real question’s. ${withReason(error)}`;
    yield error instanceof ModelError && error.kind === 'size' ? failed(`${problem} ${remedy}`) : warning(problem);
  }
}

async function tryTools(chat: Chat, name: string): Promise<Note> {
  const { message } = await chat({
    purpose: 'agent',
    system: 'Do all arithmetic with a tool.',
    messages: [{ role: 'user', text: 'Compute 47 * 12 with the calculate tool.' }],
    tools: TOOL_DEFINITIONS,
  });
  return message.calls.length > 0
    ? ok(`${name} answers and calls tools.`)
    : warning(`${name} answers, but did not call a tool when told to. Choose a model that supports tools.`);
}

async function tryJson(chat: Chat, name: string): Promise<Note> {
  const properties = { ready: { type: 'boolean' } };
  const { message } = await chat({
    purpose: 'reader',
    system: 'Reply with JSON alone.',
    messages: [{ role: 'user', text: 'Reply {"ready": true}.' }],
    tools: [],
    schema: { name: 'trial', schema: { type: 'object', properties, required: ['ready'], additionalProperties: false } },
  });
  return /^\{\s*"ready":\s*true\s*\}$/.test(message.text)
    ? ok(`${name}, the second reader, answers in JSON.`)
    : warning(`${name}, the second reader, did not answer in the JSON asked for, so it may hold every draft.`);
}

/** Servers that overflow in silence drop the start or the middle, so a number is planted in each. */
async function keepsLongConversation(chat: Chat): Promise<boolean> {
  const numbers = [randomInt(1000, 10_000), randomInt(1000, 10_000)];
  const messages = numbers.flatMap((number): Message[] => [
    { role: 'user', text: `Remember the number ${number}.\n\n${FILLER}` },
    { role: 'assistant', text: 'Noted.', calls: [] },
  ]);
  messages.push({ role: 'user', text: 'Which two numbers were you to remember?' });
  const { message } = await chat({ purpose: 'agent', system: 'Answer briefly.', messages, tools: [] });
  return numbers.every((number) => message.text.replaceAll(',', '').includes(String(number)));
}

/** The trials hold nothing of the firm's, so the provider's own words are safe to print. */
function withReason(error: unknown): string {
  if (!(error instanceof ModelError)) throw error;
  return `${error.message} The reason given: ${String(error.cause).replace(/[\s\p{C}]+/gu, ' ')}`;
}
