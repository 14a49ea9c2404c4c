import { casesOnCard } from '../cases/cards.js';
import { type Case, messageTs } from '../cases/case.js';
import { covers, type LegalHold } from '../cases/legal-holds.js';
import type { CaseStore } from '../cases/store.js';
import { eventsQuoting } from '../ledger/erase.js';

/** The case and each resubmission of the same question, less those already erased. They are erased together. */
export function withResubmissions(cases: CaseStore, c: Case): Case[] {
  return cases.submissionsOf(c.channel, messageTs(c)).filter(({ erased }) => !erased);
}

/** The other cases whose events repeat the words of these. They lose those words too. */
export function casesQuoting(cases: CaseStore, quoted: readonly Case[]): Case[] {
  const ids = new Set(quoted.flatMap(({ id }) => eventsQuoting(cases.ledger.db, id).flatMap((e) => e.caseId ?? [])));
  for (const { id } of quoted) ids.delete(id);
  return [...ids].flatMap((id) => cases.find(id) ?? []).filter(({ erased }) => !erased);
}

/** A hold on these cases, or on any that would lose text with them. */
export function findBlockingHold(cases: CaseStore, holds: readonly LegalHold[], group: Case[]): LegalHold | null {
  if (holds.length === 0) return null;
  const reached = [...group, ...casesQuoting(cases, group)];
  return holds.find(({ scope }) => reached.some((c) => covers(scope, c))) ?? null;
}

/** The other cases that an erasure touches, or that an officer may want to erase with it. */
export interface Reach {
  resubmissions: Case[];
  quoting: Case[];
  /** The ids of those that were given the same answer, on a shared card or as a standing answer. */
  copies: string[];
}

export function reachOf(cases: CaseStore, c: Case): Reach {
  const group = withResubmissions(cases, c);
  const copies = [
    ...casesOnCard(cases, c).map(({ id }) => id),
    ...cases.givenStanding(c.id),
    c.draft?.standing?.answer ?? [],
  ];
  return {
    resubmissions: group.filter(({ id }) => id !== c.id),
    quoting: casesQuoting(cases, [c, ...group]),
    copies: copies.flat().filter((id) => id !== c.id && !cases.ledger.isErased(id)),
  };
}
