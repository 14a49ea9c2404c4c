import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { PlainError } from '../domain/errors.js';
import { compactLedger } from '../ledger/compact.js';
import type { Stretch } from '../ledger/header.js';
import { readSnapshot } from '../ledger/open.js';
import { copyHome } from './backup/copy.js';
import { writeExport } from './export/write.js';
import { ZipWriter } from './export/zip.js';
import { chunksOf, FileWriter, filesUnder } from './files.js';
import { eraseInReplaced } from './restore/replaced.js';
import { checkExportCases } from './verify/export-cases.js';
import { verifyCases, verifyChain, verifyLedger } from './verify/ledger.js';
import type { Trust, Verification } from './verify/verification.js';

const JOBS = {
  writeExport,
  copyHome,
  encryptFolder: async (job: { folder: string; outFile: string; recipients: string[] }): Promise<void> =>
    (await import('./backup/encrypted.js')).encryptFolder(job),
  checkExportCases,
  compactLedger,
  eraseInReplaced,
  verifyHome: ({ home, stretch, trust }: { home: string; trust: Trust; stretch: Stretch | undefined }): Verification =>
    readSnapshot(home, (snapshot) => verifyLedger(snapshot, trust, stretch)),
  verifyChain: ({ home, trust }: { home: string; trust: Trust }): Verification =>
    readSnapshot(home, (snapshot) => verifyChain(snapshot, trust)),
  verifyCases: ({ home }: { home: string }): string[] => readSnapshot(home, (snapshot) => verifyCases(snapshot)),
  zipFolder: ({ folder, outFile }: { folder: string; outFile: string }): void => {
    const file = new FileWriter(outFile);
    const zip = new ZipWriter(file);
    for (const name of filesUnder(folder)) {
      zip.begin(name);
      for (const chunk of chunksOf(join(folder, name))) zip.write(chunk);
    }
    zip.end();
    file.close();
  },
};

export type Jobs = typeof JOBS;
/** An error loses its class between threads, so a plain one travels as its message. */
export type Reply<Result> = { result: Result } | { refusal: string };

async function run({ job, input }: { job: keyof Jobs; input: never }): Promise<Reply<unknown>> {
  try {
    return { result: await JOBS[job](input) };
  } catch (error) {
    if (error instanceof PlainError || (error instanceof Error && 'code' in error)) return { refusal: error.message };
    throw error;
  }
}

parentPort?.postMessage(await run(workerData));
