import { z } from 'zod';
import { sha256 } from './hash.js';

/**
 * The words for writing an event's schema. A plain `z.string()` or `z.unknown()` is free text: the ledger keeps it
 * apart from the event, and erasing the case removes it. Enums, numbers, booleans and the keys of a record are
 * structure, which stays for ever. The marks below change that, each for all that is inside the schema it wraps.
 */
export type Mark = 'structure' | 'shared' | 'bulky' | 'quoting' | 'hash';

/** What erased text reads back as. */
export const ERASED = '[erased]';

/** What the hash of an erased text reads back as, so that a vote still names the text of its draft. */
export const ERASED_HASH = sha256(ERASED);

const marks = new WeakMap<z.core.$ZodType, Mark[]>();

export function marksOn(schema: z.core.$ZodType): readonly Mark[] {
  return marks.get(schema) ?? [];
}

function marked<Schema extends z.ZodType>(schema: Schema, mark: Mark): Schema {
  const copy = schema.clone();
  marks.set(copy, [...marksOn(schema), mark]);
  return copy;
}

/** Stays in the event and can never be erased. Not for anything that an asker or a model could have worded. */
export function structure<Schema extends z.ZodType>(schema: Schema): Schema {
  return marked(schema, 'structure');
}

/** An id, a time, a code or a name from the settings: a string that is structure. */
export const label = structure(z.string());

/** Long text that belongs to no case, such as the policy. It is stored once for all, and never erased. */
export const sharedText = marked(z.string(), 'shared');

/** Free text that is long and recurs. An export writes it once, in texts.jsonl. */
export const bulkyText = marked(z.string(), 'bulky');

/** The hash of a free text. It would confirm a guess at the text, so it is erased too. */
export const textHash = marked(
  z.string().overwrite((hash) => (hash === ERASED ? ERASED_HASH : hash)),
  'hash',
);

/** Free text that may repeat what the model was shown of another case. It also goes when that case is erased. */
export function quoting<Schema extends z.ZodType>(schema: Schema): Schema {
  return marked(schema, 'quoting');
}

/** The ids of the other cases whose words an event repeats. The ledger looks for it under the name `quotes`. */
export const quotes = z.array(label).optional();

/** A number that an outside service supplied. The event is worth recording even if it is no number at all. */
export const reportedNumber = z.number().catch(0);
