import { type ChildProcess, fork } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import { PlainError } from '../../domain/errors.js';
import { packagePath } from '../../domain/package-path.js';

export interface Request {
  id: number;
  texts: readonly string[];
}

interface Embedded {
  weightsHash: string;
  vectors: Float32Array[];
}

export type Reply = { id: number } & (Embedded | { error: string });

/** How long a background process keeps its memory with nothing to do. */
const IDLE_MS = 5_000;

/**
 * A local model in a process of its own, started on demand and again after a crash.
 * A thread would not do: ONNX Runtime loads in only one thread of a process, and a thread's priority cannot be set.
 */
export class ModelProcess {
  private child: ChildProcess | null = null;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private nextId = 0;
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: string,
    private readonly lane: 'foreground' | 'background',
  ) {}

  get load(): number {
    return this.waiting.size;
  }

  async run(texts: readonly string[]): Promise<Embedded> {
    clearTimeout(this.idle);
    this.child ??= this.start();
    const child = this.child;
    const request: Request = { id: this.nextId++, texts };
    child.ref();
    const reply = await new Promise<Reply>((resolve) => {
      this.waiting.set(request.id, resolve);
      child.send(request);
    });
    this.waiting.delete(request.id);
    if (this.waiting.size === 0) this.rest(child);
    if ('error' in reply) throw new PlainError(reply.error);
    return reply;
  }

  stop(cause = 'it was closed'): void {
    clearTimeout(this.idle);
    this.child?.kill('SIGKILL');
    this.child = null;
    for (const [id, resolve] of this.waiting) resolve({ id, error: `The embedding model stopped: ${cause}` });
  }

  private start(): ChildProcess {
    const child = fork(packagePath('dist/models/embeddings/onnx-process.js'), [this.folder], {
      // The child is given none of the bot's secrets.
      env: { ORT_DISABLE_TELEMETRY: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const lost = (cause: string): void => {
      if (this.child === child) this.stop(cause);
    };
    child.on('message', (reply: Reply) => this.waiting.get(reply.id)?.(reply));
    child.on('error', (error) => lost(error.message));
    child.on('exit', (status, signal) => lost(`its process ended with ${signal ?? `status ${status}`}`));
    child.channel?.unref();
    if (this.lane === 'background' && child.pid) lowerPriority(child.pid);
    return child;
  }

  /** An idle model never keeps a command from ending. */
  private rest(child: ChildProcess): void {
    child.unref();
    if (this.lane === 'background') this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
  }
}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  } catch {
    // Some sandboxes forbid it, and the work is the same at any priority.
  }
}
