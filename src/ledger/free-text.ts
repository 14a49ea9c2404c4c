import { z } from 'zod';
import { EVENT_SCHEMAS, type Fact } from '../domain/events.js';
import { type Mark, marksOn } from '../domain/fields.js';

/** Gives what is to stand in a text's place. `marks` are those of its field and of the fields around it. */
export type TextPlacer = (text: unknown, marks: readonly Mark[]) => unknown;

/** A copy of an event's data in which each text that is not structure has been replaced. */
export function replaceText({ type, data }: Fact, replace: TextPlacer): unknown {
  return walk(EVENT_SCHEMAS[type], data, [], replace);
}

function walk(schema: z.core.$ZodType, value: unknown, outer: readonly Mark[], replace: TextPlacer): unknown {
  const own = marksOn(schema);
  const marks = own.length > 0 ? [...outer, ...own] : outer;
  // These tell nothing but that there was no text.
  if (value === undefined || value === null || value === '' || marks.includes('structure')) return value;
  const within = (inner: z.core.$ZodType, item: unknown): unknown => walk(inner, item, marks, replace);
  const eachField = (schemaOf: (key: string) => z.core.$ZodType | undefined): unknown =>
    Object.fromEntries(Object.entries(value).map(([key, item]) => [key, within(schemaOf(key) ?? z.unknown(), item)]));

  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case 'number':
    case 'boolean':
    case 'enum':
    case 'literal':
      return value;
    case 'optional':
    case 'nullable':
    case 'default':
    case 'catch':
    case 'readonly':
      return within(def.innerType, value);
    case 'array':
      return (value as unknown[]).map((item) => within(def.element, item));
    case 'object':
      return eachField((key) => def.shape[key]);
    case 'record':
      return eachField(() => def.valueType);
    case 'union':
      return within(def.options.find((option) => z.safeParse(option, value).success) ?? z.unknown(), value);
    case 'string':
    case 'unknown':
      return replace(value, marks);
    default:
      throw new Error(`The ledger cannot tell text from structure in a schema of the kind "${def.type}".`);
  }
}
