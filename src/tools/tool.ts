import type { z } from 'zod';
import type { Passage } from '../domain/documents.js';
import type { Calculation, Calendar, Step } from '../domain/research.js';
import type { Shelf } from '../library/shelf.js';
import type { Chat } from '../models/chat.js';

/** All that a tool can reach. */
export interface ToolContext {
  shelf: Shelf;
  chat: Chat;
  /** Without it, working days are refused. */
  calendar?: Calendar;
}

/** `text` goes to the model; the rest goes to the record, as in `Step`. */
export interface ToolResult {
  text: string;
  passages?: Passage[];
  calculation?: Calculation;
  modelWritten?: boolean;
  coverage?: Step['coverage'];
}

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  /** Tells the model when to use the tool. */
  description: string;
  schema: Schema;
  /** To refuse, throw a PlainError: its message goes back to the model. */
  run(args: z.output<Schema>, context: ToolContext): ToolResult | Promise<ToolResult>;
}

/** Infers the type of `run`'s arguments from the schema. */
export function defineTool<Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> {
  return tool;
}
