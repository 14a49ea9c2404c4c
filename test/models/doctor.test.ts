import { expect, it, onTestFinished } from 'vitest';
import { checkModels } from '../../src/cli/doctor/models.js';
import { type ProviderName, providerError, providerServer, schemaIn } from '../support/provider-servers.js';

/** Does as it is told, with what it can see. */
function obedient(body: any): any {
  if (body.tools) return [['calculate', { expression: '47 * 12' }]];
  return schemaIn(body) ? '{"ready": true}' : (JSON.stringify(body.messages).match(/number \d+/g) ?? []).join(' and ');
}

async function notesOn(provider: ProviderName, turn: any, quirks = {}, settings = {}) {
  const server = await providerServer(provider, [turn], quirks);
  onTestFinished(server.close);
  const notes: string[] = [];
  for await (const note of checkModels({ ...server.settings, ...settings }))
    notes.push(`${note.status}: ${note.message}`);
  return notes;
}

it('passes a model with room for a real question, within Groq’s free limit', async () => {
  expect(await notesOn('groq', obedient)).toEqual(['ok: groq/openai/gpt-oss-120b answers and calls tools.']);
});

it('prints the provider’s reason, without the key', async () => {
  const refusal = providerError('groq', 400, 'Organization has been restricted: test-key-for-groq');
  expect(await notesOn('groq', refusal)).toEqual([expect.stringMatching(/^failed: .*has been restricted: \[key\]/)]);
});

it('notices a context that overflows in silence', async () => {
  expect((await notesOn('ollama', obedient, { context: 4096 }))[1]).toMatch(/^warning: .*OLLAMA_CONTEXT_LENGTH/);
  expect(await notesOn('ollama', obedient, { context: 16_384 })).toHaveLength(1);
});

it('fails a server that refuses a real question’s length', async () => {
  expect((await notesOn('compatible', obedient, { context: 4096 }))[1]).toMatch(/^failed: .*16,384 tokens/);
});

it('tries the second reader’s own model, and names its price settings', async () => {
  const models = ['openai/gpt-oss-120b', 'small'];
  expect((await notesOn('groq', obedient, { models }, { READER_MODEL: 'small' })).slice(1)).toEqual([
    'ok: groq/small, the second reader, answers in JSON.',
    expect.stringContaining('READER_PRICE_INPUT'),
  ]);
});
