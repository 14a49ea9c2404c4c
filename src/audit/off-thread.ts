import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { PlainError } from '../domain/errors.js';
import { packagePath } from '../domain/package-path.js';
import type { Jobs, Reply } from './worker.js';

/** Far above what a job holds. V8 collects garbage more eagerly under a limit, which keeps the process small. */
const resourceLimits = { maxOldGenerationSizeMb: 1536 };

/** Runs a long, synchronous job in a thread of its own, so that the bot keeps answering. */
export async function offThread<Job extends keyof Jobs>(
  job: Job,
  input: Parameters<Jobs[Job]>[0],
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const worker = new Worker(packagePath('dist/audit/worker.js'), {
    workerData: { job, input },
    execArgv: [],
    resourceLimits,
  });
  try {
    const [reply] = (await once(worker, 'message', { signal })) as [Reply<Awaited<ReturnType<Jobs[Job]>>>];
    if ('refusal' in reply) throw new PlainError(reply.refusal);
    return reply.result;
  } finally {
    await worker.terminate();
  }
}
