import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { messageOf, PlainError } from '../../domain/errors.js';
import { packagePath } from '../../domain/package-path.js';
import type * as tasks from './worker.js';

type Tasks = typeof tasks;

/** These can take minutes. The others have a thread of their own, so that they never queue behind an ingest. */
const LONG_TASKS: readonly (keyof Tasks)[] = ['digestFile', 'digestBytes', 'restore'];
/** A file that needs more than this fails alone, and the process lives. */
const HEAP_MB = 1536;
/** Readers give way to questions, but not so far that a busy machine starves them. */
const NICE = 4;

/** Everything that would block the event loop runs here. Threads start on demand, and end when idle. */
export class Workers {
  readonly threads = availableParallelism();
  private readonly readers: Piscina;
  private readonly helper: Piscina;

  constructor(home: string) {
    const options = {
      filename: packagePath('dist/library/ingest/worker.js'),
      name: 'seal',
      workerData: home,
      minThreads: 0,
      execArgv: [],
      atomics: 'disabled' as const,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    };
    this.readers = new Piscina({ ...options, maxThreads: this.threads, idleTimeout: 1_000, niceIncrement: NICE });
    this.helper = new Piscina({ ...options, maxThreads: 1, idleTimeout: 30_000 });
    // A thread that dies between tasks is replaced, and has lost nothing.
    for (const pool of [this.readers, this.helper]) pool.on('error', () => {});
  }

  async run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const pool = LONG_TASKS.includes(name) ? this.readers : this.helper;
    try {
      return await pool.run(input, { name, signal: signal ? AbortSignal.any([signal]) : null });
    } catch (error) {
      signal?.throwIfAborted();
      // An error loses its class on the way out of a thread.
      throw new PlainError(messageOf(error), { cause: error });
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.readers.destroy(), this.helper.destroy()]);
  }
}

/** Works through the items, a few at a time. After an error no more are begun, and it is thrown once all rest. */
export async function inParallel<T>(
  items: readonly T[],
  lanes: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const errors: unknown[] = [];
  const lane = async (): Promise<void> => {
    for (const item of queue) {
      if (errors.length > 0) return;
      await work(item).catch((error: unknown) => errors.push(error));
    }
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  if (errors.length > 0) throw errors[0];
}
