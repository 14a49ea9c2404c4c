import { chmodSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf, PlainError } from '../domain/errors.js';

export const LEDGER_FILE = 'ledger.db';
export const KEY_FILE = 'signing-key.pem';
export const ORIGINALS_FOLDER = 'originals';

export const CASE_FILES_FOLDER = 'case-files';

/** Where a case's own files go, such as its attachments. Backups copy it, and erasing the case removes it. */
export function caseFolder(home: string, caseId: string): string {
  return join(home, CASE_FILES_FOLDER, caseId);
}

export const REPLACED_PREFIX = 'replaced-';

/** Where restores have set aside what they replaced, oldest first. */
export function replacedFolders(home: string): string[] {
  return readdirSync(home)
    .filter((name) => name.startsWith(REPLACED_PREFIX))
    .sort()
    .map((name) => join(home, name));
}

/** Creates the folder if need be, and closes it to other accounts: it holds drafts that nobody has approved. */
export function makePrivateFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { mode, uid } = statSync(folder);
    // A volume that another account mounted keeps the rights that it was given.
    if (uid === process.getuid?.() && (mode & 0o077) !== 0) chmodSync(folder, 0o700);
  } catch (error) {
    throw new PlainError(`Cannot use the folder ${folder}: ${messageOf(error)}`, { cause: error });
  }
}

/** Work in hand that copies the record, such as an export on its way to Slack. */
const SCRATCH_FOLDER = 'scratch';
const lent = new Set<string>();

/** Lends `work` an empty folder within the home folder. Its name has the process's id, in case of a kill. */
export async function inScratchFolder<T>(home: string, work: (folder: string) => Promise<T>): Promise<T> {
  makePrivateFolder(home);
  await mkdir(join(home, SCRATCH_FOLDER), { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(home, SCRATCH_FOLDER, `${process.pid}-`));
  lent.add(folder);
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
    lent.delete(folder);
  }
}

/** Removes the copies that killed processes left behind. False while a living one is still at work on a copy. */
export async function clearScratch(home: string): Promise<boolean> {
  const list = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
  const folders = (await list(join(home, SCRATCH_FOLDER))).map((name) => join(home, SCRATCH_FOLDER, name));
  const inUse = folders.filter((folder) => lent.has(folder) || isAnotherProcess(Number.parseInt(basename(folder), 10)));
  // Where a restore stages its copy, and where format 1 made an export for Slack.
  const older = (await list(home))
    .filter((name) => /^(\.restore|export)-\w{6}$/.test(name))
    .map((name) => join(home, name));
  for (const folder of [...folders, ...older]) {
    if (!inUse.includes(folder)) await rm(folder, { recursive: true, force: true });
  }
  return inUse.length === 0;
}

function isAnotherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}
