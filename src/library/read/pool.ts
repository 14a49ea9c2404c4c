import { Piscina } from 'piscina';
import { messageOf, PlainError } from '../../domain/errors.js';
import { packagePath } from '../../domain/package-path.js';

interface PoolOptions {
  /** The built module whose exports are the tasks. */
  module: string;
  /** Any one of those exports, which Piscina loads to start a thread. */
  firstTask: string;
  threads: number;
  /** A task that needs more memory or time than this fails alone, and the process lives. */
  heapMegabytes: number;
  seconds: number;
  idleSeconds: number;
  nice?: number;
  workerData?: unknown;
}

type Task = (input: never) => unknown;

/** Worker threads under limits of memory and time. They start on demand, and end when idle. */
export class Pool<Tasks extends Record<keyof Tasks, Task>> {
  private readonly piscina: Piscina;
  /** Tasks wait here and not in Piscina, so that time in the queue does not count against their limit. */
  private readonly waiting: (() => void)[] = [];
  private running = 0;

  constructor(private readonly options: PoolOptions) {
    this.piscina = new Piscina({
      filename: packagePath(options.module),
      name: options.firstTask,
      workerData: options.workerData,
      minThreads: 0,
      maxThreads: options.threads,
      idleTimeout: 1000 * options.idleSeconds,
      niceIncrement: options.nice ?? 0,
      execArgv: [],
      atomics: 'disabled',
      resourceLimits: { maxOldGenerationSizeMb: options.heapMegabytes },
    });
    // A thread that dies between tasks is replaced, and has lost nothing.
    this.piscina.on('error', () => {});
  }

  async run<Name extends keyof Tasks & string>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const { threads, seconds, heapMegabytes } = this.options;
    if (this.running < threads) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, 1000 * seconds);
    signal?.addEventListener('abort', abort);
    try {
      signal?.throwIfAborted();
      return await this.piscina.run(input, { name, signal: stop.signal });
    } catch (error) {
      signal?.throwIfAborted();
      if (stop.signal.aborted) throw new PlainError(`The file takes more than ${seconds} seconds to read. Split it.`);
      if (error instanceof Error && 'code' in error && error.code === 'ERR_WORKER_OUT_OF_MEMORY') {
        throw new PlainError(`The file needs more memory than a reader may have (${heapMegabytes} MB). Split it.`);
      }
      // An error loses its class on the way out of a thread.
      throw new PlainError(messageOf(error), { cause: error });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }

  close(): Promise<void> {
    return this.piscina.destroy();
  }
}
