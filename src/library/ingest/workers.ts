import { availableParallelism } from 'node:os';
import { Pool } from '../read/pool.js';
import type * as tasks from './worker.js';

type Tasks = typeof tasks;

/** These can take minutes. The others have a thread of their own, so that they never queue behind an ingest. */
const LONG_TASKS: readonly (keyof Tasks)[] = ['digestFile', 'digestBytes', 'reread'];
const WORKER = { module: 'dist/library/ingest/worker.js', firstTask: 'seal', heapMegabytes: 1536 };
/** Enough to read a thousand scanned pages. */
const READING_SECONDS = 7200;
/** Readers give way to questions, but not so far that a busy machine starves them. */
const NICE = 4;

/** Everything of the library's that would block the event loop runs here. */
export class Workers {
  readonly threads = availableParallelism();
  private readonly readers: Pool<Tasks>;
  private readonly helper: Pool<Tasks>;

  constructor(home: string) {
    const options = { ...WORKER, workerData: home };
    this.readers = new Pool({
      ...options,
      threads: this.threads,
      seconds: READING_SECONDS,
      idleSeconds: 1,
      nice: NICE,
    });
    this.helper = new Pool({ ...options, threads: 1, seconds: 300, idleSeconds: 30 });
  }

  run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    return (LONG_TASKS.includes(name) ? this.readers : this.helper).run(name, input, signal);
  }

  async close(): Promise<void> {
    await Promise.all([this.readers.close(), this.helper.close()]);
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
