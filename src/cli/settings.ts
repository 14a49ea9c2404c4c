import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { z } from 'zod';
import { UsageError } from '../domain/errors.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The environment laid over `.env`. A blank value counts as unset. */
export function loadEnvironment(): Environment {
  const filled = (values: object): [string, string][] =>
    Object.entries(values).flatMap(([name, value]) => (String(value).trim() ? [[name, String(value).trim()]] : []));
  return Object.fromEntries([...filled(readDotEnv()), ...filled(process.env)]);
}

function readDotEnv(): object {
  if (!existsSync('.env')) return {};
  const bytes = readFileSync('.env');
  // Windows PowerShell saves UTF-16. The decoder drops either kind of byte-order mark.
  return parseEnv(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes));
}

/** Each part of the wiring reads the settings that it needs, so a command is never refused over another's. */
export function readSettings<Shape extends z.ZodRawShape>(
  env: Environment,
  shape: Shape,
): z.output<z.ZodObject<Shape>> {
  const parsed = z.object(shape).safeParse(env);
  if (parsed.success) return parsed.data;
  throw new UsageError(parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('\n'));
}

export function homeFolder(env: Environment): string {
  return resolve(env.COUNTERSIGN_HOME ?? '.countersign');
}
