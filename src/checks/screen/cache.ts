import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../domain/hash.js';

const SEAL_LENGTH = 64;

/**
 * Slow work kept between starts. A file opens with a hash of its key and its contents, so one that is stale or damaged
 * is simply absent. Nothing here fails: without a cache, the work is done again.
 */
export class Cache {
  constructor(private readonly folder: string | undefined) {}

  read(name: string, key: string): Buffer | null {
    if (this.folder === undefined) return null;
    try {
      const file = readFileSync(join(this.folder, name));
      const contents = file.subarray(SEAL_LENGTH);
      return file.toString('latin1', 0, SEAL_LENGTH) === seal(key, contents) ? contents : null;
    } catch {
      return null;
    }
  }

  write(name: string, key: string, contents: Uint8Array): void {
    if (this.folder === undefined) return;
    const unfinished = join(this.folder, `${name}.${randomUUID()}`);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(unfinished, Buffer.concat([Buffer.from(seal(key, contents)), contents]));
      renameSync(unfinished, join(this.folder, name));
    } catch {
      // A read-only home costs time at the next start, and nothing else.
    }
  }
}

function seal(key: string, contents: Uint8Array): string {
  return sha256(`${key}\n${sha256(contents)}`);
}
