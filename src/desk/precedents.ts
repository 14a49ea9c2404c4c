import type { Case } from '../cases/case.js';
import type { CaseStore } from '../cases/store.js';

const SHOWN = 3;
const CANDIDATES = 20;
const QUERY_WORDS = 24;
/** The share of the two questions' words that they must have in common. */
const SIMILAR = 0.3;
const COMMON = new Set(
  'and any are but can could does for from has have how its may not our should that the their this was what when which who will with would you'.split(
    ' ',
  ),
);

/** Decided cases with a similar question, closest first. A card shows only what its own channel has seen. */
export function precedentsFor(cases: CaseStore, c: Case): Case[] {
  const words = wordsOf(c.question);
  if (words.size === 0) return [];
  return cases
    .decidedWithWords([...words].slice(0, QUERY_WORDS), CANDIDATES)
    .filter((other) => other.id !== c.id && other.hold?.channel === c.hold?.channel)
    .map((other) => ({ other, likeness: overlap(words, wordsOf(other.question)) }))
    .filter(({ likeness }) => likeness >= SIMILAR)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, SHOWN)
    .map(({ other }) => other);
}

/** Figures are left out: the same question with other numbers is the best precedent of all. */
function wordsOf(question: string): Set<string> {
  const words = question.toLowerCase().match(/[\p{L}\p{M}]{3,}/gu) ?? [];
  return new Set(words.filter((word) => !COMMON.has(word)));
}

function overlap(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared);
}
