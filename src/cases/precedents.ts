import type { Case } from './case.js';
import { likeness } from './likeness.js';
import type { CaseStore } from './store.js';

const SHOWN = 3;
const CANDIDATES = 20;
/** The share of the two questions' words that they must have in common. */
const SIMILAR = 0.3;

/** Decided cases with a similar question, closest first. A card shows only what its own channel has seen. */
export function precedentsFor(cases: CaseStore, c: Case): Case[] {
  return cases
    .decidedLike(c.question, CANDIDATES)
    .filter(({ hold }) => hold?.card !== c.hold?.card && hold?.channel === c.hold?.channel)
    .map((other) => ({ other, closeness: likeness(c.question, other.question) }))
    .filter(({ closeness }) => closeness >= SIMILAR)
    .sort((a, b) => b.closeness - a.closeness || b.other.seq - a.other.seq)
    .slice(0, SHOWN)
    .map(({ other }) => other);
}

/** Brings up to date each waiting card that could show one of these questions, as a precedent or a standing answer. */
export function refreshCardsLike(cases: CaseStore, questions: readonly string[]): void {
  const asked = [...new Set(questions)];
  for (const { card, question } of asked.length > 0 ? cases.waitingCards() : []) {
    if (asked.some((other) => likeness(question, other) >= SIMILAR)) cases.outbox.refresh(`card:${card}`);
  }
}
