import { z } from 'zod';
import { type Arguments, readArguments } from '../rules/arguments.js';
import { SlackError } from '../slack-error.js';
import type { Wire } from '../workspace/wire.js';

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 1000;
const pagingSchema = z.object({ limit: z.coerce.number().int().min(0).optional(), cursor: z.string().optional() });

/** A page's size, and the position at which its cursor says that it starts. */
export function readPaging(args: Arguments): { limit: number; from?: string } {
  const { limit, cursor } = readArguments(pagingSchema, args);
  const from = cursor ? /^next:([\d.]+)$/.exec(Buffer.from(cursor, 'base64').toString())?.[1] : undefined;
  if (cursor && !from) throw new SlackError('invalid_cursor');
  return { limit: Math.min(limit || DEFAULT_LIMIT, MAX_LIMIT), from };
}

export function nextPage(position: string | undefined): Wire {
  return { response_metadata: { next_cursor: position ? Buffer.from(`next:${position}`).toString('base64') : '' } };
}

export function pageOf(field: string, items: unknown[], args: Arguments): Wire {
  const { limit, from } = readPaging(args);
  const start = Number(from ?? 0);
  const end = start + limit;
  return { [field]: items.slice(start, end), ...nextPage(end < items.length ? String(end) : undefined) };
}
