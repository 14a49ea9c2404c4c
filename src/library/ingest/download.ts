import { unescape as percentDecoded } from 'node:querystring';
import { messageOf, PlainError } from '../../domain/errors.js';
import { extensionFor, isReadable, MAX_FILE_BYTES } from '../read/formats.js';

export const TOO_LARGE = `It is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MB.`;

const TIMEOUT_MS = 5 * 60_000;

export function isUrl(target: string): boolean {
  return /^https?:\/\//i.test(target);
}

/** The body, and a file name whose extension says how to read it. */
export async function download(url: string, signal: AbortSignal): Promise<{ name: string; chunks: Uint8Array[] }> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    // Some regulators' sites refuse a client that does not name itself.
    const headers = { 'user-agent': 'Mozilla/5.0 (compatible; Countersign)' };
    const response = await fetch(url, { headers, signal: AbortSignal.any([signal, timeout]) });
    return { chunks: await bodyOf(response), name: nameOf(url, response.headers) };
  } catch (error) {
    if (error instanceof PlainError) throw error;
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new PlainError(`It could not be downloaded: ${timeout.aborted ? 'it took too long' : messageOf(cause)}.`);
  }
}

async function bodyOf(response: Response): Promise<Uint8Array[]> {
  if (!response.ok || Number(response.headers.get('content-length')) > MAX_FILE_BYTES) {
    await response.body?.cancel();
    throw new PlainError(response.ok ? TOO_LARGE : `The server answered ${response.status} ${response.statusText}.`);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw new PlainError(TOO_LARGE);
    chunks.push(chunk);
  }
  return chunks;
}

function nameOf(url: string, headers: Headers): string {
  const offered = /filename\*?=(?:UTF-8'')?"?([^";]+)/i.exec(headers.get('content-disposition') ?? '')?.[1];
  const name = [nameInUrl(url), lastPart(offered ?? '')].find(isReadable);
  return name ?? nameInUrl(url) + extensionFor(headers.get('content-type') ?? '');
}

export function nameInUrl(url: string): string {
  if (!URL.canParse(url)) return url;
  const { pathname, hostname } = new URL(url);
  return lastPart(pathname) || hostname;
}

function lastPart(path: string): string {
  return (
    percentDecoded(path)
      .split(/[\\/]/)
      .findLast(Boolean)
      ?.replace(/\p{Cc}/gu, '')
      .normalize('NFC') ?? ''
  );
}
