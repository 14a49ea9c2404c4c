import { existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'dotenv';
import { UsageError } from '../../domain/errors.js';
import { decodeText } from '../../library/read/bytes.js';
import { tell } from '../output.js';
import type { Dialogue } from './dialogue.js';

const FILE = '.env';

/** Sets one line of `.env` and keeps the others as they are. A value that is already there is replaced only if asked. */
export async function saveSetting(dialogue: Dialogue, name: string, value: string): Promise<void> {
  const path = existsSync(FILE) ? realpathSync(FILE) : FILE;
  const text = existsSync(path)
    ? decodeText(readFileSync(path))
    : '# Countersign’s settings: see docs/operations.md.\n';
  const before = parse(text);
  if (before[name] === value) return;
  if (before[name] && !(await dialogue.mayReplace(`${name} in ${FILE}`))) return;

  const sets = new RegExp(`^\\s*(export\\s+)?${name}\\s*=`);
  const kept = text
    .trimEnd()
    .split(/\r?\n/)
    .filter((line) => !sets.test(line));
  const changed = `${[...kept, `${name}=${quoted(value)}`].join('\n')}\n`;
  if (!isDeepStrictEqual(parse(changed), { ...before, [name]: value })) {
    throw new UsageError(`${name} cannot be written to ${FILE} so that it reads back the same. Set it by hand.`);
  }
  // It holds tokens, so only its owner may read it, and a crash must not leave half of it.
  writeFileSync(`${path}.new`, changed, { mode: 0o600 });
  renameSync(`${path}.new`, path);
  if (process.env[name] && process.env[name] !== value) tell(`${name} is also in the environment, which comes first.`);
}

function quoted(value: string): string {
  if (/^[\w@%+=:,./-]*$/.test(value)) return value;
  return value.includes("'") ? `\`${value}\`` : `'${value}'`;
}
