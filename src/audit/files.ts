import { createHash, type Hash } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { PlainError, UsageError } from '../domain/errors.js';

const CHUNK = 1 << 20;
const MAX_LINE = 256 << 20;
const NEWLINE = 0x0a;

/** Writes a file in bounded memory, hashing it on the way. */
export class FileWriter {
  readonly #fd: number;
  readonly #hash = createHash('sha256');
  readonly #buffer = Buffer.allocUnsafe(CHUNK);
  #used = 0;
  #digest: string | null = null;

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    this.#fd = openSync(path, 'wx', 0o600);
  }

  write(content: string | Uint8Array): void {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    if (this.#used + bytes.length > CHUNK) this.#flush();
    if (bytes.length > CHUNK) {
      this.#put(bytes);
    } else {
      this.#buffer.set(bytes, this.#used);
      this.#used += bytes.length;
    }
  }

  /** The SHA-256 of the file. Closing again is harmless. */
  close(): string {
    if (this.#digest !== null) return this.#digest;
    try {
      this.#flush();
      fsyncSync(this.#fd);
    } finally {
      closeSync(this.#fd);
      this.#digest = this.#hash.digest('hex');
    }
    return this.#digest;
  }

  #flush(): void {
    if (this.#used > 0) this.#put(this.#buffer.subarray(0, this.#used));
    this.#used = 0;
  }

  #put(content: Uint8Array): void {
    this.#hash.update(content);
    writeFileSync(this.#fd, content);
  }
}

/** A file's bytes. Each chunk is overwritten by the next. */
export function* chunksOf(path: string): Generator<Buffer> {
  const fd = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(CHUNK);
    for (let length = readSync(fd, buffer); length > 0; length = readSync(fd, buffer)) yield buffer.subarray(0, length);
  } finally {
    closeSync(fd);
  }
}

export function hashFile(path: string): string {
  const hash = createHash('sha256');
  for (const chunk of chunksOf(path)) hash.update(chunk);
  return hash.digest('hex');
}

/** Copies to a new file that only its owner can read, and returns the SHA-256. */
export function copyPrivately(from: string, to: string): string {
  const file = new FileWriter(to);
  for (const chunk of chunksOf(from)) file.write(chunk);
  return file.close();
}

/** Shows each line to `visit`, which must not keep it, and feeds the whole file to `hash`. */
export function readLines(path: string, visit: (line: Buffer, number: number) => void, hash?: Hash): void {
  let begun: Buffer[] = [];
  let number = 0;
  for (const chunk of chunksOf(path)) {
    hash?.update(chunk);
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const rest = chunk.subarray(start, end);
      visit(begun.length > 0 ? Buffer.concat([...begun, rest]) : rest, ++number);
      if (begun.length > 0) begun = [];
      start = end + 1;
    }
    if (start < chunk.length) begun.push(Buffer.from(chunk.subarray(start)));
    if (begun.length * CHUNK > MAX_LINE) throw new PlainError(`${path}, line ${number + 1}, is longer than 256 MB.`);
  }
  if (begun.length > 0) visit(Buffer.concat(begun), ++number);
}

/** The ordinary files under a folder, by their paths within it. Links are not followed. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return filesUnder(join(folder, entry.name)).map((name) => `${entry.name}/${name}`);
    return entry.isFile() ? [entry.name] : [];
  });
}

/** Lets `fill` write into a new or empty folder, and empties it again if that fails. */
export async function fillNewFolder<T>(folder: string, fill: () => T | Promise<T>): Promise<T> {
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    throw new UsageError(`${folder} is not an empty folder. Name a new one, so that nothing is overwritten.`);
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    return await fill();
  } catch (error) {
    for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true, force: true });
    throw error;
  }
}
