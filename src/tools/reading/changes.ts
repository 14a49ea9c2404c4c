import { setImmediate as breathe } from 'node:timers/promises';
import { type Term, termsOf } from '../../library/text/terms.js';
import type { Clause } from './clauses.js';

export type Change =
  | { kind: 'changed' | 'moved'; before: Clause; after: Clause }
  | { kind: 'removed'; before: Clause; after?: undefined }
  | { kind: 'added'; before?: undefined; after: Clause };

/** Two clauses are taken for one, reworded, when the cosine of their words reaches this. */
const SIMILAR = 0.35;
/** What it adds to have the same number, and the same heading. */
const SAME_PLACE = 0.1;
/** A word in more clauses than this says nothing of which is which, and would make the matching slow. */
const COMMON = 300;
const RIVALS = 5;

/** What differs between two documents, in the later one's order and then what it has dropped. */
export async function findChanges(
  before: readonly Clause[],
  after: readonly Clause[],
): Promise<{ changes: Change[]; unchanged: number }> {
  const [old, fresh] = [new Set(before), new Set(after)];
  dropEqual(old, fresh, ({ heading, number, wording }) => [heading, number, wording]);
  // Renumbering is no change, unless the clause is so short that its number gives it its meaning.
  dropEqual(old, fresh, ({ heading, number, wording, kind }) => [
    heading,
    kind === 'heading' || wording.length > 20 ? '' : number,
    wording,
  ]);
  const pairs = await pairSimilar([...old], [...fresh]);
  const renamed = new Map(
    [...pairs].flatMap(([now, was]) => (now.kind === 'heading' ? [[was.wording, now.wording]] : [])),
  );
  const changes = [...fresh].flatMap((clause): Change | [] => {
    const was = pairs.get(clause);
    if (!was) return { kind: 'added', after: clause };
    old.delete(was);
    if (keyOf([was.wording]) !== keyOf([clause.wording])) return { kind: 'changed', before: was, after: clause };
    const stayed = renamed.get(was.heading) === clause.heading && was.number === clause.number;
    return stayed ? [] : { kind: 'moved', before: was, after: clause };
  });
  const unchanged = after.length - changes.length;
  return {
    changes: [...changes, ...[...old].map((clause): Change => ({ kind: 'removed', before: clause }))],
    unchanged,
  };
}

function dropEqual(old: Set<Clause>, fresh: Set<Clause>, partsOf: (clause: Clause) => string[]): void {
  const waiting = groupBy(old, (clause) => [keyOf(partsOf(clause))]);
  for (const clause of fresh) {
    const twin = waiting.get(keyOf(partsOf(clause)))?.shift();
    if (!twin) continue;
    old.delete(twin);
    fresh.delete(clause);
  }
}

/** A PDF's spaces are a guess, so only those between digits count. */
function keyOf(parts: readonly string[]): string {
  return parts
    .join('\n')
    .toLowerCase()
    .replace(/(?<!\d) | (?!\d)/g, '');
}

/** Each later clause's earlier form, the likeliest pairs first. Rare words count for most. */
async function pairSimilar(old: readonly Clause[], fresh: readonly Clause[]): Promise<Map<Clause, Clause>> {
  const terms = new Map([...old, ...fresh].map((clause) => [clause, [...new Set(termsOf(clause.wording))]]));
  const termsIn = (clause: Clause): Term[] => terms.get(clause) ?? [];
  const [holders, oldHolders] = [groupBy(terms.keys(), termsIn), groupBy(old, termsIn)];
  const weight = (term: Term): number => Math.log(2 + terms.size / Math.max(2, holders.get(term)?.length ?? 0)) ** 2;
  const sizes = new Map(
    [...terms].map(([clause, own]) => [clause, Math.sqrt(own.reduce((sum, term) => sum + weight(term), 0))]),
  );
  const byPlace = groupBy(old, ({ heading, number }) => (/\w/.test(number) ? [`${heading} ${number}`] : []));

  const candidates: { was: Clause; now: Clause; score: number }[] = [];
  for (const [index, now] of fresh.entries()) {
    if (index % 100 === 99) await breathe();
    const shared = new Map(
      byPlace
        .get(`${now.heading} ${now.number}`)
        ?.slice(0, COMMON)
        .map((was) => [was, 0]),
    );
    for (const term of termsIn(now)) {
      const others = oldHolders.get(term) ?? [];
      const worth = weight(term);
      if (others.length <= COMMON) for (const was of others) shared.set(was, (shared.get(was) ?? 0) + worth);
    }
    const scored = [...shared].map(([was, product]) => {
      const place = Number(now.number !== '' && was.number === now.number) + Number(was.heading === now.heading);
      return { was, now, score: product / ((sizes.get(was) ?? 0) * (sizes.get(now) ?? 0) || 1) + place * SAME_PLACE };
    });
    const likely = scored.filter(({ was, score }) => score >= SIMILAR && was.kind === now.kind);
    candidates.push(...likely.sort((a, b) => b.score - a.score).slice(0, RIVALS));
  }
  const pairs = new Map<Clause, Clause>();
  const taken = new Set<Clause>();
  for (const { was, now } of candidates.sort((a, b) => b.score - a.score)) {
    if (pairs.has(now) || taken.has(was)) continue;
    pairs.set(now, was);
    taken.add(was);
  }
  return pairs;
}

function groupBy<Key>(clauses: Iterable<Clause>, keysOf: (clause: Clause) => readonly Key[]): Map<Key, Clause[]> {
  const groups = new Map<Key, Clause[]>();
  for (const clause of clauses) {
    for (const key of keysOf(clause)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push(clause);
    }
  }
  return groups;
}
