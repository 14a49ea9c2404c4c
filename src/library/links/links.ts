import { randomUUID } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import type { DocumentLink, Relation } from '../../domain/documents.js';
import type { EventData, Person } from '../../domain/events.js';
import { Refused } from '../../domain/refusal.js';
import type { Ledger } from '../../ledger/ledger.js';
import type { Catalogue } from '../catalogue/catalogue.js';
import type { Entry } from '../catalogue/entry.js';
import type { Store } from '../store/store.js';
import { type Candidate, type FoundLink, findLinks } from './match.js';

export type LinkDecision = EventData['link.decided']['decision'];

/** A link that was proposed, with its documents under their present names. */
export interface Proposal extends Omit<DocumentLink, 'confirmed'> {
  id: string;
  /** Where one of the two says so. */
  statement: { doc: string; page: number; quote: string };
  /** It has `lapsed` if a document has gone, or the older was marked superseded by other means. */
  state: 'pending' | 'lapsed' | LinkDecision;
  decided: { by: Person | null; at: string } | null;
}

const EVENTS = ['link.proposed', 'link.decided'] as const;

export function shortLinkId(id: string): string {
  return id.slice(0, 8);
}

/** Which documents supersede, repeal or amend which. The ledger's events are its only store. */
export class Links {
  private cached: { key: string; plain: readonly Entry[]; proposals: Proposal[]; entries: Entry[] } | undefined;

  constructor(
    private readonly ledger: Ledger,
    private readonly catalogue: Catalogue,
  ) {}

  proposals(): readonly Proposal[] {
    return this.current().proposals;
  }

  /** The catalogue's entries, each with the links that a reader must be told of. */
  entries(): readonly Entry[] {
    return this.current().entries;
  }

  /** Records each link that the documents state and that was never proposed, so a dismissed one stays dismissed. */
  async propose(store: Store): Promise<void> {
    const candidates: Candidate[] = [];
    for (const [index, { info }] of this.catalogue.entries().entries()) {
      if (index % 100 === 99) await breathe();
      const version = info.kind === 'text' ? store.version(info.sha256) : undefined;
      if (version) candidates.push({ info, clues: store.linkClues(version) ?? { references: [], statements: [] } });
    }
    const found = await findLinks(candidates);
    // Asked again under the lock, since another process may be ingesting the same folder.
    if (this.unproposed(found).length === 0) return;
    this.ledger.transact(() => {
      for (const link of this.unproposed(found))
        this.ledger.append({ type: 'link.proposed', data: { link: randomUUID(), ...link }, case: null, actor: null });
    });
  }

  /** To confirm that a document is superseded or repealed marks it so in the catalogue, in the same transaction. */
  decide(id: string, decision: LinkDecision, actor: Person | null): void {
    this.ledger.transact(() => {
      const proposal = this.proposals().find((known) => known.id === id);
      if (!proposal) throw new Refused('not_found', 'There is no such link.');
      const { state, relation, newer, older } = proposal;
      if (state === decision) throw new Refused('repeated', `This link is already ${state}.`);
      if (state === 'lapsed')
        throw new Refused('outdated', 'This link has lapsed: a document has gone, or is already superseded.');
      if (state === 'confirmed' && relation !== 'amends') {
        throw new Refused('wrong_state', `This link is confirmed. To put ${older} back in force, set its status.`);
      }
      this.ledger.append({ type: 'link.decided', data: { link: id, decision }, case: null, actor });
      if (decision === 'confirmed' && relation !== 'amends')
        this.catalogue.correct(older, { supersededBy: newer }, actor);
    });
  }

  /** One link a pair of documents, save that one which was amended may later be superseded. */
  private unproposed(found: readonly FoundLink[]): FoundLink[] {
    const keyOf = (newer: string, older: string, relation: Relation): string =>
      JSON.stringify([newer, older, relation === 'amends']);
    const known = new Set(this.proposals().map(({ newer, older, relation }) => keyOf(newer, older, relation)));
    const strongestFirst = found.toSorted((a, b) => Number(a.relation === 'amends') - Number(b.relation === 'amends'));
    return strongestFirst.filter(({ newer, older, relation }) => {
      const key = keyOf(newer.doc, older.doc, relation);
      return !known.has(key) && !known.has(keyOf(newer.doc, older.doc, 'supersedes')) && known.add(key);
    });
  }

  private current(): NonNullable<Links['cached']> {
    const plain = this.catalogue.entries();
    const key = String(this.ledger.latestSeq(...EVENTS));
    if (this.cached?.key !== key || this.cached.plain !== plain) {
      const proposals = this.fold(plain);
      this.cached = { key, plain, proposals, entries: withLinks(plain, proposals) };
    }
    return this.cached;
  }

  private fold(entries: readonly Entry[]): Proposal[] {
    const byHash = new Map(entries.map((entry) => [entry.info.sha256, entry]));
    const bySource = new Map(entries.map((entry) => [entry.source, entry]));
    const byName = new Map(entries.map((entry) => [entry.info.doc, entry]));
    // A link follows a document through a change of name, which keeps its hash, and a new version, which keeps its source.
    const locate = ({ doc, sha256 }: { doc: string; sha256: string }): Entry | undefined => {
      if (byName.get(doc)?.info.sha256 === sha256) return byName.get(doc);
      const source = byHash.get(sha256)?.source ?? this.catalogue.version(sha256)?.source;
      return source === undefined ? undefined : bySource.get(source);
    };
    const events = this.ledger.eventsAfter(0, EVENTS);
    const decisions = new Map(
      events.flatMap((event) => (event.type === 'link.decided' ? [[event.data.link, event]] : [])),
    );
    return events.flatMap((event): Proposal | [] => {
      if (event.type !== 'link.proposed') return [];
      const { link: id, relation, statedIn, page, quote } = event.data;
      const [newer, older] = [locate(event.data.newer), locate(event.data.older)];
      const names = { newer: newer?.info.doc ?? event.data.newer.doc, older: older?.info.doc ?? event.data.older.doc };
      const decision = decisions.get(id);
      const open = newer && older && older.info.status !== 'superseded';
      const state = decision?.data.decision ?? (open ? 'pending' : 'lapsed');
      const decided = decision ? { by: decision.actor, at: decision.at } : null;
      return { id, relation, ...names, statement: { doc: names[statedIn], page, quote }, state, decided };
    });
  }
}

/** A confirmed supersession is left out, since the older document's status says it. */
function withLinks(entries: readonly Entry[], proposals: readonly Proposal[]): Entry[] {
  const links = new Map<string, DocumentLink[]>(entries.map(({ info }) => [info.doc, []]));
  for (const { newer, relation, older, state } of proposals) {
    const stands = state === 'pending' || (state === 'confirmed' && relation === 'amends');
    if (!stands || !links.has(newer) || !links.has(older)) continue;
    for (const doc of [newer, older])
      links.get(doc)?.push({ newer, relation, older, confirmed: state === 'confirmed' });
  }
  return entries.map((entry) => {
    const own = links.get(entry.info.doc) ?? [];
    return own.length > 0 ? { ...entry, info: { ...entry.info, links: own } } : entry;
  });
}
