import { randomUUID } from 'node:crypto';
import canonicalize from 'canonicalize';
import { z } from 'zod';
import { person } from '../domain/case-events.js';
import { PlainError } from '../domain/errors.js';
import { EVENT_SCHEMAS, type EventType, type NewEvent, type RecordedEvent, UPCASTS } from '../domain/events.js';
import { ERASED } from '../domain/fields.js';
import { replaceText, type TextPlacer } from './free-text.js';
import type { Header } from './header.js';

export const FORMAT = 2;

/** Every body of format 2 ends so, since `version` is the last of its keys in canonical order. */
const FORMAT_2_END = /"version":\d+\}$/;

const MAX_DEPTH = 64;

/** Names a text that is stored apart: a string as `$text`, and any value, in JSON, as `$value`. */
export class Reference {
  constructor(
    readonly kind: '$text' | '$value',
    readonly hash: string,
  ) {}
}

/** Data cannot imitate a reference: each key of its own that starts with $ gains another. */
export const REFERENCE = /\{"\$(text|value)":"([0-9a-f]{64})"\}/g;

/** A stored text, or null if it has been erased. */
export type TextSource = (hash: string) => string | null;

/** The event with only the fields that its schema has. Anything else wrong with it is a fault of the caller's. */
export function checkedEvent(event: NewEvent): NewEvent {
  const parsed = EVENT_SCHEMAS[event.type].safeParse(event.data);
  if (!parsed.success) throw new Error(`${event.type} cannot be recorded. ${z.prettifyError(parsed.error)}`);
  const actor = event.actor ? person.parse(event.actor) : null;
  return { type: event.type, case: event.case ?? null, actor, data: parsed.data } as NewEvent;
}

/** An event's body as canonical JSON. The salt keeps a withheld body from being guessed. */
export function encodeBody(event: NewEvent, place: TextPlacer): string {
  return bodyOf(event, place, { format: FORMAT, salt: newSalt() });
}

/**
 * A body that stands in for one of format 1, whose text cannot be taken out of it without breaking its hash. It has no
 * salt, so that the old hash confirms no guess at what was there.
 */
export function encodeRedactedBody(event: NewEvent, place: TextPlacer): string {
  return bodyOf(event, place, { redacted: true });
}

function bodyOf(event: NewEvent, place: TextPlacer, more: object): string {
  const { actor, type } = event;
  return jsonOf({ actor, case: event.case, data: replaceText(event, place), version: latestVersion(type), ...more });
}

export function isRedacted(body: Buffer | string): boolean {
  return /"redacted":true,"version":\d+\}$/.test(endOf(body));
}

export function isFormat1(body: Buffer | string): boolean {
  return !FORMAT_2_END.test(endOf(body)) || isRedacted(body);
}

function endOf(body: Buffer | string): string {
  return typeof body === 'string' ? body.slice(-40) : body.toString('latin1', Math.max(0, body.length - 40));
}

export function newSalt(): string {
  return randomUUID().replaceAll('-', '');
}

function latestVersion(type: EventType): number {
  return 1 + (UPCASTS[type]?.length ?? 0);
}

/** Canonical JSON. A model writes tool arguments, so whatever JSON cannot hold is put into words rather than refused. */
export function jsonOf(value: unknown): string {
  return canonicalize(storable(value, [])) ?? 'null';
}

function storable(value: unknown, parents: readonly object[]): unknown {
  if (typeof value === 'string') return value.toWellFormed();
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
  if (typeof value === 'function') return undefined;
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Reference) return { [value.kind]: value.hash };
  if (value instanceof Date) return value.toJSON();
  if (parents.length >= MAX_DEPTH || parents.includes(value)) return '[nested too deeply to record]';
  const within = [...parents, value];
  if (Array.isArray(value)) return Array.from(value, (item) => storable(item, within));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [escapeKey(key), storable(item, within)]));
}

function escapeKey(key: string): string {
  return (key.startsWith('$') ? `$${key}` : key).toWellFormed();
}

/** Reads a body of either format: fills in its texts, brings it up to date, and checks it against its schema. */
export function decodeEvent(
  { seq, at, type }: Pick<Header, 'seq' | 'at' | 'type'>,
  body: string,
  textOf: TextSource,
): RecordedEvent {
  const { case: caseId, actor, data: stored, version = 1 } = JSON.parse(body);
  if (!isEventType(type) || version > latestVersion(type)) {
    throw new PlainError(`Event ${seq}, ${type}, was written by a newer Countersign. Upgrade this one to read it.`);
  }
  let data = body.includes('"$') ? expand(stored, textOf) : stored;
  for (const upcast of UPCASTS[type]?.slice(version - 1) ?? []) data = upcast(data);
  const parsed = EVENT_SCHEMAS[type].safeParse(data);
  if (!parsed.success) {
    const field = parsed.error.issues[0]?.path.join('.');
    throw new PlainError(`Event ${seq} is not a well-formed ${type}${field ? `: see its "${field}"` : ''}.`);
  }
  return { seq, at, type, case: caseId, actor, data: parsed.data } as RecordedEvent;
}

function isEventType(type: string): type is EventType {
  return Object.hasOwn(EVENT_SCHEMAS, type);
}

/** Undoes `storable`. The value is freshly parsed, so it is changed in place. */
function expand(value: unknown, textOf: TextSource): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => expand(item, textOf));
  const fields = value as Record<string, unknown>;
  if (typeof fields.$text === 'string') return textOf(fields.$text) ?? ERASED;
  if (typeof fields.$value === 'string') {
    const json = textOf(fields.$value);
    return json === null ? ERASED : expand(JSON.parse(json), textOf);
  }
  const keys = Object.keys(fields);
  for (const key of keys) if (typeof fields[key] === 'object') fields[key] = expand(fields[key], textOf);
  if (!keys.some((key) => key.startsWith('$'))) return fields;
  return Object.fromEntries(keys.map((key) => [key.replace(/^\$/, ''), fields[key]]));
}

/** Each reference in a body, with its place in bytes. */
export function referencesIn(body: Buffer): (Reference & { start: number; end: number })[] {
  // Read as Latin-1, which costs nothing to decode and has a character for each byte.
  return Array.from(body.toString('latin1').matchAll(REFERENCE), ({ 0: whole, 1: kind, 2: hash = '', index }) => ({
    kind: kind === 'text' ? '$text' : '$value',
    hash,
    start: index,
    end: index + whole.length,
  }));
}
