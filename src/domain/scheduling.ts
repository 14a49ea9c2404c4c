/** Shares work among people, so that one busy person does not starve the rest. */
export class RoundRobin {
  private readonly lastServed = new Map<string | null, number>();
  private turn = 0;

  /** The first item of whoever has waited longest for a turn. */
  next<Item extends { asker: string | null }>(items: readonly Item[]): Item | undefined {
    const lastTurn = ({ asker }: Item): number => this.lastServed.get(asker) ?? 0;
    let next = items[0];
    for (const item of items) if (next && lastTurn(item) < lastTurn(next)) next = item;
    return next;
  }

  served(asker: string | null): void {
    this.lastServed.set(asker, ++this.turn);
  }
}

/** Runs a task soon, and once however often it is woken. It waits a turn, so the caller's transaction ends first. */
export class Trigger {
  private state: 'idle' | 'woken' | 'stopped' = 'idle';

  constructor(
    private readonly task: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  get woken(): boolean {
    return this.state === 'woken';
  }

  get stopped(): boolean {
    return this.state === 'stopped';
  }

  wake(): void {
    if (this.state !== 'idle') return;
    this.state = 'woken';
    setImmediate(() => {
      if (this.stopped) return;
      this.state = 'idle';
      try {
        this.task();
      } catch (error) {
        this.onError(error);
      }
    });
  }

  stop(): void {
    this.state = 'stopped';
  }
}
