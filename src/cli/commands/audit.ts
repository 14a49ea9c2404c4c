import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { exportArchive, exportFolder } from '../../audit/archive.js';
import { backUp } from '../../audit/backup/backup.js';
import { decryptFolder, ENCRYPTED_SUFFIX, newBackupKey } from '../../audit/backup/encrypted.js';
import { requireKnownDocument } from '../../audit/examiner.js';
import { type FilterInput, OUTCOMES, parseDay, parseFilter, parseTimeZone } from '../../audit/filter.js';
import { eventsOfReference } from '../../audit/find-case.js';
import { localTimeIn } from '../../audit/local-time.js';
import type { Restored } from '../../audit/restore/restore.js';
import { restore } from '../../audit/restore/restore.js';
import { transcriptOf } from '../../audit/transcript.js';
import { verifyExport } from '../../audit/verify/export.js';
import { verifyLiveQuickly } from '../../audit/verify-live.js';
import { authoritiesInWords, dayToExamine, whoCouldApprove } from '../../audit/who.js';
import { systemClock } from '../../domain/clock.js';
import { UsageError } from '../../domain/errors.js';
import { signCheckpoint } from '../../ledger/checkpoint.js';
import { inScratchFolder } from '../../ledger/home.js';
import type { Ledger } from '../../ledger/ledger.js';
import { describeLostOriginals, lostOriginals } from '../../ledger/losses.js';
import { existingLedger, openLedger, readSnapshot } from '../../ledger/open.js';
import { decodeText } from '../../library/read/bytes.js';
import { print, printJson, tell } from '../output.js';
import { type Environment, homeFolder } from '../settings.js';
import { backupRecipients } from '../wiring/backups.js';
import { signingKey } from '../wiring/key.js';
import { operator } from '../wiring/operator.js';
import { loadPolicyFor } from '../wiring/policy.js';
import { type TrustFlags, trustFrom } from '../wiring/trust.js';

interface Flags {
  json?: boolean;
  timeZone?: string;
}
type ExportFlags = Flags & Omit<FilterInput, 'timeZone'> & { out: string; withSources?: boolean; slice?: boolean };

export function register(program: Command, env: Environment): void {
  const audit = program.command('audit').description('export, verify, replay and back up the record');
  const command = (usage: string, description: string): Command =>
    audit.command(usage).description(description).option('--json', 'print JSON');
  const withTrust = (trusting: Command): Command =>
    trusting
      .option('--key <key>', 'the public key, got elsewhere, or a file of it')
      .option('--checkpoint <token>', 'a checkpoint, got elsewhere, or a file of them; may be repeated', collect);
  const timeZone = ['--time-zone <zone>', "such as Asia/Kolkata (default: the policy's)"] as const;

  command('export', 'write a signed export that an auditor can read and verify')
    .requiredOption('--out <dir>', 'a new or empty folder, or a file ending in .zip')
    .option('--from <date>', 'the first day, as YYYY-MM-DD')
    .option('--to <date>', 'the last day, which is included')
    .option('--user <id>', "the asker's id or name")
    .option('--channel <id>', "the channel's id or name")
    .option('--outcome <outcome>', OUTCOMES.join(', '))
    .option('--about <text>', "the cases that mention this, such as a customer's name or number")
    .option('--cites <doc>', 'the cases that cite this document, in any version')
    .option(...timeZone)
    .option('--with-sources', 'add the cited originals')
    .option('--slice', 'only the cases asked in the period, and the chain between the checkpoints around them')
    .action((flags) => runExport(env, flags));
  withTrust(command('verify [dir]', 'verify an export, or else the live ledger')).action((dir, flags) =>
    runVerify(env, dir, flags),
  );
  command('show <case>', "print a case's transcript; with --json, its events, prompts included")
    .option(...timeZone)
    .action((reference, flags) => runShow(env, reference, flags));
  command('who', 'list who could approve what on a day, with user groups resolved')
    .requiredOption('--on <date>', 'the day, as YYYY-MM-DD')
    .option(...timeZone)
    .action((flags) => runWho(env, flags));
  command('replay <case>', "check a case's sums and sources again").action((reference, flags) =>
    runReplay(env, reference, flags),
  );
  command('backup', 'copy the ledger, the originals and the key, while the bot runs')
    .requiredOption(
      '--out <dir>',
      `a new or empty folder, or a file ending in ${ENCRYPTED_SUFFIX} for BACKUP_RECIPIENT`,
    )
    .action((flags) => runBackup(env, flags));
  command('backup-key', 'make the key pair with which backups are encrypted')
    .requiredOption('--out <file>', 'a new file for the secret key, to be kept away from this machine')
    .action(runBackupKey);
  withTrust(command('restore <dir>', 'verify a backup and bring it back, paused'))
    .option('--identity <file>', 'the secret key of an encrypted backup')
    .action((dir, flags) => runRestore(env, dir, flags));
  command('checkpoint', 'sign the head of the chain, and print the checkpoint').action((flags) =>
    runCheckpoint(env, flags),
  );
  command('key', 'print the public key').action((flags) => {
    const { publicKey } = signingKey(env, homeFolder(env));
    report(flags, { publicKey }, publicKey);
  });
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Prints a result either way, and sets the exit status if it holds problems. */
function report<Result>({ json }: Flags, result: Result & { problems?: string[] }, words: string): void {
  const { problems = [] } = result;
  if (json) printJson(result);
  else print([words, ...problems.map((problem) => `Problem: ${problem}`)].join('\n'));
  if (problems.length > 0) process.exitCode = 1;
}

async function withLedger(env: Environment, work: (ledger: Ledger) => void | Promise<void>): Promise<void> {
  existingLedger(homeFolder(env));
  const ledger = openLedger(homeFolder(env));
  try {
    await work(ledger);
  } finally {
    ledger.close();
  }
}

function timeZoneOf(env: Environment, { timeZone }: Flags): string {
  return timeZone === undefined ? loadPolicyFor(env).firm.timeZone : parseTimeZone(timeZone);
}

function runExport(env: Environment, flags: ExportFlags): Promise<void> {
  const filter = parseFilter({ ...flags, timeZone: timeZoneOf(env, flags) });
  if (flags.slice && !filter.from) throw new UsageError('A slice needs its first day: give --from.');
  const out = resolve(flags.out);
  return withLedger(env, async (ledger) => {
    requireKnownDocument(ledger, filter);
    const key = signingKey(env, ledger.home);
    const request = {
      ledger,
      key,
      filter,
      withSources: flags.withSources ?? false,
      slice: flags.slice,
      actor: operator(),
    };
    const { caseIds: _, ...result } = await (/\.zip$/i.test(out)
      ? exportArchive({ ...request, outFile: out })
      : exportFolder({ ...request, folder: out }));
    report(
      flags,
      { out, ...result },
      `Exported ${counted(result.cases, 'case')} to ${out}, with times in ${filter.timeZone}.`,
    );
  });
}

async function runVerify(env: Environment, dir: string | undefined, flags: Flags & TrustFlags): Promise<void> {
  const trust = trustFrom(flags);
  const result =
    dir === undefined ? await verifyLiveQuickly(homeFolder(env), trust) : await verifyExport(resolve(dir), trust);
  const lost =
    dir === undefined && result.ok
      ? readSnapshot(homeFolder(env), (snapshot) => lostOriginals(snapshot, homeFolder(env)))
      : [];
  if (lost.length > 0) tell(describeLostOriginals(lost));
  const subject = dir === undefined ? 'The ledger' : 'The export';
  report(
    flags,
    result,
    result.ok ? `${subject} verifies: ${counted(result.events, 'event')}.` : `${subject} does NOT verify.`,
  );
  if ('slice' in result)
    tell(`It is a slice: it proves events ${[result.slice].flat().join(' to ')}, and nothing before or after them.`);
  if (result.ok && 'publicKey' in result && !flags.key && !flags.checkpoint) {
    tell(`It names its own key, ${result.publicKey}. To be sure who made it, give --key or --checkpoint.`);
  }
}

function runShow(env: Environment, reference: string, flags: Flags): Promise<void> {
  return withLedger(env, (ledger) => {
    const events = eventsOfReference(ledger, reference);
    if (flags.json) for (const event of events) printJson(event);
    else print(transcriptOf(events, localTimeIn(timeZoneOf(env, flags))));
  });
}

function runWho(env: Environment, flags: Flags & { on: string }): Promise<void> {
  const timeZone = timeZoneOf(env, flags);
  const on = parseDay('on', flags.on.trim()) ?? '';
  return withLedger(env, (ledger) => {
    const spans = whoCouldApprove(ledger, dayToExamine(on, timeZone, ledger.clock()));
    report(flags, { on, timeZone, spans }, authoritiesInWords(on, spans, localTimeIn(timeZone)));
  });
}

function runReplay(env: Environment, reference: string, flags: Flags): Promise<void> {
  return withLedger(env, async (ledger) => {
    const events = eventsOfReference(ledger, reference);
    // Loaded here alone: verifying must need nothing of the library or the tools.
    const { replayWith } = await import('../wiring/replay.js');
    const checks = await replayWith(env, ledger, events);
    const problems = checks.flatMap(({ subject, difference }) =>
      difference === null ? [] : [`${subject}: ${difference}`],
    );
    const lines = checks.map(
      ({ kind, subject, difference }) => `${difference === null ? 'same     ' : 'DIFFERENT'}  ${kind}: ${subject}`,
    );
    const summary = `${counted(checks.length, 'check')}, ${counted(problems.length, 'difference')}.`;
    report(
      flags,
      { case: events[0]?.case, ok: problems.length === 0, checks, problems },
      [...lines, summary].join('\n'),
    );
  });
}

function runBackup(env: Environment, flags: Flags & { out: string }): Promise<void> {
  const out = resolve(flags.out);
  return withLedger(env, async (ledger) => {
    const encryption = /\.age$/i.test(out) ? { recipients: backupRecipients(env) } : {};
    const backup = await backUp(ledger, signingKey(env, ledger.home), out, operator(), encryption);
    const contents = `${counted(backup.head.seq, 'event')} and ${counted(backup.originals, 'original')}`;
    const key = backup.holdsKey
      ? `It holds the signing key: keep ${'recipients' in encryption ? 'its secret key' : 'it'} as safe as the home folder.`
      : 'The signing key comes from COUNTERSIGN_SIGNING_KEY and is not in it.';
    report(flags, { out, ...backup }, `Backed up ${contents} to ${out}. ${key}`);
  });
}

async function runBackupKey(flags: Flags & { out: string }): Promise<void> {
  const out = resolve(flags.out);
  if (existsSync(out)) throw new UsageError(`${out} exists. Name a new file: backups made for the old key need it.`);
  const { file, recipient } = await newBackupKey();
  writeFileSync(out, file, { mode: 0o600, flag: 'wx' });
  report(flags, { out, recipient }, `BACKUP_RECIPIENT=${recipient}`);
  tell(`The secret key is in ${out}. Keep it away from this machine: no backup can be restored without it.`);
}

/** Gives `work` the backup as a folder, decrypting it first if it is a file. */
function withBackup<T>(
  path: string,
  identity: string | undefined,
  home: string,
  work: (folder: string) => T,
): Promise<T> | T {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return work(path);
  if (identity === undefined || !existsSync(identity)) {
    throw new UsageError(`${path} is a file. For an encrypted backup, give --identity and the file of its secret key.`);
  }
  return inScratchFolder(home, async (folder) => {
    await decryptFolder(path, decodeText(readFileSync(identity)), folder);
    return work(folder);
  });
}

async function runRestore(
  env: Environment,
  dir: string,
  flags: Flags & TrustFlags & { identity?: string },
): Promise<void> {
  const home = homeFolder(env);
  const request = { home, actor: operator(), clock: systemClock, trust: trustFrom(flags) };
  const restored = await withBackup(resolve(dir), flags.identity, home, (backup) => restore({ ...request, backup }));
  const lines = [
    `Restored ${counted(restored.head.seq, 'event')} to ${home}. Whatever happened after ${restored.backupAt} is missing, and the ledger says so.`,
    restored.replaced && `The files that it replaced are in ${restored.replaced}.`,
    ...describeReconciled(restored),
    'The bot will start paused. It first compares the record with the compliance channel, and tells compliance what it finds.',
  ];
  report(flags, restored, lines.filter(Boolean).join('\n'));
}

function describeReconciled({ reconciled }: Restored): string[] {
  if (!reconciled) {
    return ['No later ledger survives here. Until the bot has started, text that was erased after the backup is back.'];
  }
  const { recovered, erased, lost } = reconciled;
  const lists = [
    ['Decided since, and closed again', recovered],
    ['Erased since, and erased again', erased],
    ['Lost, as they were asked since', lost.map(({ reference, state }) => `${reference} (${state})`)],
  ] as const;
  return lists.flatMap(([what, names]) => (names.length > 0 ? `${what}: ${names.join(', ')}.` : []));
}

function runCheckpoint(env: Environment, flags: Flags): Promise<void> {
  return withLedger(env, (ledger) => {
    const { data } = signCheckpoint(ledger, signingKey(env, ledger.home), operator());
    report(flags, data, data.token);
  });
}

function counted(n: number, noun: string): string {
  return `${n.toLocaleString('en-US')} ${noun}${n === 1 ? '' : 's'}`;
}
