import { barred, closedCollections } from '../cases/admission.js';
import { type Case, goesPrivately } from '../cases/case.js';
import type { Passage } from '../domain/documents.js';
import { Refused } from '../domain/refusal.js';
import { isInCollection } from '../library/catalogue/entry.js';
import { attempt, confirm, type Desk, findOfficers, type Request, toPerson } from './desk.js';

/** Opens a cited passage for one of the case's officers, or while the answer stands, for whoever can read it. */
export function openSource(desk: Desk, request: Request, index: number): Promise<{ c: Case; passage: Passage }> {
  return attempt(desk, request, 'see source', async (member) => {
    const c = desk.cases.get(request.caseId);
    const passage = c.erased || c.recovered ? undefined : c.draft?.evidence.cited[index];
    const isAsker = member.id === c.asker.id;
    if (isAsker || !(await findOfficers(desk, c)).includes(member.id)) {
      if (c.state !== 'released')
        throw new Refused('wrong_state', 'Sources can be seen only while their answer stands.');
      if (!isAsker && (barred(desk.policy, member, null) || !(await readsAnswer(desk, c, member.id, passage)))) {
        throw new Refused(
          'not_approver',
          'Only the firm’s staff in the answer’s channel, and compliance, can open these sources.',
        );
      }
    }
    if (!passage) throw new Refused('not_found', 'The answer does not cite that source.');
    const { doc, sha256, page } = passage;
    desk.cases.record(c.id, { type: 'source.viewed', data: { doc, sha256, page } }, toPerson(member));
    return { c, passage };
  });
}

/** Anyone in the workspace can read a public channel, but a limited collection is for its channel's members. */
async function readsAnswer(
  { directory, policy, library }: Desk,
  c: Case,
  user: string,
  cited: Passage | undefined,
): Promise<boolean> {
  if (c.direct || goesPrivately(c)) return false;
  const copies = library
    .shelf()
    .documents()
    .filter(({ doc, sha256 }) => sha256 === cited?.sha256 || doc === cited?.doc);
  const isIn = (names: string[]): boolean => copies.some((copy) => names.some((name) => isInCollection(copy, name)));
  if (isIn(closedCollections(policy, c.channel))) return false;
  const isOpenToAll = !isIn([...policy.collections.keys()]) && !(await confirm(directory.channel(c.channel))).private;
  return isOpenToAll || (await confirm(directory.members(c.channel))).includes(user);
}
