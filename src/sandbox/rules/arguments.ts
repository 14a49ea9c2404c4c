import { z } from 'zod';
import { parseOrRefuse } from './blocks.js';

/** A call's arguments. A form gives strings throughout, and a JSON body gives values. */
export type Arguments = Record<string, unknown>;

export const flag = z.union([z.boolean(), z.stringbool()]).optional();

/** A structured argument, which a form carries as JSON text. What does not parse is left for its schema to refuse. */
export function fromJson(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function readArguments<T>(schema: z.ZodType<T>, args: unknown): T {
  return parseOrRefuse(schema, args, 'invalid_arguments');
}
