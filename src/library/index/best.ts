import type { Version } from '../store/version.js';
import type { Candidate } from './index.js';

/** Keeps the highest scores of many, without an object for each. */
export class Best {
  private kept: Candidate[] = [];
  private floor = Number.NEGATIVE_INFINITY;

  constructor(private readonly limit: number) {}

  offer(version: Version, ordinal: number, score: number): void {
    if (score <= this.floor) return;
    this.kept.push({ version, ordinal, score });
    if (this.kept.length < this.limit * 2) return;
    this.kept = this.take();
    this.floor = this.kept.at(-1)?.score ?? this.floor;
  }

  take(): Candidate[] {
    return this.kept.sort((a, b) => b.score - a.score).slice(0, this.limit);
  }
}
