#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { PlainError, UsageError } from '../domain/errors.js';
import { VERSION } from '../domain/version.js';
import { tell } from './output.js';
import { misspeltSettings } from './setting-names.js';
import { type Environment, loadEnvironment } from './settings.js';

interface CommandModule {
  register(program: Command, env: Environment): void;
}

const COMMANDS = [
  'init',
  'start',
  'ingest',
  'docs',
  'page',
  'search',
  'tool',
  'calc',
  'screen',
  'ask',
  'eval',
  'audit',
  'policy',
  'accept',
  'doctor',
];

async function run(): Promise<void> {
  const program = new Command('countersign')
    .description('Cited answers in Slack, approved by compliance and kept in a verifiable ledger.')
    .version(VERSION)
    .exitOverride();
  const env = await loadEnvironment();
  // These say so in their own way.
  if (!['start', 'doctor', 'init'].includes(process.argv[2] ?? ''))
    for (const warning of misspeltSettings(env)) tell(warning);
  if (Object.keys(env).some((name) => /^https?_proxy$/i.test(name))) (await import('./wiring/proxy.js')).useProxy(env);
  // Only the named command is loaded: Bolt and the model SDKs would slow every other.
  const named = COMMANDS.filter((name) => name === process.argv[2]);
  for (const name of named.length > 0 ? named : COMMANDS) {
    const command: CommandModule = await import(`./commands/${name}.js`);
    command.register(program, env);
  }
  await program.parseAsync();
}

function exitStatus(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const plain = error instanceof PlainError || (error instanceof Error && 'code' in error);
  tell(`countersign: ${plain ? error.message : error instanceof Error ? error.stack : String(error)}`);
  return error instanceof UsageError ? 2 : 1;
}

// The reader of a pipe may stop early, as `head` does.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await run();
} catch (error) {
  process.exitCode = exitStatus(error);
}
