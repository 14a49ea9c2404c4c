import { closedCollections } from '../cases/admission.js';
import { type DocumentInfo, statusNote } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import type { Person } from '../domain/events.js';
import { Refused } from '../domain/refusal.js';
import { fold } from '../library/catalogue/entry.js';
import type { Publication } from '../library/catalogue/publication.js';
import type { RemovalDecision } from '../library/catalogue/removals.js';
import type { Published } from '../library/ingest/publish.js';
import type { LinkDecision, Proposal } from '../library/links/links.js';
import { type ContentOf, PRIORITY } from '../outbox/message.js';
import type { Policy } from '../policy/policy.js';
import { type Desk, inRole } from './desk.js';

const CHANGES = [
  'link.proposed',
  'link.decided',
  'removal.held',
  'removal.decided',
  'removal.ended',
  'document.updated',
  'document.removed',
] as const;
const BOOKMARK = 'library_cards_until';

/** The library's cards go to the first tier's channel. */
function libraryChannel({ tiers: [first] }: Policy): string | null {
  return first.channel ?? null;
}

/** The documents that the library's cards may name or quote. */
export function documentsOnCards({ policy, library }: Desk): DocumentInfo[] {
  return library.shelf(closedCollections(policy, libraryChannel(policy))).documents();
}

/** Posts a card for each proposed link and held removal, and keeps it current, whichever process wrote the events. */
export function updateLibraryCards({ cases, policy, library }: Desk): void {
  const channel = libraryChannel(policy);
  const events = cases.ledger.eventsAfter(Number(cases.bookmark(BOOKMARK) ?? 0), CHANGES);
  const last = events.at(-1);
  if (!last || !channel) return;
  const post = (key: string, content: ContentOf<'link' | 'removal'>): void =>
    cases.outbox.enqueue({ key, content, channel, thread: null, priority: PRIORITY.notice });
  const proposals = library.links.proposals();
  const pending = new Set(proposals.flatMap(({ id, state }) => (state === 'pending' ? id : [])));
  cases.ledger.transact(() => {
    for (const { type, data } of events) {
      if ('document' in data) {
        const named = proposals.filter(({ newer, older }) => [newer, older].includes(data.document.doc));
        for (const { id } of named) cases.outbox.refresh(`link:${id}`);
      } else if ('link' in data) {
        if (type === 'link.proposed' && pending.has(data.link))
          post(`link:${data.link}`, { kind: 'link', id: data.link });
        else cases.outbox.refresh(`link:${data.link}`);
      } else if (data.removal === library.removals.open()?.removal) {
        post(`removal:${data.removal}`, { kind: 'removal', id: data.removal });
      } else {
        cases.outbox.refresh(`removal:${data.removal}`);
      }
    }
    cases.setBookmark(BOOKMARK, String(last.seq));
  });
}

/** `seen` is the state that the officer's card showed, so that nobody undoes a decision without knowing of it. */
export function decideLink(
  desk: Desk,
  { user, id, seen, decision }: { user: string; id: string; seen: string; decision: LinkDecision },
): Promise<void> {
  return inRole(desk, { user, role: 'approver' }, 'link', (officer) =>
    desk.cases.ledger.transact(() => {
      const proposal = desk.library.links.proposals().find((known) => known.id === id);
      if (proposal && proposal.state !== seen) throw new Refused('outdated', describeState(proposal));
      desk.library.links.decide(id, decision, officer);
      updateLibraryCards(desk);
    }),
  );
}

function describeState({ state, decided }: Proposal): string {
  const what = decided?.by ? `${decided.by.name} has already ${state} this link` : `This link is now ${state}`;
  return `${what}, so nothing was changed.`;
}

export function decideRemoval(
  desk: Desk,
  { user, id, decision }: { user: string; id: string; decision: RemovalDecision },
): Promise<void> {
  return inRole(desk, { user, role: 'approver' }, 'removal', (officer) =>
    desk.cases.ledger.transact(() => {
      desk.library.removals.decide(id, decision, officer);
      updateLibraryCards(desk);
    }),
  );
}

/** An officer can name what is open to compliance's channel, or to the one where they are. */
export function closedToPublisher(policy: Policy, channel: string): string[] {
  const closedHere = closedCollections(policy, channel);
  return closedCollections(policy, libraryChannel(policy)).filter((name) => closedHere.includes(name));
}

/** Those that the policy limits, which may still be empty, and the others that hold a document. */
export function collectionsToPublishIn({ policy, library }: Desk): string[] {
  const held = library
    .shelf()
    .documents()
    .flatMap(({ collection }) => collection ?? []);
  const names = new Map([...policy.collections.keys(), ...held].map((name) => [fold(name), name]));
  return [...names.values()].sort();
}

/** Fetches and reads the file, which may take minutes. The officer is told how it ended, and compliance if it is published. */
export async function publish(
  desk: Desk,
  { officer, publication, fetchFile }: { officer: Person; publication: Publication; fetchFile(): Promise<Uint8Array> },
): Promise<void> {
  const { cases, policy, library } = desk;
  const announce = (published: Published): void => {
    const [text, channel] = [describePublished(published, officer), libraryChannel(policy)];
    cases.outbox.alert([officer.id], text);
    const open = new Set(documentsOnCards(desk).map(({ doc }) => doc));
    const mayName = [published.document.doc, ...published.superseded].every((doc) => open.has(doc));
    const unnamed = `📚 ${officer.name} published a document. It concerns a collection that is closed to this channel.`;
    if (channel) cases.outbox.announce([channel], { kind: 'published', text: mayName ? text : unnamed });
  };
  try {
    await library.publish(publication, await fetchFile(), { actor: officer, onPublished: announce });
  } catch (error) {
    const cause = error instanceof PlainError ? error.message : 'A fault has been logged. Please try again.';
    cases.outbox.alert([officer.id], `${publication.name} was not published. ${cause}`);
    if (!(error instanceof PlainError)) throw error;
  }
}

function describePublished({ document, replaced, superseded, notes }: Published, officer: Person): string {
  const { doc, title, date, collection, formerCollections } = document;
  const details = [title, date, collection && `in ${collection}`, statusNote(document) ?? 'in force'];
  return [
    `📚 ${officer.name} published ${doc} (${details.filter(Boolean).join(' · ')}).`,
    replaced && `It is a new version of ${replaced}, and the old one can still be cited.`,
    superseded.length > 0 && `It supersedes ${superseded.join(', ')}.`,
    formerCollections && `It keeps any limit on ${formerCollections.join(' and ')}, until an operator lifts it.`,
    ...notes,
  ]
    .filter(Boolean)
    .join(' ');
}
