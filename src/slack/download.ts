import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { ATTACHMENT_LIMITS, checkSize, type RemoteFile } from '../domain/attachments.js';
import { PlainError } from '../domain/errors.js';
import { failureOf } from './client.js';
import { withRetries } from './reads.js';

const FILE_HOSTS = ['files.slack.com', 'files-origin.slack.com', 'files-edge.slack.com', 'files.slack-gov.com'];
const MAX_REDIRECTS = 5;
const TIMEOUT_SECONDS = 60;

const NO_ACCESS = 'An administrator may need to reinstall the app with the files:read scope.';
const SIGN_IN = `Slack sent its sign-in page instead of the file. ${NO_ACCESS}`;
const DELETED = 'It has been deleted.';
const UNAVAILABLE = {
  external: 'It is a link to a file outside Slack, which I do not open. Upload the file itself.',
  hidden: 'Slack hides it, because of the workspace’s storage limit.',
  deleted: DELETED,
};

const optionalText = z.string().nullish().catch(null);

/** A file as Slack describes it in a message, in a modal's file input and in files.info. */
export const slackFile = z
  .object({
    id: optionalText,
    name: optionalText,
    title: optionalText,
    mode: optionalText,
    is_external: z.boolean().catch(false),
    size: z.number().nullable().catch(null),
    url_private: optionalText,
    url_private_download: optionalText,
  })
  .transform(({ id, name, title, mode, is_external, size, url_private, url_private_download }): RemoteFile => {
    const gone = mode === 'tombstone' ? 'deleted' : mode === 'hidden_by_limit' ? 'hidden' : null;
    const state = is_external || mode === 'external' ? 'external' : (gone ?? 'hosted');
    const url = (state === 'hosted' && (url_private_download || url_private)) || null;
    return { id: id ?? '', name: (name || title || 'a file').toWellFormed(), state, url, size };
  });

interface DownloadOptions {
  megabytes?: number;
  signal?: AbortSignal;
}

/** Fetches a file, or throws a PlainError with the reason. Slack Connect gives a file's name only now. */
export type Download = (file: RemoteFile, options?: DownloadOptions) => Promise<{ name: string; bytes: Buffer }>;

/** Whether the bot's token may be sent to this address. */
export function mayHaveToken(url: URL, apiUrl: string | undefined): boolean {
  const origins = [...FILE_HOSTS.map((host) => `https://${host}`), ...(apiUrl ? [new URL(apiUrl).origin] : [])];
  return origins.includes(url.origin);
}

export function createDownload(client: WebClient, access: { botToken: string; apiUrl?: string }): Download {
  return async (given, { megabytes = ATTACHMENT_LIMITS.megabytes, signal } = {}) => {
    const file = given.state === 'hosted' && !given.url ? await describe(client, given) : given;
    if (file.state !== 'hosted') throw new PlainError(UNAVAILABLE[file.state]);
    checkSize(file.size ?? 0, megabytes);
    const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    const finished = new AbortController();
    try {
      const either = AbortSignal.any([timeout, finished.signal, ...(signal ? [signal] : [])]);
      const response = await request(new URL(file.url ?? ''), access, either);
      const bytes = await readBody(response, megabytes);
      if (isSignInPage(file, bytes, response.headers.get('content-type') ?? '')) throw new PlainError(SIGN_IN);
      return { name: file.name, bytes };
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof PlainError) throw error;
      const cause = timeout.aborted ? `within ${TIMEOUT_SECONDS} seconds` : 'from Slack';
      throw new PlainError(`It could not be downloaded ${cause}. Please try again.`, { cause: error });
    } finally {
      // Closes the connection of any body that was left unread.
      finished.abort();
    }
  };
}

async function describe(client: WebClient, { id }: RemoteFile): Promise<RemoteFile> {
  try {
    return slackFile.parse((await withRetries(() => client.files.info({ file: id }))).file);
  } catch (error) {
    const cause = failureOf(error)?.cause ?? 'an unexpected reply';
    if (cause === 'file_deleted') throw new PlainError(DELETED);
    throw new PlainError(
      `Slack would not give it to me (${cause}).${cause === 'missing_scope' ? ` ${NO_ACCESS}` : ''}`,
    );
  }
}

/** Redirects are followed here, since `fetch` would go anywhere, and would drop the token between Slack's own hosts. */
async function request(
  first: URL,
  { botToken, apiUrl }: { botToken: string; apiUrl?: string },
  signal: AbortSignal,
): Promise<Response> {
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!mayHaveToken(url, apiUrl)) {
      const toSignIn = redirects > 0 && /(^|\.)slack(-gov)?\.com$/.test(url.hostname);
      throw new PlainError(
        toSignIn ? SIGN_IN : 'Its address is outside Slack’s own file hosts, so I did not fetch it.',
      );
    }
    const response = await fetch(url, { headers: { authorization: `Bearer ${botToken}` }, redirect: 'manual', signal });
    const { ok, status, headers } = response;
    const location = headers.get('location');
    if (ok) return response;
    if (status === 401 || status === 403) throw new PlainError(`Slack refused it to me (HTTP ${status}). ${NO_ACCESS}`);
    if (status === 404) throw new PlainError('Slack no longer has it (HTTP 404).');
    if (status >= 400 || !location) throw new PlainError(`Slack could not send it (HTTP ${status}). Please try again.`);
    url = new URL(location, url);
  }
  throw new PlainError(`Slack redirected the download more than ${MAX_REDIRECTS} times.`);
}

async function readBody(response: Response, megabytes: number): Promise<Buffer> {
  checkSize(Number(response.headers.get('content-length')), megabytes);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    checkSize(size, megabytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The page comes with status 200. A web page that someone really uploaded has the size that Slack gave for it. */
function isSignInPage({ name, size }: RemoteFile, bytes: Buffer, type: string): boolean {
  const sentAsPage = /^text\/html/i.test(type);
  // Word and Excel open web pages, so many systems export one under their extensions.
  const mayBePage = /\.(x?html?|mht(ml)?|doc|xls)$/i.test(name);
  if (sentAsPage && !mayBePage) return true;
  const isPage = sentAsPage || /^\s*<(!doctype html|html)/i.test(bytes.toString('utf8', 0, 200));
  return isPage && (size === null ? !mayBePage : size !== bytes.length);
}
