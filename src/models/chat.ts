import { randomUUID } from 'node:crypto';
import { PlainError } from '../domain/errors.js';
import type { ModelCall } from '../domain/research.js';

export interface ToolDefinition {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, as the model wrote it. */
  arguments: string;
}

/** For a call that came without an id. */
export function newCallId(): string {
  return `call_${randomUUID().slice(0, 8)}`;
}

export interface AssistantMessage {
  role: 'assistant';
  text: string;
  calls: ToolCall[];
  /** The provider's own form of the message, replayed to it unchanged. */
  raw?: unknown;
}

export type Message =
  | { role: 'user'; text: string }
  | AssistantMessage
  | { role: 'tool'; callId: string; name: string; text: string; isError: boolean };

export interface ChatRequest {
  purpose: ModelCall['purpose'];
  system: string;
  messages: readonly Message[];
  tools: readonly ToolDefinition[];
  /** Asks for JSON in this form, on a call with no tools. Not every server enforces it, so check the reply. */
  schema?: ReplySchema;
}

export interface ReplySchema {
  /** Letters, digits and underscores. */
  name: string;
  /** JSON Schema. Providers want every field required, no others allowed, and no bounds on lengths or numbers. */
  schema: Record<string, unknown>;
}

export interface ChatReply {
  message: AssistantMessage;
  /** Anything but `done` means that the text is incomplete and the calls must not run. */
  stop: 'done' | 'cut_off' | 'refused';
}

/** A model at work on one case. */
export type Chat = (request: ChatRequest) => Promise<ChatReply>;

export interface ChatContext {
  signal: AbortSignal;
  /** Told of every attempt, failed ones too. If it throws, the call fails with that error. */
  record: (call: ModelCall) => void;
}

export interface Model {
  provider: string;
  name: string;
  open(context: ChatContext): Chat;
}

/** The message names the cause and the remedy. Code writes all of it, so the asker may see it. */
export class ModelError extends PlainError {
  /** What went wrong, as `failure.ts` names it. `cause` has the provider's own words. */
  readonly kind: string | undefined;

  constructor(message: string, options?: ErrorOptions & { kind?: string }) {
    super(message, options);
    this.kind = options?.kind;
  }
}
