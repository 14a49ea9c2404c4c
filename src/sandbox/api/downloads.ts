import type { IncomingMessage, ServerResponse } from 'node:http';
import { HttpError } from '../http.js';
import { SlackError } from '../slack-error.js';
import { wireFile } from '../workspace/wire.js';
import { type Installation, type Methods, TIER } from './method.js';

const SIGN_IN_PAGE = '<!DOCTYPE html><html lang="en"><title>Sign in</title><p>You need to sign in to see this page.';

export const downloadMethods: Methods = {
  'files.info': {
    scope: 'files:read',
    perMinute: TIER[4],
    run({ file: id }, { workspace }) {
      const file = workspace.files.get(String(id));
      if (!file) throw new SlackError('file_not_found');
      return { file: wireFile(workspace, file) };
    },
  },
};

/** Serves a file's `url_private`. Like Slack, it answers a missing token or scope with a sign-in page, and status 200. */
export function serveDownload(
  { workspace, grants }: Installation,
  { id, botToken }: { id: string; botToken: string },
  request: IncomingMessage,
  response: ServerResponse,
): void {
  if (request.headers.authorization !== `Bearer ${botToken}` || !grants.scopes.has('files:read')) {
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(SIGN_IN_PAGE);
    return;
  }
  const file = workspace.files.get(id);
  if (!file) throw new HttpError(404, 'There is no such file.');
  response.writeHead(200, { 'content-type': file.mimetype, 'content-length': file.size }).end(file.bytes);
}
