import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { HttpError, readBody, sendJson } from '../http.js';
import { requireScope } from '../manifest.js';
import { type Arguments, fromJson } from '../rules/arguments.js';
import { SlackError } from '../slack-error.js';
import { newSecret } from '../workspace/ids.js';
import type { Wire } from '../workspace/wire.js';
import { CallFaults, type Fault } from './call-faults.js';
import { chatMethods } from './chat.js';
import { directoryMethods } from './directory.js';
import { historyMethods } from './history.js';
import { type Installation, type Method, type Methods, TIER } from './method.js';
import type { RateLimits } from './rate-limits.js';
import type { ResponseUrls } from './response-urls.js';
import { viewMethods } from './views.js';

const MAX_CALL_BYTES = 4 * 1024 * 1024;
const CONNECT = 'apps.connections.open';
const jsonArguments = z.record(z.string(), z.unknown());

export interface Call {
  method: string;
  args: Arguments;
  /** When it arrived, by `Date.now()`. */
  at: number;
  /** Why the sandbox refused it, by Slack's rules or rate limits. */
  error?: string;
  details?: string[];
  /** What a test made go wrong with it. */
  fault?: Fault;
}

interface Reply {
  status: number;
  body: Wire;
  retryAfter?: number;
}

/** Takes a call through faults, tokens, scopes and rate limits to its method. */
export class WebApi {
  readonly botToken = `xoxb-sandbox-${newSecret()}`;
  readonly appToken = `xapp-1-sandbox-${newSecret()}`;
  readonly faults = new CallFaults();
  readonly calls: Call[] = [];
  revoked = false;
  private readonly methods: Map<string, Method>;

  constructor(
    private readonly installation: Installation,
    private readonly rateLimits: RateLimits,
    uploadMethods: Methods,
    socketUrl: () => string,
  ) {
    const connect = { [CONNECT]: { perMinute: TIER[1], run: () => ({ url: socketUrl() }) } };
    const groups = [chatMethods, directoryMethods, historyMethods, viewMethods, uploadMethods, connect];
    this.methods = new Map(groups.flatMap((group) => Object.entries(group)));
  }

  async serveMethod(name: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { token, ...args } = await readCall(request);
    const bearer = request.headers.authorization?.replace(/^Bearer /, '') || token;
    response.setHeader('x-oauth-scopes', [...this.installation.grants.scopes].join(','));
    await this.serve({ method: name, args, at: Date.now() }, response, (call) => this.run(call, bearer));
  }

  async serveResponseUrl(
    urls: ResponseUrls,
    id: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    await this.serve({ method: 'response_url', args: await readCall(request), at: Date.now() }, response, (call) => {
      const reply = attempt(call, () => urls.use(id, call.args));
      return call.error ? { ...reply, status: call.error.endsWith('_url') ? 404 : 400 } : reply;
    });
  }

  /** Acts on what the app sent with an acknowledgement, and logs it among the calls. */
  acceptAck(args: Arguments, act: () => void): void {
    const call: Call = { method: 'ack', args, at: Date.now() };
    this.calls.push(call);
    attempt(call, act);
    if (call.error) throw new SlackError(call.error, call.details);
  }

  private async serve(call: Call, response: ServerResponse, run: (call: Call) => Reply): Promise<void> {
    this.calls.push(call);
    const fault = this.faults.faultFor(call.method, call.args);
    if (Object.keys(fault).length > 0) call.fault = fault;
    if (fault.delayMs) await sleep(fault.delayMs, undefined, { ref: false });
    const failure = failureOf(fault);
    if (failure && fault.afterEffect) run(call);
    const reply = failure ?? run(call);
    if (fault.drop) {
      response.destroy();
      return;
    }
    if (reply.status === 429) response.setHeader('retry-after', reply.retryAfter ?? 1);
    sendJson(response, reply.status, reply.body);
  }

  private run(call: Call, token: unknown): Reply {
    const method = this.methods.get(call.method);
    const retryAfter = method && this.rateLimits.secondsToWait(call.method, method.perMinute, call.args.channel);
    if (retryAfter) {
      call.error = 'ratelimited';
      return { status: 429, body: { ok: false, error: call.error }, retryAfter };
    }
    return attempt(call, () => {
      if (!method) throw new SlackError('unknown_method');
      this.authenticate(call.method, token);
      if (method.scope) requireScope(this.installation.grants, method.scope);
      return method.run(call.args, this.installation);
    });
  }

  private authenticate(method: string, token: unknown): void {
    if (!token) throw new SlackError('not_authed');
    if (token !== this.botToken && token !== this.appToken) throw new SlackError('invalid_auth');
    if ((token === this.appToken) !== (method === CONNECT)) throw new SlackError('not_allowed_token_type');
    if (token === this.botToken && this.revoked) throw new SlackError('token_revoked');
  }
}

function failureOf({ status, error, retryAfter }: Fault): Reply | undefined {
  if (!status && !error) return undefined;
  const body = { ok: false, error: error ?? (status === 429 ? 'ratelimited' : 'fatal_error') };
  return { status: status ?? 200, body, retryAfter };
}

function attempt(call: Call, act: () => unknown): Reply {
  try {
    return { status: 200, body: Object.assign({ ok: true }, act()) };
  } catch (error) {
    if (!(error instanceof SlackError)) throw error;
    call.error = error.code;
    call.details = error.details;
    const body = { ok: false, error: error.code, ...error.fields, response_metadata: { messages: error.details } };
    return { status: 200, body };
  }
}

async function readCall(request: IncomingMessage): Promise<Arguments> {
  const body = (await readBody(request, MAX_CALL_BYTES)).toString();
  if (!request.headers['content-type']?.startsWith('application/json')) {
    return Object.fromEntries(new URLSearchParams(body || request.url?.split('?')[1]));
  }
  const args = jsonArguments.safeParse(fromJson(body));
  if (!args.success) throw new HttpError(400, 'invalid_json');
  return args.data;
}
