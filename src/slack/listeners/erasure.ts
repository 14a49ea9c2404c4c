import type { KnownBlock, ModalView } from '@slack/web-api';
import { FilterError, parseFilter } from '../../audit/filter.js';
import { openErasureRequest } from '../../cases/case.js';
import { type Scope, scopeInWords, standingHolds } from '../../cases/legal-holds.js';
import { confirm, type Desk, inRole, resolveReference, toPerson } from '../../desk/desk.js';
import { decision } from '../../domain/case-events.js';
import { PlainError } from '../../domain/errors.js';
import { placeHold, voteToLift } from '../../erasure/keep.js';
import { requestErasure, voteOnErasure } from '../../erasure/request.js';
import { holdList, minimumWarning } from '../views/erasure.js';
import { keepForm } from '../views/forms.js';
import type { Invocation } from './routes.js';
import { type ListenerDeps, onClick, onSubmit } from './routes.js';

const CASE_FIRST = /^(?:case )?[`#]?([0-9a-f]{8}[0-9a-f-]{0,28})`?[:,]?(?: (.*))?$/is;
const PERSON_FIRST = /^@?([UW][A-Z0-9_]{6,})[:,]?(?: (.*))?$/s;
const PERIOD_FIRST = /^(?:from )?(\d{4}-\d\d?-\d\d?)(?: ?(?:\.\.|to|–| ) ?(\d{4}-\d\d?-\d\d?))?[:,]?(?: (.*))?$/is;

const KEEP_USAGE = [
  'Say what to keep, and why:',
  '/countersign keep 1a2b3c4d REASON',
  '/countersign keep @person REASON',
  '/countersign keep 2026-01-01 to 2026-03-31 REASON',
  'With nothing after it, /countersign keep opens a form, and /countersign keep list shows the holds that stand.',
].join('\n');

/** The buttons of erasures and legal holds, and the form that places one. */
export function listenForErasures(deps: ListenerDeps): void {
  const { desk } = deps;
  onClick(deps, 'erasure', ({ user, ids: [caseId = '', index, chosen] }) =>
    voteOnErasure(desk, { user, caseId }, Number(index), decision.parse(chosen)),
  );
  onClick(deps, 'lift', async ({ user, ids: [keep = '', index, chosen = 'approve'] }) => {
    await voteToLift(desk, { user, keep, lifting: index === undefined ? null : Number(index) }, decision.parse(chosen));
    return index === undefined
      ? 'A second officer must approve that, on the new card in the compliance channel.'
      : null;
  });
  onSubmit(deps, 'keep', async ({ user, value }) => {
    const [person, from, to] = [value('user'), value('from'), value('to')];
    if (Boolean(person) === Boolean(from || to)) throw new PlainError('Choose a person or a period, and not both.');
    const scope = person ? await personScope(desk, person) : periodScope(desk, from, to);
    return keep(desk, user, scope, value('reason'));
  });
}

export async function eraseCommand({ desk }: ListenerDeps, { user, rest }: Invocation): Promise<string> {
  const [, reference, reason = ''] = CASE_FIRST.exec(rest) ?? [];
  if (!reference)
    return 'Give the case’s reference, which stands under the answer, and a reason: /countersign erase 1a2b3c4d The customer asked.';
  const c = await requestErasure(desk, { user, caseId: resolveReference(desk, reference) }, reason);
  const keepUntil = openErasureRequest(c)?.keepUntil;
  const posted = 'Nothing is erased yet. A second officer must approve it on the card in the compliance channel.';
  return keepUntil ? `${posted}\n⚠️ ${minimumWarning(keepUntil)}` : posted;
}

export async function keepCommand(
  { desk }: ListenerDeps,
  { user, rest }: Invocation,
): Promise<string | KnownBlock[] | ModalView> {
  const asApprover = <T>(work: () => T): Promise<T> => inRole(desk, { user, role: 'approver' }, 'keep', work);
  if (rest === '') return asApprover(() => keepForm(desk.policy.firm.timeZone));
  const [listing, words = ''] = /^list(?: (.*))?$/.exec(rest.toLowerCase()) ?? [];
  if (listing) {
    const holds = await asApprover(() => standingHolds(desk.cases.ledger));
    return holdList(holds.filter((hold) => `${scopeInWords(hold.scope)} ${hold.reason}`.toLowerCase().includes(words)));
  }
  const match = PERIOD_FIRST.exec(rest) ?? PERSON_FIRST.exec(rest) ?? CASE_FIRST.exec(rest);
  if (!match) return KEEP_USAGE;
  const [, first = '', second] = match;
  const scope = await asApprover(async (): Promise<Scope> => {
    if (PERIOD_FIRST.test(rest)) return periodScope(desk, first, second ?? first);
    if (PERSON_FIRST.test(rest)) return personScope(desk, first);
    return { case: desk.cases.get(resolveReference(desk, first)).id };
  });
  return keep(desk, user, scope, match.at(-1) ?? '');
}

async function keep(desk: Desk, user: string, scope: Scope, reason: string): Promise<string> {
  await placeHold(desk, user, scope, reason);
  return `There is now a legal hold on ${scopeInWords(scope)}. Nothing that it covers can be erased until two officers lift it.`;
}

async function personScope({ directory }: Desk, id: string): Promise<Scope> {
  return { person: toPerson(await confirm(directory.member(id))) };
}

function periodScope({ policy }: Desk, first: string, last: string): Scope {
  const { from, to, timeZone } = parseFilter({ from: first, to: last, timeZone: policy.firm.timeZone });
  if (!from || !to) throw new FilterError(from ? 'to' : 'from', 'a period needs its first day and its last.');
  return { from, to, timeZone };
}
