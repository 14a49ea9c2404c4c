import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, PlainError } from '../../domain/errors.js';

/** In order of preference: quantised weights are a quarter of the size, and faster. */
export const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model_quantized.onnx', 'model.onnx'];
export const TOKENIZER = 'tokenizer.json';
export const TOKENIZER_CONFIG = 'tokenizer_config.json';

/** A firewall that drops packets must not hold up the start for long. */
const SILENCE_MS = 20_000;

export interface Hub {
  endpoint: string;
  cache: string;
}

/** The folder that holds a Hugging Face model, fetched on first use. */
export async function downloadModel(name: string, hub: Hub): Promise<string> {
  const folder = join(hub.cache, name);
  if (existsSync(folder)) return folder;
  // The folder appears whole or not at all, whoever else is fetching it.
  const partial = `${folder}.${randomUUID()}.part`;
  const source = `${hub.endpoint.replace(/\/+$/, '')}/${name}/resolve/main`;
  try {
    for (const choices of [[TOKENIZER], [TOKENIZER_CONFIG], WEIGHTS]) await saveFirst(source, choices, partial);
    await rename(partial, folder);
  } catch (error) {
    if (!existsSync(folder)) throw new PlainError(`${name} could not be downloaded: ${causeOf(error)}`);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
  return folder;
}

async function saveFirst(source: string, choices: readonly string[], folder: string): Promise<void> {
  for (const file of choices) {
    const chunks = await fetchChunks(`${source}/${file}`);
    if (!chunks) continue;
    await mkdir(dirname(join(folder, file)), { recursive: true });
    return writeFile(join(folder, file), chunks);
  }
  throw new Error(`it has no ${choices[0]}`);
}

/** Null when there is no such file. */
async function fetchChunks(url: string): Promise<Uint8Array[] | null> {
  const abort = new AbortController();
  const silence = setTimeout(() => abort.abort(new Error('the server fell silent')), SILENCE_MS);
  try {
    const response = await fetch(url, { signal: abort.signal });
    if (response.status === 404) return null;
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    if (response.headers.get('content-type')?.includes('text/html')) throw new Error('a web page came in its place');
    const chunks: Uint8Array[] = [];
    for await (const chunk of response.body) {
      chunks.push(chunk);
      silence.refresh();
    }
    return chunks;
  } finally {
    clearTimeout(silence);
    abort.abort();
  }
}

function causeOf(error: unknown): string {
  return messageOf(error instanceof Error && error.cause ? error.cause : error);
}
