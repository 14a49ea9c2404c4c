import { z } from 'zod';
import type { ChatReply, ChatRequest } from '../chat.js';
import type { Tokens } from '../cost.js';

/** A request in the provider's own form, in the parts that the record keeps. */
export interface Wire<Message = unknown, Tool = unknown> {
  system: string;
  messages: Message[];
  tools: Tool[];
  /** The request's other fields. */
  settings: object;
}

export interface Decoded extends ChatReply {
  reportedModel: string | null;
  tokens: Tokens;
}

/** Translates for one API. Retries, time-outs, masking and the record are the same for all, in `remote.ts`. */
export interface Adapter<Message = unknown, Tool = unknown> {
  encode(request: ChatRequest): Wire<Message, Tool>;
  send(wire: Wire<Message, Tool>, signal: AbortSignal): Promise<unknown>;
  /** Throws if the body is not a usable reply. */
  decode(body: unknown): Decoded;
}

/** A token count. A missing or odd one must not cost the reply. */
export const count = z.int().nonnegative().catch(0);

/** A call's arguments for replay. Providers refuse a history in which they are not a JSON object. */
export function argumentsObject(text: string): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text));
  } catch {
    return {};
  }
}
