import { ReplyTooLarge } from '../failure.js';
import type { Endpoint } from '../providers.js';

/** Room for reasoning that is sent twice, encrypted, in any script, and for a server that repeats the request's tools. */
const BYTES_A_TOKEN = 64;
const SPARE_BYTES = 256 * 1024;

/**
 * The `fetch` that an SDK is given. It sends these headers and no others, because the SDKs add details of this machine
 * and any that their own environment variables name. It follows no redirect, which would carry a key elsewhere.
 */
export function fetchWith(endpoint: Endpoint, headers: Record<string, string>): typeof fetch {
  const sent = { accept: 'application/json', 'content-type': 'application/json', ...headers };
  return async (url, init) => {
    const response = await fetch(url, { ...init, headers: sent, redirect: 'manual' });
    const text = await readUpTo(response, SPARE_BYTES + BYTES_A_TOKEN * endpoint.maxOutputTokens);
    // Gemini wraps its error in an array, which the SDK would report as no body at all.
    const body = response.ok ? text : text.replace(/^\s*\[([\s\S]*)\]\s*$/, '$1');
    return new Response(body || null, { status: response.status, headers: response.headers });
  };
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
