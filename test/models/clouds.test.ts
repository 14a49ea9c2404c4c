import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { routeInCloud } from '../../src/cli/wiring/clouds.js';
import { modelsFor, readerModelFor } from '../../src/cli/wiring/models.js';
import { PROVIDERS } from '../../src/models/providers.js';
import { countersign } from '../support/cli.js';
import { AWS, CLOUD_KEY, type Cloud, cloudServer } from '../support/cloud-servers.js';
import { scratch } from '../support/files.js';
import type { ServerTurn } from '../support/model-server.js';
import { researchWith } from '../support/research.js';

const SUM: ServerTurn[] = [[['calculate', { expression: '47 * 12' }]], 'It is 564.'];

async function serve(...args: Parameters<typeof cloudServer>) {
  const server = await cloudServer(...args);
  onTestFinished(server.close);
  return { ...server, withKey: { ...server.settings, [PROVIDERS[args[0]].keySetting]: CLOUD_KEY } };
}

describe('with a key', () => {
  it.each<[Cloud, string, string]>([
    ['azure', 'gpt-6-luna', ''],
    ['azure', 'claude-sonnet-5-5', '/'],
    ['azure', 'our-deployment', '/anthropic/v1/messages'],
    ['azure', 'our-deployment', '/openai/v1/'],
    ['azure', 'our-deployment', '/openai/deployments/our-deployment/chat/completions?api-version=2025-01-01-preview'],
    ['bedrock', 'anthropic.claude-sonnet-5-5', ''],
    ['bedrock', 'openai.gpt-5.4', ''],
    ['bedrock', 'openai.gpt-oss-120b', '/v1/chat/completions'],
    ['vertex', 'gemini-3.8-flash', '/v1'],
  ])('%s carries a conversation with %s at "%s"', async (cloud, MODEL_NAME, path) => {
    const server = await serve(cloud, SUM);
    const foreign = { OPENAI_API_KEY: 'foreign-secret', ANTHROPIC_API_KEY: 'foreign-secret' };
    const settings = { ...server.withKey, ...foreign, MODEL_NAME, MODEL_BASE_URL: server.origin + path };
    const run = researchWith(modelsFor(settings)[0]);
    expect(await run.answer()).toEqual({ kind: 'drafted', draft: 'It is 564.' });
    expect(run.calls).toMatchObject(Array(2).fill({ provider: cloud, usage: { inputTokens: 100, outputTokens: 10 } }));
    expect(JSON.stringify(server.requests)).not.toMatch(/foreign-secret|x-stainless/);
  });

  it('reaches the reader through its own maker’s API in the agent’s cloud', async () => {
    const server = await serve('azure', ['Read.']);
    await researchWith(readerModelFor({ ...server.withKey, READER_MODEL: 'claude-sonnet-5-5' })!).answer();
    expect(server.requests.map(({ path }) => path)).toEqual(['/anthropic/v1/messages']);
  });

  it('tells Azure’s content filter from a fault in the settings', async () => {
    const server = await serve('azure', [{ status: 400, body: { error: { code: 'content_filter' } } }]);
    await expect(researchWith(modelsFor(server.withKey)[0]).answer()).rejects.toThrow('content filter of Azure');
  });
});

// The libraries read the process's environment and keep state, so each run is a process with only the stand-in's.
describe('with the cloud’s own identity', () => {
  const run = (args: string[], settings: Record<string, string>, folder = scratch()) =>
    countersign(args, { COUNTERSIGN_HOME: join(folder, 'home'), SCREEN_MODEL: 'off', ...settings }, folder);
  const ask = async (settings: Record<string, string>, folder?: string) =>
    (await run(['ask', '--json', 'Compute 47 * 12'], settings, folder)).lines()[0];

  it.each<[Cloud, string]>([
    ['azure', 'claude-sonnet-5-5'],
    ['bedrock', 'openai.gpt-5.4'],
    ['vertex', 'claude-sonnet-5-5'],
  ])('%s signs in once for a conversation with %s', async (cloud, MODEL_NAME) => {
    const server = await serve(cloud, SUM);
    expect(await ask({ ...server.settings, ...server.identity, MODEL_NAME })).toMatchObject({ draft: 'It is 564.' });
    expect(server.tokens).toHaveLength(1);
  });

  it('renews a token that is about to expire', async () => {
    const server = await serve('vertex', SUM, { tokenSeconds: 10 });
    expect(await ask({ ...server.settings, ...server.identity })).toMatchObject({ draft: 'It is 564.' });
    expect(server.tokens).toHaveLength(2);
  });

  it('signs with AWS keys that are in .env', async () => {
    const [server, folder] = [await serve('bedrock', SUM), scratch()];
    const keys = `AWS_ACCESS_KEY_ID=${AWS.id}\nAWS_SECRET_ACCESS_KEY=${AWS.secret}\nAWS_SESSION_TOKEN=${AWS.session}`;
    writeFileSync(join(folder, '.env'), keys);
    expect(await ask({ ...server.settings, ...server.identity }, folder)).toMatchObject({ draft: 'It is 564.' });
    expect(server.tokens).toEqual([]);
  });

  it('says why it could not sign in, and calls no model', async () => {
    const server = await serve('azure', SUM, { issues: false });
    const { stdout } = await run(['doctor'], { ...server.settings, ...server.identity });
    expect(stdout).toMatch(/✗ model +Could not sign in to Azure.*AZURE_OPENAI_API_KEY.*Identity not found/);
    expect(server.requests.filter(({ path }) => !path.startsWith('/token'))).toEqual([]);
  });

  it('asks for a role when the identity is refused, and does not repeat its token', async () => {
    const server = await serve('bedrock', [{ status: 403, body: { message: `Denied for ${AWS.session}` } }]);
    const { stdout } = await run(['doctor'], { ...server.settings, ...server.identity });
    expect(stdout).toMatch(/Give it a role.*Denied for \[key\]/);
  });
});

it.each<[Cloud, string, Record<string, string>, string]>([
  ['bedrock', 'anthropic.claude', { AWS_REGION: 'eu-west-2' }, 'https://bedrock-mantle.eu-west-2.api.aws/anthropic'],
  ['bedrock', 'openai.gpt', { AWS_DEFAULT_REGION: 'us-east-1' }, 'https://bedrock-mantle.us-east-1.api.aws/openai/v1'],
  ['vertex', 'gemini', { GOOGLE_CLOUD_LOCATION: 'global' }, 'https://aiplatform.googleapis.com/v1/projects/p/'],
  ['vertex', 'gemini', { GOOGLE_CLOUD_LOCATION: 'eu' }, 'https://aiplatform.eu.rep.googleapis.com/v1/'],
  ['vertex', 'gemini', { GOOGLE_CLOUD_LOCATION: 'asia-south1' }, 'https://asia-south1-aiplatform.googleapis.com/v1/'],
])('works out the address of %s for %s from %j', (cloud, model, env, address) => {
  const given = { model, apiKey: 'k', baseUrl: null, settings: {} as any };
  expect(routeInCloud({ GOOGLE_CLOUD_PROJECT: 'p', ...env }, cloud, given).baseUrl).toContain(address);
});

it.each([
  [{ MODEL_PROVIDER: 'azure' }, /set MODEL_BASE_URL/],
  [{ MODEL_PROVIDER: 'bedrock' }, /set AWS_REGION/],
  [{ MODEL_PROVIDER: 'bedrock', AWS_REGION: 'Asia Pacific (Mumbai)' }, /such as ap-south-1/],
  [{ MODEL_PROVIDER: 'vertex' }, /set GOOGLE_CLOUD_PROJECT/],
  [{ MODEL_PROVIDER: 'vertex', GOOGLE_CLOUD_PROJECT: 'p' }, /set GOOGLE_CLOUD_LOCATION/],
])('refuses %j and says what to set', (env, message) => {
  expect(() => modelsFor(env)).toThrow(message);
});
