import { askersOnCard, stepsBehind } from '../cases/cards.js';
import { type Case, draftOf, hasFiles, holdOf, shortId, standingOf } from '../cases/case.js';
import type { Circumstances } from '../cases/decide.js';
import { tierNamed } from '../cases/directory.js';
import { evidenceFor } from '../cases/research.js';
import { questionKey } from '../cases/same-question.js';
import { changeSince } from '../cases/sources.js';
import { inForce, statusOf } from '../cases/standing.js';
import { inRoleOnCase, type Preview } from '../desk/actions.js';
import type { Desk, Request } from '../desk/desk.js';
import { FieldError } from '../domain/errors.js';
import { sha256 } from '../domain/hash.js';
import { checkVote, type Vote } from '../domain/quorum.js';
import { type Refusal, Refused, refuse, throwIfRefused } from '../domain/refusal.js';
import { dayAtFirm } from '../policy/working-hours.js';
import { placeOf } from './give.js';
import { findLapse } from './suspend.js';

export const REVIEW_DAYS = { usual: 90, most: 731 };
const MOST_WORDINGS = 20;

/** What an officer filled in. `version` is that of the terms which the form began on, or 0. */
export interface Proposal {
  version: number;
  wordings: string[];
  text: string;
  onlyWhereAsked: boolean;
  reviewOn: string;
  /** The hash of the text whose findings they have been shown. */
  previewed: string;
}

/** Why no standing answer can be made from this case, or renewed, if that is so. */
export function barToStanding(c: Case): Refusal | null {
  const because = (why: string): Refusal => refuse('wrong_state', `This case cannot have a standing answer: ${why}.`);
  if (c.erased) return because('it has been erased');
  if (!c.hold || !c.release || (c.retraction && !c.standing)) return because('it has no approved answer that stands');
  if (c.delivery === 'private') return because('its tier answers privately');
  if (hasFiles(c)) return because('it has an attachment');
  return c.draft?.standing ? because('it was answered from one') : null;
}

function asOfficer<T>(
  desk: Desk,
  request: Request,
  action: string,
  work: (c: Case, circumstances: Circumstances) => T,
): Promise<T> {
  return inRoleOnCase(desk, { ...request, role: 'officer' }, `${action} standing answer`, work);
}

/** Checks the click that opens the form. */
export function beginProposal(desk: Desk, request: Request): Promise<Case> {
  return asOfficer(desk, request, 'propose', (c) => {
    throwIfRefused(barToStanding(c));
    return c;
  });
}

/** Proposes terms, with the officer's own vote. If the evidence check finds fault, that is given back to be read first. */
export function propose(desk: Desk, request: Request, proposal: (c: Case) => Proposal): Promise<Preview | Case> {
  const { cases, policy, library } = desk;
  return asOfficer(desk, request, 'propose', (c, circumstances) => {
    throwIfRefused(barToStanding(c));
    const { version, text, onlyWhereAsked, reviewOn, previewed, ...typed } = proposal(c);
    if (version !== (c.standing?.latest.version ?? 0)) {
      throw new Refused(
        'outdated',
        'Another officer has changed this standing answer. Close this form and look again.',
      );
    }
    const place = onlyWhereAsked ? placeOf(c) : null;
    const wordings = checkWordings(desk, c, typed.wordings, place);
    if (!text) throw new FieldError('text0', 'Please give the text of the answer.');
    checkReviewDate(desk, reviewOn);

    const documents = library.shelf().documents();
    const steps = stepsBehind(cases, c).filter(({ passages }) => changeSince(passages, documents) === null);
    const evidence = evidenceFor(desk, c, text, steps);
    const hasFault = evidence.findings.length > 0 || evidence.cited.some(({ status }) => status !== 'in_force');
    if (hasFault && sha256(text) !== previewed) return { c, text, evidence };

    const tier = tierNamed(policy, holdOf(c).tier);
    const quorum = Math.max(tier.quorum, holdOf(c).quorum);
    if (tier.delivery === 'private') throw new Refused('wrong_state', 'This tier now answers privately.');
    if (circumstances.eligible.length < quorum)
      throw new Refused('not_approver', `It needs ${quorum} approvers besides the asker.`);
    const { model, edited, text: approved } = draftOf(c);
    const words = {
      text,
      textHash: sha256(text),
      evidence,
      model,
      edited: edited !== null || text !== approved.trim(),
    };
    const review = {
      tier: tier.name,
      channel: tier.channel ?? holdOf(c).channel,
      quorum,
      interested: askersOnCard(cases, c),
    };
    const data = { ...words, ...review, version: version + 1, wordings, place, reviewOn };
    return castVote(
      desk,
      cases.record(c.id, { type: 'standing.proposed', data }, circumstances.by),
      'approve',
      circumstances,
    );
  });
}

function checkWordings({ cases }: Desk, c: Case, typed: readonly string[], place: string | null): string[] {
  const byKey = new Map(typed.map((wording) => [questionKey(wording), wording.trim()]));
  const wordings = [...byKey].flatMap(([key, wording]) => (key ? wording : []));
  if (wordings.length === 0 || wordings.length > MOST_WORDINGS) {
    throw new FieldError('wordings', `Give from 1 to ${MOST_WORDINGS} wordings, one a line.`);
  }
  const overlaps = (other: Case): boolean =>
    other.id !== c.id && [null, place].some((each) => place === null || each === inForce(other.standing)?.place);
  const rival = wordings.flatMap((wording) => cases.standingFor(wording)).find(overlaps);
  if (!rival) return wordings;
  throw new FieldError(
    'wordings',
    `Standing answer ${shortId(rival)} already has one of these wordings. Edit or retire it first.`,
  );
}

function checkReviewDate({ cases, policy }: Desk, day: string): void {
  const later = (days: number): string => dayAtFirm(cases.ledger.clock(), policy.firm, days);
  if (day > later(0) && day <= later(REVIEW_DAYS.most)) return;
  throw new FieldError('review', 'Choose a day after today, and within two years.');
}

/** `version` names the terms that the officer's card showed. */
export function voteOnProposal(
  desk: Desk,
  request: Request,
  version: number,
  decision: Vote['decision'],
): Promise<Case> {
  return asOfficer(desk, request, decision, (c, circumstances) => {
    if (c.standing?.voting && c.standing.latest.version === version) return castVote(desk, c, decision, circumstances);
    throw new Refused('outdated', 'These terms are no longer waiting for a vote. Nothing was changed.');
  });
}

function castVote(desk: Desk, c: Case, decision: Vote['decision'], { by, eligible, stopped }: Circumstances): Case {
  const { latest } = standingOf(c);
  if (stopped) throw new Refused('paused', `${stopped} Nothing can be decided until it resumes.`);
  if (checkVote(latest, { voter: by.id, decision, eligible })) {
    throw new Refused('repeated', 'You have already approved these terms. They are waiting for another approver.');
  }
  const lapse = decision === 'approve' && findLapse(desk, latest);
  if (lapse) throw new Refused('outdated', `${lapse.detail} Edit the standing answer to propose it afresh.`);
  const data = { decision, version: latest.version, textHash: latest.textHash, eligible };
  return desk.cases.record(c.id, { type: 'standing.voted', data }, by);
}

/** One officer can, since it only sends questions back to review. */
export function retire(desk: Desk, request: Request): Promise<Case> {
  return asOfficer(desk, request, 'retire', (c, { by }) => {
    if (!c.standing || statusOf(c.standing) === 'retired') throw new Refused('repeated', 'It is already retired.');
    return desk.cases.record(c.id, { type: 'standing.retired', data: {} }, by);
  });
}
