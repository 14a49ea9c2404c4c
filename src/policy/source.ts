import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type YAMLError } from 'yaml';
import type { z } from 'zod';
import { messageOf, UsageError } from '../domain/errors.js';
import { CHANNEL_ID_HELP, PERSON_ID_HELP } from './values.js';

type Path = readonly PropertyKey[];

/** A YAML file that has been read, and can still say on which line a value stood. */
export interface Source<T> {
  value: T;
  errorAt(path: Path, problem: string): UsageError;
}

const PROBLEMS_SHOWN = 10;
const LOST_NAME =
  'YAML takes this #name for a comment. Put text that holds one in quotes, and give a channel by its id. ' +
  CHANNEL_ID_HELP;

export function readYaml<T>(text: string, file: string, schema: z.ZodType<T>): Source<T> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema: 'failsafe', merge: true, prettyErrors: false, lineCounter });
  const at = (offset: number, problem: string): string =>
    `${file}, line ${lineCounter.linePos(offset).line}: ${problem}`;
  const describe = (path: Path, problem: string): string => {
    const key = path.findLast((step) => typeof step === 'string');
    return at(offsetOf(document, path), key === undefined ? problem : `${key}: ${problem}`);
  };

  const lostName = nameTakenForComment(text, document);
  if (lostName !== null) throw new UsageError(at(lostName, LOST_NAME));
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new UsageError(at(startOf(fault, document), explain(fault, text)));

  const parsed = schema.safeParse(contentsOf(document, file));
  if (parsed.success)
    return { value: parsed.data, errorAt: (path, problem) => new UsageError(describe(path, problem)) };
  const problems = parsed.error.issues.slice(0, PROBLEMS_SHOWN).map((issue) => {
    const unknown = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
    return describe([...issue.path, ...unknown], issue.message);
  });
  throw new UsageError(problems.join('\n'));
}

/** Where a #name stands that the firm cannot have meant as a comment: in place of a value, in prose, or in a list. */
function nameTakenForComment(text: string, document: Document): number | null {
  let place = /^[^#"'[\n]*\[[^#"'\]\n]*#\w[^#\n]*\]/m.exec(text)?.index ?? null;
  visit(document, {
    Scalar(_, { type, source = '', range }) {
      const blankOrProse = type === 'PLAIN' && (source === '' || /[a-z] [a-z]/.test(source));
      if (range && blankOrProse && /^ *#\w/.test(text.slice(range[1], range[2] + 2))) place ??= range[1];
    },
  });
  return place;
}

/** An unclosed quote is noticed at the end of the file, far from the mistake. */
function startOf(fault: YAMLError, document: Document): number {
  let start = fault.pos[0];
  if (fault.code !== 'MISSING_CHAR') return start;
  visit(document, {
    Scalar(_, { range }) {
      if (range?.[1] === fault.pos[0]) start = range[0];
    },
  });
  return start;
}

function explain({ code, message, pos }: YAMLError, text: string): string {
  if (text[pos[0]] === '@') return `give an id, not an @name. ${PERSON_ID_HELP}`;
  if (text.startsWith('```', pos[0])) return 'remove the ``` lines around the policy';
  if (code === 'TAB_AS_INDENT') return 'indent with spaces, not tabs';
  if (code === 'DUPLICATE_KEY') return 'this key is given twice: join the two into one';
  if (code === 'MULTIPLE_DOCS') return 'a policy is one YAML document: remove this "---"';
  if (code === 'BLOCK_AS_IMPLICIT_KEY') return 'check the indentation, and put text that holds a colon in quotes';
  if (code === 'BAD_DQ_ESCAPE') return "put text that holds a backslash in 'single quotes'";
  return message;
}

function contentsOf(document: Document, file: string): unknown {
  try {
    return document.toJS() || {};
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}`);
  }
}

/** Where the value at `path` begins, or the nearest thing around it that was written. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const item: unknown = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
    const marker = pair?.key ?? item;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair?.value ?? item;
  }
  return offset;
}
