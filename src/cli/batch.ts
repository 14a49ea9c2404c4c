import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, UsageError } from '../domain/errors.js';
import { decodeText } from '../library/read/bytes.js';

/** Reads JSON Lines, and names the first line that does not fit the schema. */
export function readJsonLines<T>(path: string, schema: z.ZodType<T>): T[] {
  return readText(path)
    .split(/\r\n|\r|\n/)
    .flatMap((line, index) => {
      if (line.trim() === '') return [];
      try {
        return [schema.parse(JSON.parse(line))];
      } catch (error) {
        const cause =
          error instanceof z.ZodError
            ? error.issues.map((issue) => [...issue.path, issue.message].join(': ')).join('; ')
            : `not JSON (${messageOf(error)})`;
        throw new UsageError(`${path}, line ${index + 1}: ${cause}`);
      }
    });
}

function readText(path: string): string {
  try {
    return decodeText(readFileSync(path === '-' ? 0 : path));
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

const batchLine = z.object({ id: z.union([z.string(), z.number()]), question: z.string() });

/** A question from the command line has no id. */
export interface Question {
  id?: string | number;
  question: string;
}

/** The one question in the arguments, or the many in `--batch FILE`. */
export function questionsFrom(words: readonly string[], batch: string | undefined): Question[] {
  const question = words.join(' ').trim();
  if (batch !== undefined && question) throw new UsageError('Give either text or --batch FILE, not both.');
  if (batch !== undefined) return readJsonLines(batch, batchLine);
  if (!question) throw new UsageError('Give some text, or --batch FILE.');
  return [{ question }];
}
