import { randomUUID } from 'node:crypto';
import canonicalize from 'canonicalize';
import type { EventType, NewEvent, RecordedEvent } from '../domain/events.js';
import { sha256 } from '../domain/hash.js';
import type { Header } from './header.js';

/** A shorter text costs less than a reference to it. */
const LONG = 160;

/** The fields whose text repeats, each with the length from which it is stored once and named by its hash. */
const REPEATED: Partial<Record<EventType, ReadonlyMap<string, number>>> = {
  // Every message, however short: one that quotes another case can then be left out of a filtered export.
  'model.called': new Map([
    ['.system', LONG],
    ['.tools', LONG],
    ['.messages[]', 0],
  ]),
  'tool.called': new Map([
    ['.result', LONG],
    ['.passages[].text', LONG],
  ]),
  'draft.checked': new Map([['.evidence.cited[].text', LONG]]),
  'draft.edited': new Map([['.evidence.cited[].text', LONG]]),
  'policy.loaded': new Map([['.text', LONG]]),
};

const MAX_DEPTH = 64;

/** A reference is `{"$text": hash}`. Data cannot imitate one: each key of its own that starts with $ gains another. */
const REFERENCE_START = '{"$text":"';

export type TextSource = (hash: string) => string;

/** An event's body as canonical JSON, and the texts that it names. The salt keeps a withheld body from being guessed. */
export function encodeBody(event: NewEvent): { body: string; texts: Map<string, string> } {
  const texts = new Map<string, string>();
  const repeated = REPEATED[event.type];

  function storeText(text: string, path: string): unknown {
    if (text.length < (repeated?.get(path) ?? Infinity)) return text;
    const hash = sha256(text);
    texts.set(hash, text);
    return { $text: hash };
  }

  // A model writes tool arguments, so whatever JSON cannot hold is put into words rather than refused.
  function store(value: unknown, path: string, parents: readonly object[]): unknown {
    if (typeof value === 'string') return storeText(value.toWellFormed(), path);
    if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
    if (typeof value === 'function') return undefined;
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Date) return value.toJSON();
    if (parents.length >= MAX_DEPTH || parents.includes(value)) return '[nested too deeply to record]';
    const within = [...parents, value];
    if (Array.isArray(value)) return Array.from(value, (item) => store(item, `${path}[]`, within));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [escapeKey(key), store(item, `${path}.${key}`, within)]),
    );
  }

  const body = canonicalize({
    actor: store(event.actor ?? null, 'actor', []),
    case: event.case?.toWellFormed() ?? null,
    data: store(event.data, '', []),
    salt: randomUUID().replaceAll('-', ''),
  });
  return { body: String(body), texts };
}

function escapeKey(key: string): string {
  return (key.startsWith('$') ? `$${key}` : key).toWellFormed();
}

export function decodeEvent(
  { seq, at, type }: Pick<Header, 'seq' | 'at' | 'type'>,
  body: string,
  textOf: TextSource,
): RecordedEvent {
  const stored = JSON.parse(body);
  const data = body.includes('"$') ? expand(stored.data, textOf) : stored.data;
  return { seq, at, type, case: stored.case, actor: stored.actor, data } as RecordedEvent;
}

/** Undoes `store`. The value is freshly parsed, so it is changed in place. */
function expand(value: unknown, textOf: TextSource): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => expand(item, textOf));
  const fields = value as Record<string, unknown>;
  if (typeof fields.$text === 'string') return textOf(fields.$text);
  const keys = Object.keys(fields);
  for (const key of keys) if (typeof fields[key] === 'object') fields[key] = expand(fields[key], textOf);
  if (!keys.some((key) => key.startsWith('$'))) return fields;
  return Object.fromEntries(keys.map((key) => [key.replace(/^\$/, ''), fields[key]]));
}

/** The hashes of the texts that a body names. */
export function referencesIn(body: Buffer): string[] {
  // Read as Latin-1, which costs nothing to decode and leaves ASCII as it is.
  const [, ...rests] = body.toString('latin1').split(REFERENCE_START);
  return rests.map((rest) => rest.slice(0, 64));
}
