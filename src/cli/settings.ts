import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../domain/errors.js';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The environment laid over `.env`. A blank value counts as unset. */
export async function loadEnvironment(): Promise<Environment> {
  const filled = (values: object): [string, string][] =>
    Object.entries(values).flatMap(([name, value]) => (String(value).trim() ? [[name, String(value).trim()]] : []));
  return Object.fromEntries([...filled(await readDotEnv()), ...filled(process.env)]);
}

/** Not by Node's own parser, which loses the line after one that holds only spaces or has no "=". */
async function readDotEnv(): Promise<object> {
  if (!existsSync('.env')) return {};
  const [{ parse }, { decodeText }] = await Promise.all([import('dotenv'), import('../library/read/bytes.js')]);
  return parse(decodeText(readFileSync('.env')));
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
