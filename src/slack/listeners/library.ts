import type { ModalView } from '@slack/web-api';
import { z } from 'zod';
import { type Desk, inRole } from '../../desk/desk.js';
import { closedToPublisher, collectionsToPublishIn, decideLink, decideRemoval, publish } from '../../desk/library.js';
import { FieldError } from '../../domain/errors.js';
import type { Publication } from '../../library/catalogue/publication.js';
import { NO_COLLECTION, PUBLISH_MEGABYTES, publishForm } from '../views/library.js';
import { type ListenerDeps, onClick, onSubmit, type Submission } from './routes.js';

/** The buttons on the library's cards, and the form that publishes. */
export function listenToLibrary(deps: ListenerDeps): void {
  const { desk, download, onError } = deps;
  onClick(deps, 'link', ({ user, ids: [id = '', seen = '', chosen] }) =>
    decideLink(desk, { user, id, seen, decision: z.enum(['confirmed', 'dismissed']).parse(chosen) }),
  );
  onClick(deps, 'removal', ({ user, ids: [id = '', chosen] }) =>
    decideRemoval(desk, { user, id, decision: z.enum(['remove', 'keep']).parse(chosen) }),
  );
  onSubmit(deps, 'publish', (form) =>
    inRole(desk, { user: form.user, role: 'approver' }, 'publish', (officer) => {
      const [file] = form.files('file');
      if (!file) throw new FieldError('file', 'Choose a file.');
      const publication = readPublication(desk, form, file.name);
      desk.library.checkPublication(publication);
      const fetchFile = async (): Promise<Buffer> => (await download(file, { megabytes: PUBLISH_MEGABYTES })).bytes;
      // The modal must be answered within three seconds, and a scan can take minutes to read.
      publish(desk, { officer, publication, fetchFile }).catch(onError);
      return `I am reading ${file.name}. It is not published until I say so in a direct message.`;
    }),
  );
}

export function openPublishForm(desk: Desk, user: string, channel: string): Promise<ModalView> {
  return inRole(desk, { user, role: 'approver' }, 'publish', () => publishForm(channel, collectionsToPublishIn(desk)));
}

function readPublication(desk: Desk, { ids: [channel = ''], value }: Submission, name: string): Publication {
  const [chosen, replaces] = [value('collection'), value('replaces').trim()];
  const collections = collectionsToPublishIn(desk);
  const isChosen = [NO_COLLECTION, ...collections].includes(chosen);
  // A document is never opened to all staff by default, where some documents are not.
  if (!isChosen && (chosen || (!replaces && collections.length > 0))) {
    throw new FieldError('collection', 'Choose a collection, or None.');
  }
  return {
    name,
    ...(isChosen && { collection: chosen === NO_COLLECTION ? null : chosen }),
    status: value('status') === 'draft' ? 'draft' : 'in_force',
    replaces,
    supersedes: value('supersedes')
      .split('\n')
      .filter((line) => line.trim()),
    closed: closedToPublisher(desk.policy, channel),
  };
}
