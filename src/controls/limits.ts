import { closedCollections } from '../cases/admission.js';
import { holdOf } from '../cases/case.js';
import { tierNamed } from '../cases/directory.js';
import type { Desk } from '../desk/desk.js';
import type { DocumentInfo } from '../domain/documents.js';
import { isInCollection } from '../library/catalogue/entry.js';
import { type Change, listNames } from '../policy/compare.js';
import { announceChanges } from './changes.js';

const BOOKMARK = 'limits_announced_until';

/** A waiting case takes the stricter of its own terms and today's. */
export function tightenHolds({ cases, policy }: Desk): void {
  for (const c of cases.inState('held').filter(({ origin }) => origin === 'slack')) {
    const hold = holdOf(c);
    const tier = tierNamed(policy, hold.tier);
    const quorum = Math.max(hold.quorum, tier.quorum);
    const delivery = hold.delivery === 'private' ? hold.delivery : tier.delivery;
    if (quorum === hold.quorum && delivery === hold.delivery) continue;
    cases.record(c.id, { type: 'hold.tightened', data: { quorum, delivery } });
  }
}

/** Warns each card whose draft cites a document that has since been closed to the asker's channel. */
export function warnOfClosedSources({ cases, policy }: Desk, documents: readonly DocumentInfo[]): void {
  if (policy.collections.size === 0) return;
  for (const c of cases.inState('held').filter(({ origin }) => origin === 'slack')) {
    const closed = closedCollections(policy, c.direct ? null : c.channel);
    for (const sha256 of new Set(c.draft?.evidence.cited.map((passage) => passage.sha256))) {
      const copies = documents.filter((document) => document.sha256 === sha256);
      const [first] = copies;
      if (!first || !copies.every((copy) => closed.some((name) => isInCollection(copy, name)))) continue;
      const warning = `${first.doc} is now in a limited collection, which may not be used where this was asked.`;
      if (!holdOf(c).warnings.includes(warning)) cases.record(c.id, { type: 'hold.warned', data: { warning } });
    }
  }
}

/** Tells compliance of the documents that left a limited collection, and of each limit that was lifted. */
export function announceKeptLimits(desk: Desk): void {
  const { cases, policy } = desk;
  const events = cases.ledger.eventsAfter(Number(cases.bookmark(BOOKMARK) ?? 0), [
    'document.added',
    'document.updated',
  ]);
  const last = events.at(-1);
  if (!last) return;
  const changes = [...policy.collections.keys()].flatMap((name): Change[] => {
    const keeps = (info: DocumentInfo | null): boolean =>
      info !== null && isInCollection({ ...info, collection: null }, name);
    const kept = new Set<string>();
    const lifted: Change[] = [];
    for (const { data, actor } of events) {
      const [was, is] = ['previous' in data ? data.previous : null, data.document];
      if (keeps(is) && !keeps(was)) kept.add(is.doc);
      if (keeps(was) && !isInCollection(is, name)) {
        lifted.push({
          text: `${actor?.name ?? 'An operator'} lifted the limit of “${name}” from ${is.doc}.`,
          weaker: true,
        });
      }
    }
    const text = `Outside the limited collection “${name}”, but keeping its limit: ${listNames([...kept])}. An operator can lift it with “countersign docs lift”.`;
    return [...lifted, ...(kept.size > 0 ? [{ text, weaker: false }] : [])];
  });
  cases.ledger.transact(() => {
    announceChanges(desk, changes);
    cases.setBookmark(BOOKMARK, String(last.seq));
  });
}
