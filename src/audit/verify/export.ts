import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../domain/errors.js';
import { EVENTS_FILE, type ExportManifest, exportManifest } from '../export/manifest.js';
import { offThread } from '../off-thread.js';
import { readManifest } from '../signed-folder.js';
import { checkExportCases } from './export-cases.js';
import { checkExportChain } from './export-chain.js';
import { type Trust, type Verification, verification } from './verification.js';

/** Below this, starting a second thread takes longer than its share of the work. */
const TWO_THREADS_FROM_BYTES = 16 << 20;

export interface ExportVerification extends Verification {
  cases: number;
  /** The key that the manifest names. */
  publicKey: string | null;
  /** The first and last events of a slice. */
  slice?: [number, number];
}

/** Verifies an export from its own files alone. Only `trust` can show who made it. */
export async function verifyExport(folder: string, trust: Trust = {}): Promise<ExportVerification> {
  if (!existsSync(folder)) throw new UsageError(`There is no folder ${folder}.`);
  if (!statSync(folder).isDirectory()) {
    throw new UsageError(`${folder} is a file. Unzip the export and name its folder.`);
  }
  const { manifest, problems: inManifest } = readManifest(folder, exportManifest);
  if (!manifest) return { ...verification(0, inManifest), cases: 0, publicKey: null };

  const bytes = statSync(join(folder, EVENTS_FILE), { throwIfNoEntry: false })?.size ?? 0;
  const job = { folder, manifest };
  const [inCases, { events, inChain, inFiles }] = await Promise.all([
    bytes < TWO_THREADS_FROM_BYTES ? checkExportCases(job) : offThread('checkExportCases', job),
    Promise.resolve().then(() => checkExportChain(folder, manifest, trust)),
  ]);
  const problems = new Set([
    // What follows from a broken chain means nothing, and would blame a table that is sound.
    ...(inChain.length > 0 ? inChain : inCases),
    ...inManifest,
    ...checkOrigin(manifest, trust),
    ...inFiles,
    ...manifest.problems.map((problem) => `Found when the export was made: ${problem}`),
  ]);
  return {
    ...verification(events, [...problems]),
    cases: manifest.cases.length,
    publicKey: manifest.publicKey,
    ...(manifest.slice && { slice: [manifest.slice.after.seq + 1, manifest.head.seq] }),
  };
}

/** A given key settles it. Otherwise a checkpoint does, since it names the key that signed it. */
function checkOrigin({ publicKey }: ExportManifest, trust: Trust): string[] {
  const keys = trust.publicKey ? [trust.publicKey] : (trust.checkpoints ?? []).map((signed) => signed.publicKey);
  if (keys.length === 0 || keys.includes(publicKey)) return [];
  return [`The export was signed with the key ${publicKey}, not with the key that you gave or the checkpoint names.`];
}
