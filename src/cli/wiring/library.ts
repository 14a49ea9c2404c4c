import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { messageOf, UsageError } from '../../domain/errors.js';
import { packagePath } from '../../domain/package-path.js';
import type { Ledger } from '../../ledger/ledger.js';
import { openLedger } from '../../ledger/open.js';
import { Library, type LibraryOptions } from '../../library/library.js';
import { decodeText } from '../../library/read/bytes.js';
import { type GlossaryLine, parseGlossary } from '../../library/search/glossary.js';
import type { Embedder } from '../../models/embedder.js';
import { tell } from '../output.js';
import { type Environment, homeFolder, readSettings } from '../settings.js';
import { embedderFor } from './embedder.js';

interface Options {
  /** Left out, it is the one that the settings name. */
  embedder?: Embedder | null;
  warn?: (message: string) => void;
}

export function docsFolder(env: Environment): string {
  return resolve(env.COUNTERSIGN_DOCS ?? (existsSync('data') ? 'data' : packagePath('data')));
}

/** The fictional documents that ship in data/. The bot uses them only from a folder that it was told to read. */
export function unwantedSamples(env: Environment): string[] {
  const samples = ['ai_tools_policy.pdf', 'capital_policy.pdf', 'travel_allowances.pdf', 'branch_deposits.csv'];
  return env.COUNTERSIGN_DOCS ? [] : samples.filter((name) => existsSync(resolve(docsFolder(env), name)));
}

export async function openLibraryFor(env: Environment, ledger: Ledger, options: Options = {}): Promise<Library> {
  const { warn = tell } = options;
  const index = await indexFor(env);
  const glossary = glossaryFor(env);
  const embedder = options.embedder === undefined ? await embedderFor(env, warn) : options.embedder;
  return Library.open(ledger, { index, embedder, warn, glossary });
}

async function indexFor(env: Environment): Promise<LibraryOptions['index']> {
  const settings = readSettings(env, {
    QDRANT_URL: z.url({ protocol: /^https?$/, error: 'expected an http or https URL' }).optional(),
    QDRANT_API_KEY: z.string().optional(),
    QDRANT_PREFIX: z
      .string()
      .regex(/^[\w-]{1,100}$/, 'expected letters, digits, - and _')
      .default('countersign'),
  });
  const { QDRANT_URL: url, QDRANT_API_KEY: apiKey, QDRANT_PREFIX: prefix } = settings;
  if (url === undefined) return undefined;
  const { QdrantIndex } = await import('../../library/index/qdrant-index.js');
  return (store, model) => new QdrantIndex({ url, apiKey, prefix }, store, model);
}

function glossaryFor({ COUNTERSIGN_GLOSSARY: file }: Environment): GlossaryLine[] {
  if (file === undefined) return [];
  try {
    return parseGlossary(decodeText(readFileSync(file)));
  } catch (error) {
    throw new UsageError(`Cannot use the glossary ${file}: ${messageOf(error)}`);
  }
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
