import { availableParallelism } from 'node:os';
import type { Embedder } from '../embedder.js';
import { ModelProcess } from './model-process.js';

export const DEFAULT_LOCAL_MODEL = 'Xenova/all-MiniLM-L6-v2';

/** Each process holds its own copy of the model, about 150 MB. */
const MAX_PROCESSES = 4;
const TEXTS_A_REQUEST = 8;

/** An ONNX sentence model in a folder. Questions have a process to themselves, so they never wait for an ingest. */
export async function openLocalEmbedder(
  name: string,
  folder: string,
  cores = availableParallelism(),
): Promise<Embedder> {
  const questions = new ModelProcess(folder, 'foreground');
  const passages = Array.from({ length: Math.min(cores, MAX_PROCESSES) }, () => new ModelProcess(folder, 'background'));
  const leastBusy = (): ModelProcess => passages.reduce((best, next) => (next.load < best.load ? next : best));
  const close = async (): Promise<void> => {
    for (const model of [questions, ...passages]) model.stop();
  };
  const { weightsHash } = await questions.run(['ready']).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return {
    id: `local/${name}@${weightsHash.slice(0, 12)}`,
    local: true,
    async embed(texts, kind) {
      const requests = [];
      for (let start = 0; start < texts.length; start += TEXTS_A_REQUEST) {
        const model = kind === 'query' ? questions : leastBusy();
        requests.push(model.run(texts.slice(start, start + TEXTS_A_REQUEST)));
      }
      return (await Promise.all(requests)).flatMap((reply) => reply.vectors);
    },
    close,
  };
}
