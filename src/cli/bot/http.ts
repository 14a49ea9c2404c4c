import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Registry } from 'prom-client';
import { messageOf, UsageError } from '../../domain/errors.js';

export interface Routes {
  /** Empty when the bot is ready. */
  problems(): string[];
  registry: Registry;
  /** False if the bot does not take events over HTTP just now. */
  slackEvents(request: IncomingMessage, response: ServerResponse): boolean;
}

/** Serves /healthz, /readyz, /metrics and, in HTTP mode, /slack/events. */
export async function serve({ host, port }: { host: string; port: number }, routes: Routes): Promise<Server> {
  const server = createServer((request, response) => {
    route(routes, request, response).catch(() => reply(response, 500, { error: 'failed' }));
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UsageError(`Cannot listen on ${host}:${port} (${messageOf(error)}). Set PORT or HOST to another.`);
  }
  return server;
}

async function route(routes: Routes, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const path = request.url?.split('?', 1)[0];
  if (path === '/slack/events' && request.method === 'POST') {
    if (!routes.slackEvents(request, response)) reply(response, 503, { error: 'not taking events over HTTP' });
  } else if (path === '/healthz') {
    reply(response, 200, { ok: true });
  } else if (path === '/readyz') {
    const problems = routes.problems();
    reply(response, problems.length > 0 ? 503 : 200, { ok: problems.length === 0, problems });
  } else if (path === '/metrics') {
    const metrics = await routes.registry.metrics();
    response.writeHead(200, { 'content-type': routes.registry.contentType }).end(metrics);
  } else {
    reply(response, 404, { error: 'not found' });
  }
}

function reply(response: ServerResponse, status: number, body: object): void {
  if (!response.headersSent) response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify(body));
}
