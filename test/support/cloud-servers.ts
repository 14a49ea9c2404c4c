import { createHash, createHmac } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './files.js';
import { jsonServer, type RawReply, type Received, type ServerTurn } from './model-server.js';
import { type ProviderName, refuseBody, replyAs } from './provider-servers.js';

// A loopback stand-in for the three clouds: each one's routes, its ways of signing in, and the service that issues tokens.

export type Cloud = 'azure' | 'bedrock' | 'vertex';

export const CLOUD_KEY = 'test-key-for-the-cloud';
export const AWS = { id: 'ASIATEST', secret: 'test-secret-for-aws', session: 'test-session-for-aws' };
const VERTEX = '/v1/projects/bank/locations/asia-south1';

const ROUTES: Record<Cloud, Record<string, ProviderName>> = {
  azure: { '/openai/v1/responses': 'openai', '/anthropic/v1/messages': 'anthropic' },
  bedrock: {
    '/openai/v1/responses': 'openai',
    '/anthropic/v1/messages': 'anthropic',
    '/v1/chat/completions': 'compatible',
  },
  vertex: {
    [`${VERTEX}/endpoints/openapi/chat/completions`]: 'gemini',
    [`${VERTEX}/publishers/anthropic/models/claude-sonnet-5-5:rawPredict`]: 'anthropic',
  },
};

/** Signature Version 4, worked out again from the bytes that arrived. */
function isSigned({ path, headers, text }: Received): boolean {
  const form = /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)$/;
  const [, id, scope = '', names = '', signature] = form.exec(headers.authorization ?? '') ?? [];
  const hash = (value: string) => createHash('sha256').update(value).digest('hex');
  const signed = names.split(';').map((name) => `${name}:${headers[name]}\n`);
  const request = ['POST', path, '', signed.join(''), names, hash(text)].join('\n');
  const message = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, hash(request)].join('\n');
  const sign = (key: Buffer, part: string) => createHmac('sha256', key).update(part).digest();
  const expected = [...scope.split('/'), message].reduce(sign, Buffer.from(`AWS4${AWS.secret}`)).toString('hex');
  const inScope = scope.endsWith('/ap-south-1/bedrock-mantle/aws4_request') && names.includes('host');
  return id === AWS.id && inScope && signature === expected && headers['x-amz-security-token'] === AWS.session;
}

/** Plays `script`, and repeats its last turn. Each token is good until the next is issued. */
export async function cloudServer(cloud: Cloud, script: ServerTurn[], { tokenSeconds = 3600, issues = true } = {}) {
  const left = [...script];
  const tokens: string[] = [];

  function issue({ path, text }: Received): RawReply {
    if (!issues) return { status: 400, body: { error: 'invalid_request', error_description: 'Identity not found' } };
    const wanted = { azure: 'https://ai.azure.com', vertex: 'auth/cloud-platform', bedrock: '' }[cloud];
    if (!decodeURIComponent(path + text).includes(wanted)) return { status: 400, body: { error: 'invalid_scope' } };
    const token = `test-token-${tokens.length}`;
    tokens.push(token);
    const expires = new Date(Date.now() + tokenSeconds * 1000);
    const body = {
      azure: { access_token: token, expires_on: String(Math.floor(+expires / 1000)), token_type: 'Bearer' },
      vertex: { access_token: token, expires_in: tokenSeconds, token_type: 'Bearer' },
      bedrock: { AccessKeyId: AWS.id, SecretAccessKey: AWS.secret, Token: AWS.session, Expiration: expires },
    };
    return { status: 200, body: body[cloud] };
  }

  function isSignedIn(request: Received, api: ProviderName): boolean {
    const { authorization, 'x-api-key': azureKey, 'x-goog-api-key': googleKey } = request.headers;
    if ([authorization, azureKey, googleKey].filter(Boolean).length !== 1) return false;
    if (cloud === 'bedrock') return authorization === `Bearer ${CLOUD_KEY}` || isSigned(request);
    if (authorization === `Bearer ${tokens.at(-1)}`) return true;
    if (cloud === 'vertex') return api === 'gemini' && googleKey === CLOUD_KEY;
    return api === 'anthropic' ? azureKey === CLOUD_KEY : authorization === `Bearer ${CLOUD_KEY}`;
  }

  const server = await jsonServer((request) => {
    const { path, headers, body } = request;
    if (path.startsWith('/token')) return issue(request);
    const api = ROUTES[cloud][path];
    if (!api) return { status: 404, body: { error: { message: `No route ${path}` } } };
    if (!isSignedIn(request, api)) return { status: 403, body: { error: { message: 'Not signed in' } } };
    const versioned = cloud === 'vertex' ? body.anthropic_version && !body.model : headers['anthropic-version'];
    if ((api === 'anthropic' && !versioned) || (api === 'gemini' && !body.model.startsWith('google/'))) {
      return { status: 400, body: { error: { message: 'The model or the version is in the wrong form' } } };
    }
    return refuseBody(api, body) ?? replyAs(api, (left.length > 1 ? left.shift() : left[0])!, body);
  });

  const settings = {
    MODEL_PROVIDER: cloud,
    MODEL_BASE_URL: server.origin,
    AWS_REGION: 'ap-south-1',
    GOOGLE_CLOUD_PROJECT: 'bank',
    GOOGLE_CLOUD_LOCATION: 'asia-south1',
  };
  return { ...server, tokens, settings, identity: identityAt(`${server.origin}/token`) };
}

/** Environment variables that send each cloud's library to `url` and nowhere else: never to a metadata address. */
function identityAt(url: string): Record<string, string> {
  const folder = scratch();
  const federation = {
    type: 'external_account',
    audience: '//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/pool/providers/test',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: url,
    credential_source: { file: join(folder, 'subject') },
  };
  writeFileSync(join(folder, 'subject'), 'test-subject');
  writeFileSync(join(folder, 'google.json'), JSON.stringify(federation));
  return {
    AZURE_TOKEN_CREDENTIALS: 'ManagedIdentityCredential',
    IDENTITY_ENDPOINT: url,
    IDENTITY_HEADER: 'test',
    AWS_CONTAINER_CREDENTIALS_FULL_URI: url,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: join(folder, 'none'),
    AWS_SHARED_CREDENTIALS_FILE: join(folder, 'none'),
    GOOGLE_APPLICATION_CREDENTIALS: join(folder, 'google.json'),
    METADATA_SERVER_DETECTION: 'none',
  };
}
