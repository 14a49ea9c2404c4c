import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { packagePath } from '../../domain/package-path.js';
import type { Ledger } from '../../ledger/ledger.js';
import { openLedger } from '../../ledger/open.js';
import { Library } from '../../library/library.js';
import type { Embedder } from '../../models/embedder.js';
import { tell } from '../output.js';
import { type Environment, homeFolder } from '../settings.js';
import { embedderFor } from './embedder.js';

interface Options {
  /** Left out, it is the one that the settings name. */
  embedder?: Embedder | null;
  warn?: (message: string) => void;
}

export function docsFolder(env: Environment): string {
  return resolve(env.COUNTERSIGN_DOCS ?? (existsSync('data') ? 'data' : packagePath('data')));
}

export async function openLibraryFor(env: Environment, ledger: Ledger, options: Options = {}): Promise<Library> {
  const { warn = tell } = options;
  const embedder = options.embedder === undefined ? await embedderFor(env, warn) : options.embedder;
  return Library.open(ledger, { embedder, warn });
}

/** Opens the library for one command, and closes it afterwards. */
export async function withLibrary<T>(
  env: Environment,
  options: Options,
  work: (library: Library) => T | Promise<T>,
): Promise<T> {
  const ledger = openLedger(homeFolder(env));
  let library: Library | undefined;
  try {
    library = await openLibraryFor(env, ledger, options);
    return await work(library);
  } finally {
    await library?.close();
    ledger.close();
  }
}
