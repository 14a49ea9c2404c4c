import type { CaseEvents } from '../domain/events.js';
import { approvals } from '../domain/quorum.js';
import type { Step } from '../domain/research.js';
import { closedCollections } from './admission.js';
import { type Case, draftOf, hasOwnContext, holdOf } from './case.js';
import type { CaseQueries } from './queries.js';
import type { Researcher } from './research.js';
import { changeSince } from './sources.js';
import type { CaseStore } from './store.js';

/** One decision is one transaction, so this bounds how long it takes. The next asker starts another card. */
const MOST_ON_A_CARD = 40;

type Surroundings = Pick<Researcher, 'cases' | 'policy' | 'library'>;

/** Holds a case, on the card of the same question if one is waiting. `eligible` is null if Slack would not say. */
export function holdCase(
  around: Surroundings,
  c: Case,
  hold: CaseEvents['case.held'],
  eligible: string[] | null,
): Case {
  const { cases } = around;
  const candidates = eligible && !hasOwnContext(c) ? cases.waitingWithQuestion(c.question) : [];
  const first = candidates.find((other) => isSameMatter(around, c, hold, other) && hasRoom(cases, c, eligible, other));
  if (!first) return cases.record(c.id, { type: 'case.held', data: hold });
  cases.record(c.id, { type: 'case.held', data: { ...hold, card: holdOf(first).card } });
  return copyCard(cases, first, c.id);
}

/** A case that joins takes a copy of all that the card shows, so that its own record is whole. */
function copyCard(cases: CaseStore, first: Case, id: string): Case {
  const { reasons, assignee } = holdOf(first);
  const { original, text, edited, from = first.id, ...checks } = draftOf(first);
  const { hash: replaces } = draftOf(
    cases.record(id, { type: 'hold.joined', data: { ...checks, draft: original, from, reasons } }),
  );
  if (edited)
    cases.record(id, { type: 'draft.edited', data: { text, replaces, evidence: checks.evidence } }, edited.by);
  if (assignee) cases.record(id, { type: 'hold.assigned', data: { to: assignee } }, assignee);
  for (const vote of approvals(first))
    cases.record(id, { type: 'vote.cast', data: { ...vote, sharedWith: first.id } }, vote.by);
  return cases.get(id);
}

function isSameMatter(
  { policy, library }: Surroundings,
  c: Case,
  terms: CaseEvents['case.held'],
  other: Case,
): boolean {
  const [hold, draft] = [holdOf(other), draftOf(other)];
  const closedTo = ({ direct, channel }: Case): string => closedCollections(policy, direct ? null : channel).join('/');
  return (
    (['tier', 'channel', 'quorum', 'delivery'] as const).every((term) => hold[term] === terms[term]) &&
    closedTo(other) === closedTo(c) &&
    !hasOwnContext(other) &&
    !draft.standing &&
    hold.askBacks.length + hold.warnings.length === 0 &&
    changeSince(draft.evidence.cited, library.shelf().documents()) === null
  );
}

/** An officer's question must not join a card that they have acted on, or leave it too few people to decide. */
function hasRoom(cases: CaseQueries, { asker }: Case, eligible: string[] | null, other: Case): boolean {
  const { quorum, assignee } = holdOf(other);
  const actors = [assignee, draftOf(other).edited?.by, ...other.votes.map(({ by }) => by)];
  const askers = askersOnCard(cases, other);
  const deciders = (eligible ?? []).filter((id) => !askers.includes(id));
  return askers.length < MOST_ON_A_CARD && deciders.length >= quorum && actors.every((by) => by?.id !== asker.id);
}

/** The case and those that share its card, oldest first. */
export function casesOnCard(cases: CaseQueries, c: Case): Case[] {
  return c.hold ? cases.onCard(c.hold.card) : [c];
}

/** Those who have withdrawn count too, or an officer could withdraw in order to approve the same question. */
export function askersOnCard(cases: CaseQueries, c: Case): string[] {
  return casesOnCard(cases, c).map(({ asker }) => asker.id);
}

const SPEAKS_FOR_CARD: Case['state'][] = ['held', 'released', 'retracted', 'rejected'];

/** The case that a card shows: one that still waits, or else one that was decided, or else the last to end. */
export function leadOf(onCard: readonly Case[]): Case | undefined {
  const whole = onCard.filter(({ erased }) => !erased);
  const leads = SPEAKS_FOR_CARD.flatMap((wanted) => whole.find(({ state }) => state === wanted) ?? []);
  return leads[0] ?? whole.at(-1) ?? onCard[0];
}

/** The steps of the run that wrote the case's draft. A standing answer has none of its own. */
export function stepsBehind(cases: CaseQueries, { id, draft }: Case): Step[] {
  const author = draft?.from ?? id;
  if (draft?.standing) return [];
  return cases.stepsOf(cases.ledger.isErased(author) ? id : author);
}
