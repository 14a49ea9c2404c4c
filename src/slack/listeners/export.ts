import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { exportArchive, exportFileName } from '../../audit/archive.js';
import { requireKnownDocument } from '../../audit/examiner.js';
import { type ExportFilter, parseFilter } from '../../audit/filter.js';
import { inRole } from '../../desk/desk.js';
import { PlainError } from '../../domain/errors.js';
import type { Person } from '../../domain/events.js';
import { plural } from '../../domain/plural.js';
import { inScratchFolder } from '../../ledger/home.js';
import { postDirectly } from '../direct.js';
import { sendFile } from '../files.js';
import { explain, type ListenerDeps, onSubmit } from './routes.js';

/** The SDK holds an upload in memory. */
const MAX_UPLOAD_MB = 200;

export function listenForExports(deps: ListenerDeps): void {
  const { desk, client, onError } = deps;
  onSubmit(deps, 'export', ({ user, value }) =>
    inRole(desk, { user, role: 'auditor' }, 'export', (auditor) => {
      const chosen = ['from', 'to', 'user', 'channel', 'outcome', 'about', 'cites'].flatMap((name) =>
        value(name) ? [[name, value(name)]] : [],
      );
      const filter = parseFilter({ ...Object.fromEntries(chosen), timeZone: desk.policy.firm.timeZone });
      requireKnownDocument(desk.cases.ledger, filter);
      // The modal must be answered within three seconds, and an export can take minutes.
      sendExport(deps, auditor, filter, value('sources') !== '')
        .catch((error: unknown) => postDirectly(client, user, `The export failed. ${explain(deps, error)}`))
        .catch(onError);
      return 'I am preparing the export. It will arrive in your direct messages with me.';
    }),
  );
}

function sendExport(deps: ListenerDeps, actor: Person, filter: ExportFilter, withSources: boolean): Promise<void> {
  const { ledger } = deps.desk.cases;
  return inScratchFolder(ledger.home, async (folder) => {
    const [outFile, readAt] = [join(folder, 'export.zip'), ledger.head().seq];
    const result = await exportArchive({ ledger, key: deps.key, filter, withSources, actor, outFile });
    if ((await stat(outFile)).size > MAX_UPLOAD_MB * 2 ** 20) {
      throw new PlainError(
        `It is over ${MAX_UPLOAD_MB} MB. Choose a shorter period, or ask an operator to run “countersign audit export”.`,
      );
    }
    const { cases, caseIds, problems } = result;
    const warning = problems.length > 0 ? '⚠️ The ledger failed verification: the report says where. ' : '';
    const comment = `${warning}Your export holds ${plural(cases, 'case')}. Unzip it and open report.html; the guide inside says how to verify it.`;
    const name = exportFileName(filter, result, ledger.clock());
    await sendFile(deps, actor.id, { name, content: await readFile(outFile), comment, caseIds, readAt });
  });
}
