import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { isLocal } from '../http.js';
import { fromJson } from '../rules/arguments.js';
import { newSecret } from '../workspace/ids.js';
import type { Wire } from '../workspace/wire.js';
import { APP } from '../workspace-seed.js';

const MAX_CONNECTIONS = 10;
// The SDK gives up on a server that has not pinged for 30 seconds.
const PING_MS = 5000;
const GOODBYE_MS = 500;
const ackSchema = z.object({ envelope_id: z.string(), payload: z.record(z.string(), z.unknown()).default({}) });

export interface Envelope {
  type: 'events_api' | 'interactive' | 'slash_commands';
  payload: Wire;
  retry_attempt?: number;
  retry_reason?: string;
}

export interface Ack {
  type: Envelope['type'];
  /** From sending the envelope to its acknowledgement. */
  ms: number;
}

/** The app's WebSockets: envelopes go out, and acknowledgements come back. */
export class SocketMode extends EventEmitter<{ connected: [] }> {
  readonly acks: Ack[] = [];
  refusing = false;
  private readonly server = new WebSocketServer({ noServer: true });
  private readonly tickets = new Set<string>();
  private readonly waiting = new Map<string, { socket: WebSocket; settle: (payload?: Wire) => void }>();
  private readonly pinger = setInterval(() => this.ping(), PING_MS).unref();
  private turn = 0;

  constructor(
    private readonly workspaceUrl: string,
    private readonly ackMs: number,
  ) {
    super();
  }

  get connected(): boolean {
    return this.open().length > 0;
  }

  /** An address that admits one connection. */
  issueUrl(): string {
    const path = `link/${newSecret()}`;
    this.tickets.add(`/${path}`);
    return this.workspaceUrl.replace(/^http/, 'ws') + path;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const invited = isLocal(request) && this.tickets.delete(request.url ?? '');
    if (!invited || this.refusing || this.open().length >= MAX_CONNECTIONS) {
      stream.on('error', () => stream.destroy());
      stream.end(`HTTP/1.1 ${invited ? '503 Service Unavailable' : '403 Forbidden'}\r\nconnection: close\r\n\r\n`);
      return;
    }
    this.server.handleUpgrade(request, stream, head, (socket) => this.welcome(socket));
  }

  /** Sends on one of the connections. Gives the acknowledgement's payload, or nothing if none came in time. */
  send(envelope: Envelope): Promise<Wire | undefined> {
    const sockets = this.open();
    this.turn += 1;
    const socket = sockets[this.turn % sockets.length];
    if (!socket) return Promise.resolve(undefined);
    const id = randomUUID();
    const sentAt = performance.now();
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(undefined), this.ackMs).unref();
      // A late acknowledgement no longer counts, but its latency is still recorded.
      const settle = (payload?: Wire): void => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (payload) this.acks.push({ type: envelope.type, ms: performance.now() - sentAt });
        resolve(payload);
      };
      this.waiting.set(id, { socket, settle });
      const accepts_response_payload = envelope.type !== 'events_api';
      socket.send(JSON.stringify({ envelope_id: id, accepts_response_payload, ...envelope }));
    });
  }

  /** Warns each connection, as Slack does every few hours. Gives the function that then closes them. */
  refresh(): () => void {
    const sockets = this.open();
    const ask = (socket: WebSocket, reason: string): void =>
      socket.send(JSON.stringify({ type: 'disconnect', reason }));
    for (const socket of sockets) ask(socket, 'warning');
    return () => {
      for (const socket of sockets) {
        ask(socket, 'refresh_requested');
        socket.close();
      }
    };
  }

  cut(): void {
    for (const socket of this.server.clients) socket.terminate();
  }

  async close(): Promise<void> {
    clearInterval(this.pinger);
    for (const socket of this.server.clients) socket.close();
    const impatience = setTimeout(() => this.cut(), GOODBYE_MS);
    await new Promise((resolve) => this.server.close(resolve));
    clearTimeout(impatience);
  }

  private open(): WebSocket[] {
    return [...this.server.clients].filter((socket) => socket.readyState === socket.OPEN);
  }

  private ping(): void {
    for (const socket of this.open()) socket.ping('sandbox');
  }

  private welcome(socket: WebSocket): void {
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => {
      const ack = ackSchema.safeParse(fromJson(data.toString())).data;
      if (ack) this.waiting.get(ack.envelope_id)?.settle(ack.payload);
    });
    // No acknowledgement can come on a closed socket, so the retry need not wait for one.
    socket.on('close', () => {
      for (const sent of this.waiting.values()) if (sent.socket === socket) sent.settle();
    });
    const hello = { type: 'hello', num_connections: this.open().length, connection_info: { app_id: APP.id } };
    socket.send(JSON.stringify(hello));
    this.emit('connected');
  }
}
