import { closedCollections } from '../cases/admission.js';
import { casesOnCard } from '../cases/cards.js';
import { type Case, hasFiles, hasOwnContext } from '../cases/case.js';
import { tierNamed } from '../cases/directory.js';
import { likeness } from '../cases/likeness.js';
import { type Runner, releaseAtOnce } from '../cases/run.js';
import { changeSince } from '../cases/sources.js';
import { inForce, type Terms } from '../cases/standing.js';
import { strictestTier } from '../checks/release.js';
import { authorise, type Ballot, execute } from '../desk/actions.js';
import type { Desk } from '../desk/desk.js';
import type { CaseEvents } from '../domain/events.js';
import type { Concern } from '../domain/findings.js';
import { approvals } from '../domain/quorum.js';
import { Refused } from '../domain/refusal.js';
import { confirmInForce, findLapse, type Keeper } from './suspend.js';

/** The share of its words that a question must have in common with a wording, for its card to offer the answer. */
const SIMILAR = 0.4;
const CANDIDATES = 10;

/** A standing answer that an officer may choose for a held question, with its wording that is closest. */
export interface Offer {
  origin: Case;
  terms: Terms;
  wording: string;
}

/** Answers a running case at once, if its question is a wording of a standing answer that may be given to it. */
export async function giveStandingAnswer(
  runner: Keeper & Pick<Runner, 'screen' | 'pause' | 'random'>,
  asked: Case,
): Promise<boolean> {
  const { cases, screen, pause } = runner;
  if (hasOwnContext(asked) || cases.standingFor(asked.question).length === 0) return false;
  // An officer may add any wording, and the policy may have changed since, so the question is still screened.
  const concerns = await screen.checkLocally({ question: asked.question, thread: [] });
  return cases.ledger.transact(() => {
    const c = cases.get(asked.id);
    if (c.state !== 'running') return true;
    if (pause.mode() !== 'off' || hasOwnContext(c) || c.delivery === 'private') return false;
    for (const origin of cases.standingFor(c.question)) {
      const terms = confirmInForce(runner, origin);
      if (!terms || !mayBeGiven(runner, terms, c) || !coversConcerns(runner, terms, concerns)) continue;
      // Nobody decides their own question, even in advance.
      if (approvals(terms).some(({ by }) => by.id === c.asker.id)) continue;
      releaseAtOnce(runner, cases.record(c.id, { type: 'standing.used', data: useOf(origin, terms) }));
      return true;
    }
    return false;
  });
}

/** The closest standing answer that a waiting card may offer. It shows only what the card's channel has seen. */
export function findOffer(keeper: Keeper, c: Case): Offer | null {
  const { cases } = keeper;
  if (c.state !== 'held' || c.delivery === 'private' || hasFiles(c) || c.draft?.standing) return null;
  const offers = [...cases.standingFor(c.question), ...cases.standingLike(c.question, CANDIDATES)].flatMap((origin) => {
    const terms = inForce(origin.standing);
    if (!terms || terms.channel !== c.hold?.channel) return [];
    return terms.wordings.map((wording) => ({ origin, terms, wording, closeness: likeness(c.question, wording) }));
  });
  const isSound = ({ terms }: Offer): boolean =>
    !findLapse(keeper, terms) &&
    casesOnCard(cases, c).every((each) => each.state !== 'held' || mayBeGiven(keeper, terms, each));
  const similar = offers.filter(({ closeness }) => closeness >= SIMILAR);
  return similar.sort((a, b) => b.closeness - a.closeness).find(isSound) ?? null;
}

/** Puts the offered text in place of the card's draft, with the officer's approval. The quorum is still the card's. */
export function useOffer(desk: Desk, ballot: Ballot, seen: { answer: string; version: number }): Promise<Case> {
  return authorise(desk, ballot, 'use standing answer', (c, circumstances) => {
    const offer = findOffer(desk, c);
    if (offer?.origin.id !== seen.answer || offer.terms.version !== seen.version) {
      throw new Refused(
        'outdated',
        'That standing answer is no longer offered here. Read the card again, then decide.',
      );
    }
    return execute(
      desk,
      c,
      { ...ballot, action: 'use standing answer', use: useOf(offer.origin, offer.terms) },
      circumstances,
    );
  });
}

function useOf(origin: Case, terms: Terms): CaseEvents['standing.used'] {
  return { ...terms, answer: origin.id, approvals: approvals(terms) };
}

/** Whatever place the officers chose, it goes only where each document that it cites may be read. */
function mayBeGiven({ library, policy }: Keeper, { place, evidence }: Terms, c: Case): boolean {
  if (place !== null && place !== placeOf(c)) return false;
  const readable = library.shelf(closedCollections(policy, c.direct ? null : c.channel)).documents();
  return changeSince(evidence.cited, readable) === null;
}

export function placeOf({ direct, channel }: Case): string {
  return direct ? 'direct' : channel;
}

function coversConcerns({ policy }: Keeper, { tier }: Terms, concerns: readonly Concern[]): boolean {
  if (concerns.some(({ source }) => source === 'error')) return false;
  if (concerns.length === 0) return true;
  const [needed, approved] = [strictestTier(policy, concerns), tierNamed(policy, tier)];
  const rank = ({ name }: { name: string }): number => policy.tiers.findIndex((each) => each.name === name);
  return needed.delivery === 'thread' && needed.quorum <= approved.quorum && rank(needed) <= rank(approved);
}
