import type { Case } from '../cases/case.js';
import { shortId } from '../cases/case.js';
import { allApprovers, complianceChannels } from '../cases/directory.js';
import { Refused } from '../domain/refusal.js';
import type { Ledger } from '../ledger/ledger.js';
import { authorise, execute } from './actions.js';
import { confirm, type Desk, inRole, type Request, toPerson } from './desk.js';

export function awayOfficers(ledger: Ledger): Set<string> {
  const latest = new Map(ledger.eventsAfter(0, ['officer.marked']).map(({ data }) => [data.officer.id, data.away]));
  return new Set([...latest].flatMap(([id, away]) => (away ? id : [])));
}

/** Gives a waiting case to an officer, who may be the one acting, or with null to nobody. */
export async function assign(desk: Desk, request: Request, officer: string | null): Promise<Case> {
  const { cases, directory } = desk;
  const to = officer === null ? null : toPerson(await confirm(directory.member(officer)));
  return authorise(desk, request, 'assign', (c, circumstances) => {
    if (to && !circumstances.eligible.includes(to.id)) {
      throw new Refused('not_approver', `${to.name} cannot decide this case. Choose another of its tier’s approvers.`);
    }
    if (to && awayOfficers(cases.ledger).has(to.id)) {
      throw new Refused('wrong_state', `${to.name} is marked away. “/countersign back” ends that.`);
    }
    if (to && to.id !== request.user) {
      cases.outbox.alert(
        [to.id],
        `${circumstances.by.name} has handed you case ${shortId(c)}. It is under “Mine” in my Home tab.`,
      );
    }
    return execute(desk, c, { action: 'assign', to }, circumstances);
  });
}

/** Any approver may mark any other, since people fall ill without notice. What they had claimed is freed. */
export function markAway(desk: Desk, user: string, id: string, away: boolean): Promise<string> {
  const { cases, directory, policy } = desk;
  return inRole(desk, { user, role: 'approver' }, 'away', async (actor) => {
    const officer = toPerson(await confirm(directory.member(id)));
    if (!(await confirm(directory.people(allApprovers(policy)))).includes(id)) {
      throw new Refused('not_approver', `${officer.name} is not an approver.`);
    }
    return cases.ledger.transact(() => {
      const state = `${officer.name} is ${away ? 'marked away' : 'back'}.`;
      if (awayOfficers(cases.ledger).has(id) === away) return state;
      cases.ledger.append({ type: 'officer.marked', case: null, actor, data: { officer, away } });
      const theirs = away ? cases.inState('held').filter(({ hold }) => hold?.assignee?.id === id) : [];
      for (const c of theirs) cases.record(c.id, { type: 'hold.assigned', data: { to: null } }, officer);
      const text =
        theirs.length > 0 ? `${state} Their cases are free to claim: ${theirs.map(shortId).join(', ')}.` : state;
      cases.outbox.alert(complianceChannels(policy), text);
      return text;
    });
  });
}
