import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { stepsBehind } from '../../cases/cards.js';
import type { Case } from '../../cases/case.js';
import { shortId } from '../../cases/case.js';
import { archiveFor, filesOn, loadFile } from '../../cases/files.js';
import { inRoleOnCase } from '../../desk/actions.js';
import { openSource } from '../../desk/sources.js';
import type { Passage } from '../../domain/documents.js';
import { describeSource } from '../../domain/documents.js';
import { PlainError } from '../../domain/errors.js';
import { queryOffThread } from '../../library/read/off-thread.js';
import { TableQuery } from '../../library/tables/query.js';
import { sendFile } from '../files.js';
import { type OpenedSource, sourceModal } from '../views/source.js';
import { type Click, type ListenerDeps, onClick, requestOf } from './routes.js';

const ROWS_WAIT_MS = 1500;

/** The buttons that open a cited page, or a file that came with a question. */
export function listenForSources(deps: ListenerDeps): void {
  const { desk, library, download } = deps;
  const { home } = desk.cases.ledger;
  const open = async (click: Click): Promise<OpenedSource> => {
    const index = Number(click.ids[1]);
    const { c, passage } = await openSource(desk, requestOf(click), index);
    const { sha256, page, text } = passage;
    const pageText = page === null ? null : await archiveFor(home, c, library).pageText(sha256, page, text);
    return { c, index, passage, pageText, rows: page === null ? await rowsBehind(c, passage) : null };
  };

  /** Null if the table's step listed its rows already, or they cannot be had in the time that a click allows. */
  const rowsBehind = async (c: Case, { doc, sha256 }: Passage): Promise<string | null> => {
    const step = stepsBehind(desk.cases, c).find(({ passages }) => passages.some((each) => each.sha256 === sha256));
    const { operation, where, sheet } = TableQuery.safeParse(step?.arguments).data ?? {};
    if (operation === 'list') return null;
    const sheets =
      library
        .shelf()
        .documents()
        .find((document) => document.sha256 === sha256)?.sheets ?? [];
    const original = (): Promise<Buffer> => readFile(archiveFor(home, c, library).originalPath(sha256));
    const rows = queryOffThread({ doc, sha256, sheets }, original, { operation: 'list', where, sheet }).catch(
      () => null,
    );
    return Promise.race([rows, sleep(ROWS_WAIT_MS, null, { ref: false })]);
  };

  onClick(deps, 'source', async (click) => click.show(sourceModal(await open(click))));

  onClick(
    deps,
    'picture',
    oneAtATime(async (click) => {
      const source = await open(click);
      const { doc, sha256, page } = source.passage;
      await click.show(sourceModal({ ...source, status: '⏳ Drawing the page…' }));
      const content = page === null ? null : await archiveFor(home, source.c, library).picture(sha256, page);
      if (!content) throw new PlainError('Only a page of a PDF in the library can be shown as a picture.');
      const name = `${doc.replace(/\.pdf$/i, '').replace(/[\\/]/g, '_')}-p${page}.png`;
      await sendFile(deps, click.user, {
        name,
        content,
        comment: describeSource(source.passage),
        caseIds: [source.c.id],
      });
      await click.show(sourceModal({ ...source, status: '✓ The picture is in your direct messages with me.' }));
    }),
  );

  onClick(
    deps,
    'file',
    oneAtATime(async (click) => {
      const { c, name, file } = await inRoleOnCase(
        desk,
        { ...requestOf(click), role: 'officer' },
        'open file',
        (found, { by }) => {
          const chosen = found.erased ? undefined : filesOn(found)[Number(click.ids[1])];
          if (!chosen) throw new PlainError('That file is no longer on this card.');
          const data = { doc: chosen.name, sha256: 'sha256' in chosen.file ? chosen.file.sha256 : '', page: null };
          return { c: desk.cases.record(found.id, { type: 'source.viewed', data }, by), ...chosen };
        },
      );
      const readAt = desk.cases.ledger.head().seq;
      const bytes =
        'text' in file ? file.text : (await ('keptBy' in file ? loadFile(home, file) : download(file))).bytes;
      const comment = `From case ${shortId(c)}. It is the asker’s, and not the firm’s.`;
      const caseIds = [c.id, ...('keptBy' in file ? [file.keptBy] : [])];
      await sendFile(deps, click.user, { name, content: Buffer.from(bytes), comment, caseIds, readAt });
      return 'The file is in your direct messages with me.';
    }),
  );
}

/** A second click, while the first is still being served, does nothing. */
function oneAtATime(handle: (click: Click) => Promise<unknown>): (click: Click) => Promise<unknown> {
  const busy = new Set<string>();
  return async (click) => {
    const key = [click.user, ...click.ids].join(' ');
    if (busy.has(key)) return null;
    busy.add(key);
    return handle(click).finally(() => busy.delete(key));
  };
}
