import { resolve } from 'node:path';
import type { Command } from 'commander';
import { exportArchive, exportFolder } from '../../audit/archive.js';
import { backUp } from '../../audit/backup.js';
import { type FilterInput, OUTCOMES, parseFilter, parseTimeZone } from '../../audit/filter.js';
import { eventsOfReference } from '../../audit/find-case.js';
import { localTimeIn } from '../../audit/local-time.js';
import { restore } from '../../audit/restore.js';
import { transcriptOf } from '../../audit/transcript.js';
import { verifyExport } from '../../audit/verify/export.js';
import { verifyLive } from '../../audit/verify-live.js';
import { systemClock } from '../../domain/clock.js';
import { signCheckpoint } from '../../ledger/checkpoint.js';
import type { Ledger } from '../../ledger/ledger.js';
import { existingLedger, openLedger } from '../../ledger/open.js';
import { print, printJson, tell } from '../output.js';
import { type Environment, homeFolder } from '../settings.js';
import { signingKey } from '../wiring/key.js';
import { operator } from '../wiring/operator.js';
import { loadPolicyFor } from '../wiring/policy.js';
import { type TrustFlags, trustFrom } from '../wiring/trust.js';

interface Flags {
  json?: boolean;
  timeZone?: string;
}
type ExportFlags = Flags & Omit<FilterInput, 'timeZone'> & { out: string; withSources?: boolean };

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
    .option(...timeZone)
    .option('--with-sources', 'add the cited originals')
    .action((flags) => runExport(env, flags));
  withTrust(command('verify [dir]', 'verify an export, or else the live ledger')).action((dir, flags) =>
    runVerify(env, dir, flags),
  );
  command('show <case>', "print a case's transcript; with --json, its events, prompts included")
    .option(...timeZone)
    .action((reference, flags) => runShow(env, reference, flags));
  command('replay <case>', "check a case's sums and sources again").action((reference, flags) =>
    runReplay(env, reference, flags),
  );
  command('backup', 'copy the ledger, the originals and the key, while the bot runs')
    .requiredOption('--out <dir>', 'a new or empty folder')
    .action((flags) => runBackup(env, flags));
  withTrust(command('restore <dir>', 'verify a backup and bring it back, paused')).action((dir, flags) =>
    runRestore(env, dir, flags),
  );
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
  const out = resolve(flags.out);
  return withLedger(env, async (ledger) => {
    const key = signingKey(env, ledger.home);
    const request = { ledger, key, filter, withSources: flags.withSources ?? false, actor: operator() };
    const result = await (/\.zip$/i.test(out)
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
  const result = dir === undefined ? await verifyLive(homeFolder(env), trust) : await verifyExport(resolve(dir), trust);
  const subject = dir === undefined ? 'The ledger' : 'The export';
  report(
    flags,
    result,
    result.ok ? `${subject} verifies: ${counted(result.events, 'event')}.` : `${subject} does NOT verify.`,
  );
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
    const backup = await backUp(ledger, signingKey(env, ledger.home), out, operator());
    const contents = `${counted(backup.head.seq, 'event')} and ${counted(backup.originals, 'original')}`;
    const key = backup.holdsKey
      ? 'It holds the signing key: keep it as safe as the home folder.'
      : 'The signing key comes from COUNTERSIGN_SIGNING_KEY and is not in it.';
    report(flags, { out, ...backup }, `Backed up ${contents} to ${out}. ${key}`);
  });
}

function runRestore(env: Environment, dir: string, flags: Flags & TrustFlags): void {
  const home = homeFolder(env);
  const restored = restore({
    backup: resolve(dir),
    home,
    actor: operator(),
    clock: systemClock,
    trust: trustFrom(flags),
  });
  const lines = [
    `Restored ${counted(restored.head.seq, 'event')} to ${home}. Whatever happened after ${restored.backupAt} is missing, and the ledger says so.`,
    restored.replaced && `The files that it replaced are in ${restored.replaced}.`,
    'The bot will start paused. Compare the waiting cases with the compliance channel before an officer resumes it.',
  ];
  report(flags, restored, lines.filter(Boolean).join('\n'));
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
