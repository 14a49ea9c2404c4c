import { once } from 'node:events';
import { ReplyTooLarge, SignInFailed } from '../failure.js';
import { type Authorise, loadIdentity } from '../identity.js';
import type { Endpoint } from '../providers.js';

/** Room for reasoning that is sent twice, encrypted, in any script, and for a server that repeats the request's tools. */
const BYTES_A_TOKEN = 64;
const SPARE_BYTES = 256 * 1024;

/**
 * The `fetch` that an SDK is given. It sends `more` and the endpoint's credentials, and no other header, because the
 * SDKs add details of this machine and any that their own environment variables name. A cloud's signature is made here,
 * over what is really sent. No redirect is followed, since it would carry a key elsewhere.
 */
export function fetchFor(endpoint: Endpoint, more: Record<string, string> = {}): typeof fetch {
  const headers = { accept: 'application/json', 'content-type': 'application/json', ...more };
  const authorise = authoriserFor(endpoint);
  return async (url, init) => {
    const stopped = init?.signal ? [once(init.signal, 'abort').then(() => ({}))] : [];
    const signing = authorise({ url: new URL(String(url)), headers, body: String(init?.body) });
    const proof: Record<string, string> = await Promise.race([signing, ...stopped]);
    const response = await fetch(url, { ...init, headers: { ...headers, ...proof }, redirect: 'manual' });
    const text = await readUpTo(response, SPARE_BYTES + BYTES_A_TOKEN * endpoint.maxOutputTokens);
    // Gemini wraps its error in an array, which the SDK would report as no body at all.
    const body = response.ok ? text : withoutToken(text, proof).replace(/^\s*\[([\s\S]*)\]\s*$/, '$1');
    return new Response(body || null, { status: response.status, headers: response.headers });
  };
}

function authoriserFor({ provider, api, apiKey, identity }: Endpoint): Authorise {
  if (identity === null) {
    const header =
      provider === 'vertex' ? 'x-goog-api-key' : api === 'anthropic' && provider !== 'bedrock' && 'x-api-key';
    return async () => (apiKey === null ? {} : header ? { [header]: apiKey } : { authorization: `Bearer ${apiKey}` });
  }
  let loaded: Promise<Authorise> | undefined;
  return async (request) => {
    try {
      loaded ??= loadIdentity(identity);
      return await (await loaded)(request);
    } catch (cause) {
      throw new SignInFailed('Could not sign in', { cause });
    }
  };
}

/** A refusal can repeat the token that it refuses, and would take it into the ledger. */
function withoutToken(text: string, proof: Record<string, string>): string {
  const token = proof['x-amz-security-token'] ?? /^Bearer (.{8,})/.exec(proof.authorization ?? '')?.[1];
  return token ? text.replaceAll(token, '[key]') : text;
}

/** Leaving the loop early closes the connection. */
async function readUpTo(response: Response, maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new ReplyTooLarge(`The reply has over ${maxBytes} bytes.`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
