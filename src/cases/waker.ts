/** Runs a worker's look for work once, however often it is woken, and only after the waker's transaction has ended. */
export class Waker {
  private state: 'idle' | 'woken' | 'stopped' = 'idle';

  constructor(
    private readonly look: () => void,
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
        this.look();
      } catch (error) {
        this.onError(error);
      }
    });
  }

  stop(): void {
    this.state = 'stopped';
  }
}
