import type { Case } from '../cases/case.js';
import type { Passage } from '../domain/documents.js';
import { attempt, type Desk, officersOf, personOf, Refusal, type Request } from './desk.js';

/** Opens a case's cited passage for one of its officers, or for the asker while the answer stands. */
export function openSource(desk: Desk, request: Request, index: number): Promise<{ c: Case; passage: Passage }> {
  return attempt(desk, request, 'see source', async (member) => {
    const c = desk.cases.get(request.caseId);
    if (member.id !== c.asker.id) await officersOf(desk, c, member).catch(notTheirs);
    else if (c.state !== 'released')
      throw new Refusal('You can see the sources of your own question only while its answer stands.');
    const passage = c.draft?.evidence.cited[index];
    if (!passage) throw new Refusal('The answer does not cite that source.');
    const { doc, sha256, page } = passage;
    desk.cases.record(c.id, { type: 'source.viewed', data: { doc, sha256, page } }, personOf(member));
    return { c, passage };
  });
}

function notTheirs(error: unknown): never {
  if (error instanceof Refusal && !error.cause)
    throw new Refusal('Only the asker and compliance can open these sources.');
  throw error;
}
