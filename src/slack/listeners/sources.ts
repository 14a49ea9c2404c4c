import { openSource } from '../../desk/actions.js';
import { describeSource } from '../../domain/documents.js';
import { PlainError } from '../../domain/errors.js';
import { sendFile } from '../files.js';
import { type OpenedSource, sourceModal } from '../views/source.js';
import { type Click, type ListenerDeps, onClick, requestOf } from './routes.js';

export function listenForSources(deps: ListenerDeps): void {
  const { desk, library, client } = deps;

  const open = async (click: Click): Promise<OpenedSource> => {
    const index = Number(click.ids[1]);
    const { c, passage } = await openSource(desk, requestOf(click), index);
    const pageText = passage.page === null ? null : await library.pageText(passage.sha256, passage.page, passage.text);
    return { c, index, passage, pageText };
  };

  onClick(deps, 'source', async (click) => click.show(sourceModal(await open(click))));

  onClick(deps, 'picture', async (click) => {
    const source = await open(click);
    const { doc, sha256, page } = source.passage;
    const content = page === null ? null : await library.picture(sha256, page);
    if (!content) throw new PlainError('Only a page of a PDF can be shown as a picture.');
    const name = `${doc.replace(/\.pdf$/i, '').replace(/[\\/]/g, '_')}-p${page}.png`;
    await sendFile(client, click.user, { name, content, comment: describeSource(source.passage) });
    await click.show(sourceModal({ ...source, status: '✓ The picture is in your direct messages with me.' }));
  });
}
