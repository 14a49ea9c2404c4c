import type { z } from 'zod';
import { PlainError } from '../domain/errors.js';

const MAX_ARGUMENT_CHARACTERS = 10_000;

/** A model's arguments as a value, or as text when they are not JSON or are too long to keep. */
export function decodeArguments(given: unknown): unknown {
  if (typeof given !== 'string') return given ?? {};
  if (given.length > MAX_ARGUMENT_CHARACTERS) return `${given.slice(0, MAX_ARGUMENT_CHARACTERS).toWellFormed()}…`;
  if (given.trim() === '') return {};
  try {
    // Some models encode their arguments twice.
    return decodeArguments(JSON.parse(given));
  } catch {
    return given;
  }
}

/** Checks decoded arguments against a tool's schema, forgiving the slips that small models make. */
export function parseArguments<Schema extends z.ZodObject>(schema: Schema, args: unknown): z.output<Schema> {
  const takes = `The arguments are: ${Object.keys(schema.shape).join(', ')}.`;
  if (typeof args !== 'object' || args === null || Array.isArray(args)) {
    throw new PlainError(`Give one JSON object of at most ${MAX_ARGUMENT_CHARACTERS} characters. ${takes}`);
  }
  const fields = Object.entries(args).flatMap(([name, value]) => {
    const field: z.ZodType | undefined = Object.hasOwn(schema.shape, name) ? schema.shape[name] : undefined;
    if (field === undefined || value === null || value === '') return [];
    return [[name, readings(value).find((reading) => field.safeParse(reading).success) ?? value]];
  });
  const parsed = schema.safeParse(Object.fromEntries(fields));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => [...issue.path, issue.message].join(': '));
  throw new PlainError(`Bad arguments. ${problems.join('; ')}. ${takes}`);
}

/** The value itself, then what it may have been meant as: "3" for 3, "true" for true, 564 for "564". */
function readings(value: unknown): unknown[] {
  if (typeof value === 'number') return [value, String(value)];
  if (typeof value !== 'string') return [value];
  const lower = value.trim().toLowerCase();
  return [value, decodeArguments(value), lower, decodeArguments(lower)];
}
