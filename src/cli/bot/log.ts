import { pino } from 'pino';
import { z } from 'zod';
import { isStorageError, PlainError } from '../../domain/errors.js';
import type { Log } from '../../domain/log.js';
import { failureOf } from '../../slack/client.js';
import { type Environment, readSettings } from '../settings.js';

/** JSON lines on standard error. */
export function logFor(env: Environment): Log {
  const levels = z.enum(['info', 'warn', 'error', 'silent']).default('info');
  const { LOG_LEVEL: level } = readSettings(env, { LOG_LEVEL: levels });
  const formatters = { level: (label: string) => ({ level: label }) };
  // A log on a full disk must not end the bot that is reporting it.
  process.stderr.on('error', () => {});
  return pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters }, process.stderr);
}

/** An error, fit for the log. A message that code did not write may quote a question or a draft, so it is left out. */
export function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { error: typeof error };
  const cause =
    failureOf(error)?.cause ?? (error instanceof PlainError || isStorageError(error) ? error.message : undefined);
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length).match(/(?<=^ +at ).*/gm);
  return {
    error: error.name,
    code: 'code' in error ? error.code : undefined,
    cause,
    at: cause ? undefined : frames?.slice(0, 6),
  };
}
