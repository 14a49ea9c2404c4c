/** Shares work among people, so that one busy person does not starve the rest. */
export class Turns {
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
