// The child process that runs a local model: see model-process.ts. Its argument is the model's folder.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { messageOf } from '../../domain/errors.js';
import { sha256 } from '../../domain/hash.js';
import { TOKENIZER, TOKENIZER_CONFIG, WEIGHTS } from './download.js';
import type { Reply, Request } from './model-process.js';
import { toUnitLength } from './unit-length.js';

/** Sentence models are trained on no more than this. */
const MAX_TOKENS = 256;
/** Spares the tokenizer text that would be cut off anyway. */
const MAX_CHARACTERS = MAX_TOKENS * 16;

interface Model {
  weightsHash: string;
  embed(text: string): Promise<Float32Array>;
}

async function load(folder: string): Promise<Model> {
  const file = WEIGHTS.map((name) => join(folder, name)).find(existsSync);
  if (!file) throw new Error(`${folder} holds none of ${WEIGHTS.join(', ')}`);
  const json = (name: string): object => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const tokenizer = new Tokenizer(json(TOKENIZER), json(TOKENIZER_CONFIG));
  // Imported here, so that a platform with no binary is reported like any other fault.
  const { InferenceSession, Tensor } = (await import('onnxruntime-node')).default;
  const session = await InferenceSession.create(file, { intraOpNumThreads: 1, logSeverityLevel: 3 });

  // One text a run. It is as fast as a batch on a CPU, and in a quantised batch each text would shift the others.
  async function embed(text: string): Promise<Float32Array> {
    const ids = truncate(tokenizer.encode(text.slice(0, MAX_CHARACTERS)).ids);
    const inputs: Record<string, number[]> = { input_ids: ids, attention_mask: ids.map(() => 1) };
    const feeds = session.inputNames.map((name) => {
      const values = BigInt64Array.from(inputs[name] ?? ids.map(() => 0), BigInt);
      return [name, new Tensor('int64', values, [1, ids.length])];
    });
    const outputs = await session.run(Object.fromEntries(feeds));
    const output = outputs.sentence_embedding ?? Object.values(outputs)[0];
    if (!(output?.data instanceof Float32Array)) throw new Error(`${file} does not give embeddings`);
    return toUnitLength(sumRows(output.data, output.dims.at(-1) ?? 0));
  }
  return { weightsHash: sha256(readFileSync(file)), embed };
}

/** Keeps the closing token. */
function truncate(ids: number[]): number[] {
  return ids.length <= MAX_TOKENS ? ids : [...ids.slice(0, MAX_TOKENS - 1), ...ids.slice(-1)];
}

function sumRows(rows: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let row = 0; row < rows.length; row += width) {
    for (let column = 0; column < width; column++) sum[column] = (sum[column] ?? 0) + (rows[row + column] ?? 0);
  }
  return sum;
}

let loading: Promise<Model> | undefined;

async function answer({ id, texts }: Request): Promise<Reply> {
  try {
    loading ??= load(process.argv[2] ?? '');
    const model = await loading;
    const vectors: Float32Array[] = [];
    for (const text of texts) vectors.push(await model.embed(text));
    return { id, weightsHash: model.weightsHash, vectors };
  } catch (error) {
    return { id, error: messageOf(error) };
  }
}

const leave = (): never => process.exit();
process.on('message', async (request: Request) => process.send?.(await answer(request)));
process.on('disconnect', leave).on('error', leave);
// Ctrl-C reaches the whole process group, and the parent may still have questions to finish.
process.on('SIGINT', () => {});
