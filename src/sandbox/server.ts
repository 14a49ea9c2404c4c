import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, PlainError } from '../domain/errors.js';
import { serveDownload } from './api/downloads.js';
import { HttpError, isLocal, sendJson } from './http.js';
import type { Page } from './page/page.js';
import type { Services } from './services.js';

const HOST = '127.0.0.1';

export async function listen(port: number): Promise<{ server: Server; url: string }> {
  // Idle connections stay open: closing one just as the app reuses it would be a fault that no test asked for.
  const server = createServer({ keepAliveTimeout: 0 });
  try {
    await once(server.listen(port, HOST), 'listening');
  } catch (cause) {
    throw new PlainError(`The sandbox cannot listen on port ${port}: ${messageOf(cause)}`, { cause });
  }
  return { server, url: `http://${HOST}:${(server.address() as AddressInfo).port}/` };
}

export function serve(server: Server, services: Services, page: Page): void {
  server.on('upgrade', (request, stream, head) => services.socket.upgrade(request, stream, head));
  server.on('request', (request, response) => {
    route(services, page, request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, statusOf(error), { ok: false, error: messageOf(error) });
    });
  });
}

async function route(
  services: Services,
  page: Page,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (!isLocal(request)) throw new HttpError(403, 'The sandbox answers only its own page, at 127.0.0.1 or localhost.');
  const [, area = '', name = ''] = (request.url?.split('?')[0] ?? '').split('/');
  switch (area) {
    case 'api':
      return services.api.serveMethod(name, request, response);
    case 'respond':
      return services.api.serveResponseUrl(services.responseUrls, name, request, response);
    case 'files-pri':
      return serveDownload(services.installation, { id: name, botToken: services.api.botToken }, request, response);
    case 'upload':
      await sleep(services.api.faults.faultFor('upload', {}).delayMs ?? 0);
      await services.uploads.receive(name, request);
      response.end('OK');
      return;
    default:
      return page.serve(area, name, request, response);
  }
}

function statusOf(error: unknown): number {
  if (error instanceof HttpError) return error.status;
  return error instanceof PlainError ? 400 : 500;
}
