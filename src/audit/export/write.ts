import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PlainError } from '../../domain/errors.js';
import type { Person } from '../../domain/events.js';
import { packagePath } from '../../domain/package-path.js';
import { VERSION } from '../../domain/version.js';
import { EMPTY_HEAD } from '../../ledger/header.js';
import { ORIGINALS_FOLDER } from '../../ledger/home.js';
import type { SigningKey } from '../../ledger/key.js';
import { readSnapshot } from '../../ledger/open.js';
import { citedIn } from '../citations.js';
import type { ExportFilter } from '../filter.js';
import { periodOf } from '../filter.js';
import { localTimeIn } from '../local-time.js';
import { Report } from '../report/report.js';
import { SignedFolder } from '../signed-folder.js';
import { verifyLedger } from '../verify/ledger.js';
import { csvHeading, csvRows } from './csv.js';
import { writeEvents } from './events-file.js';
import { guideText } from './guide.js';
import type { ExportManifest } from './manifest.js';
import { Selection } from './selection.js';
import { findSlice } from './slice.js';
import { DECISIONS, TABLES } from './tables.js';
import { Workbook } from './workbook.js';

/** A sheet holds 1,048,576 rows. */
const MAX_CASES = 1_000_000;

export interface ExportJob {
  home: string;
  folder: string;
  key: SigningKey;
  filter: ExportFilter;
  withSources: boolean;
  /** Only the chain around the period, between two checkpoints. */
  slice?: boolean | undefined;
  actor: Person | null;
  madeAt: string;
}

export interface ExportResult {
  cases: number;
  caseIds: string[];
  manifestHash: string;
  /** What is wrong with the ledger or a cited original. A broken record is still exported, and says so. */
  problems: string[];
}

/** Writes a whole export from one snapshot, holding one case in memory at a time. */
export function writeExport(job: ExportJob): ExportResult {
  const { filter, key, madeAt, actor: madeBy } = job;
  const folder = new SignedFolder(job.folder);
  return readSnapshot(job.home, (snapshot) => {
    const slice = job.slice ? findSlice(snapshot, periodOf(filter)) : null;
    const head = slice ? { seq: slice.until, hash: snapshot.hashAt(slice.until) ?? EMPTY_HEAD.hash } : snapshot.head();
    const { problems } = verifyLedger(snapshot, {}, slice ?? undefined);
    const selection = new Selection(snapshot, filter, slice);
    const report = new Report(folder.create('report.html'), selection);
    const cited = writeCases(folder, selection, report);
    writeEvents(folder, snapshot, selection);
    if (job.withSources) problems.push(...copySources(folder, job.home, cited));
    report.finish(snapshot, { madeAt, madeBy, head, publicKey: key.publicKey, problems, slice });

    folder.create('GUIDE.md').write(guideText());
    folder.copy(packagePath('docs/format.md'), 'FORMAT.md');
    folder.copy(packagePath('src/audit/assets/verify.mjs'), 'verify.mjs');
    const cases = Array.from(selection.lastEvents, ([id, last]) => ({ id, last }));
    const withheldTexts = [...selection.withheldTexts];
    const withheldEvents = [...selection.redactedBodies.keys()];
    const manifestHash = folder.seal<ExportManifest>(
      {
        kind: 'export',
        countersign: VERSION,
        madeAt,
        madeBy,
        head,
        filter,
        ...(slice && { slice: { after: slice.after } }),
        problems,
        withheldTexts,
        withheldEvents,
        cases,
      },
      key,
    );
    return { cases: cases.length, caseIds: cases.map(({ id }) => id), manifestHash, problems };
  });
}

/** Returns the name of each cited document, by its hash. */
function writeCases(folder: SignedFolder, selection: Selection, report: Report): Map<string, string> {
  const time = localTimeIn(selection.filter.timeZone);
  const workbook = new Workbook(folder.create('decisions.xlsx'), DECISIONS);
  const files = TABLES.map((table) => ({ table, file: folder.create(table.file) }));
  for (const { table, file } of files) file.write(csvHeading(table));

  const cited = new Map<string, string>();
  for (const selected of selection.cases()) {
    if (selection.lastEvents.size > MAX_CASES) {
      throw new PlainError('An export holds at most 1,000,000 cases. Choose a shorter period.');
    }
    for (const { table, file } of files) {
      const rows = table.rowsOf(selected.c, time);
      file.write(csvRows(rows));
      if (table === DECISIONS) for (const row of rows) workbook.add(row);
    }
    report.add(selected);
    for (const { sha256, doc } of citedIn(selected.events)) cited.set(sha256, doc);
  }
  workbook.end();
  return cited;
}

function copySources(folder: SignedFolder, home: string, cited: ReadonlyMap<string, string>): string[] {
  return [...cited].flatMap(([sha256, doc]) => {
    const original = join(home, ORIGINALS_FOLDER, sha256);
    if (!/^[0-9a-f]{64}$/.test(sha256) || !existsSync(original))
      return [`The original of ${doc} (${sha256}) is missing.`];
    // Plain ASCII, so that no file system or unzip program renames it.
    const name = `sources/${sha256.slice(0, 12)}-${doc.replace(/[^\w.-]+|\.$/g, '_').slice(-100)}`;
    return folder.copy(original, name) === sha256 ? [] : [`The stored original of ${doc} (${sha256}) was changed.`];
  });
}
