import { z } from 'zod';
import { decideLink, decideRemoval } from '../../desk/library.js';
import { type ListenerDeps, onClick } from './routes.js';

/** The buttons on the library's cards. */
export function listenToLibrary(deps: ListenerDeps): void {
  const { desk } = deps;
  onClick(deps, 'link', ({ user, ids: [id = '', seen = '', chosen] }) =>
    decideLink(desk, { user, id, seen, decision: z.enum(['confirmed', 'dismissed']).parse(chosen) }),
  );
  onClick(deps, 'removal', ({ user, ids: [id = '', chosen] }) =>
    decideRemoval(desk, { user, id, decision: z.enum(['remove', 'keep']).parse(chosen) }),
  );
}
