import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { packagePath } from '../../domain/package-path.js';
import { HttpError, readBody, sendJson } from '../http.js';
import { fromJson } from '../rules/arguments.js';
import type { Services } from '../services.js';
import { perform } from './actions.js';
import { Screens } from './screen.js';

const ASSETS = packagePath('src/sandbox/assets');
// Room for the page's 24 MB of attachments, in base64.
const MAX_REQUEST_BYTES = 36 * 1024 * 1024;
const COALESCE_MS = 30;

const ASSET_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const SAFETY_HEADERS = new Map([
  [
    'content-security-policy',
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  ],
  ['x-content-type-options', 'nosniff'],
  ['referrer-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['cache-control', 'no-store'],
]);

/** Serves the browser's side: its files, what it shows, what it does, and word of each change. */
export class Page {
  private readonly assets = new Set(readdirSync(ASSETS));
  private readonly listeners = new Set<ServerResponse>();
  private readonly screens: Screens;
  private announcement: NodeJS.Timeout | undefined;

  constructor(
    private readonly services: Services,
    suggestions: string[],
  ) {
    this.screens = new Screens(services, suggestions);
    for (const change of ['message', 'removed', 'view'] as const) {
      services.installation.workspace.on(change, () => this.announce());
    }
    services.socket.on('connected', () => this.announce());
  }

  async serve(area: string, name: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(SAFETY_HEADERS);
    switch (`${request.method} /${area}`) {
      case 'GET /':
      case 'GET /archives':
        return this.sendAsset('index.html', response);
      case 'GET /assets':
        return this.sendAsset(name, response);
      case 'GET /files':
        return this.sendFile(name, response);
      case 'GET /changes':
        return this.addListener(response);
      case 'POST /screen':
        return sendJson(response, 200, this.screens.look(await readJson(request)));
      case 'POST /act':
        return sendJson(response, 200, { errors: await perform(this.services, await readJson(request)) });
      default:
        throw new HttpError(404, 'There is nothing at this address.');
    }
  }

  private async sendAsset(name: string, response: ServerResponse): Promise<void> {
    const type = ASSET_TYPES[extname(name)];
    if (!type || !this.assets.has(name)) throw new HttpError(404, 'There is no such asset.');
    const bytes = await readFile(join(ASSETS, name));
    response.writeHead(200, { 'content-type': type }).end(bytes);
  }

  /** Always as a download, so that no file can run as part of the page. */
  private sendFile(id: string, response: ServerResponse): void {
    const file = this.services.installation.workspace.files.get(id);
    if (!file) throw new HttpError(404, 'There is no such file.');
    const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(file.name.toWellFormed())}`;
    response.writeHead(200, { 'content-type': file.mimetype, 'content-disposition': disposition }).end(file.bytes);
  }

  private addListener(response: ServerResponse): void {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('retry: 1000\ndata: hello\n\n');
    this.listeners.add(response);
    response.on('close', () => this.listeners.delete(response));
  }

  private announce(): void {
    if (this.listeners.size === 0) return;
    this.announcement ??= setTimeout(() => {
      this.announcement = undefined;
      for (const listener of this.listeners) listener.write('data: changed\n\n');
    }, COALESCE_MS).unref();
  }
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  // Another site's form cannot send this type.
  if (request.headers['content-type'] !== 'application/json') throw new HttpError(415, 'Send application/json.');
  return fromJson((await readBody(request, MAX_REQUEST_BYTES)).toString());
}
