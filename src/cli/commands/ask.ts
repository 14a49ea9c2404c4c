import { statSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { authorship } from '../../cases/case.js';
import type { LocalFile } from '../../cases/terminal.js';
import { UsageError } from '../../domain/errors.js';
import type { Step } from '../../domain/research.js';
import { questionsFrom } from '../batch.js';
import { print, printJson, tell } from '../output.js';
import type { Environment } from '../settings.js';
import { type Asked, openTerminal, type Terminal } from '../wiring/terminal.js';

interface Flags {
  json?: boolean;
  batch?: string;
  attach?: string[];
  autoApprove?: boolean;
}

const TRACE_LENGTH = 160;

export function register(program: Command, env: Environment): void {
  program
    .command('ask')
    .description('run the whole agent in a terminal; the case is recorded, and never posted to Slack')
    .argument('[question...]')
    .option('--batch <file>', 'JSON Lines of {"id", "question"}')
    .option('--attach <file>', 'a file for this question alone; repeat it for more', (path, paths: string[] = []) => [
      ...paths,
      path,
    ])
    .option('--auto-approve', 'release a held draft without asking; it is not recorded as compliance’s approval')
    .option('--json', 'print a JSON object a question')
    .action(async (words: string[], flags: Flags) => {
      const questions = questionsFrom(words, flags.batch);
      const files = (flags.attach ?? []).map(findFile);
      const asJson = Boolean(flags.json || flags.batch);
      const terminal = await openTerminal(env, asJson ? undefined : trace);
      try {
        for (const { id, question } of questions) {
          const asked = await terminal.ask(question, files);
          for (const notice of asked.notices) tell(notice);
          if (!asJson) show(asked);
          const decided = await decide(terminal, asked, flags);
          if (asJson) printJson({ id, ...decided });
          else print(summary(decided));
          if (decided.outcome === 'failed') process.exitCode = 1;
        }
      } finally {
        await terminal.close();
      }
    });
}

function findFile(path: string): LocalFile {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new UsageError(`Cannot attach ${path}: ${stats ? 'it is not a file' : 'there is no such file'}.`);
  return { path, size: stats.size };
}

function trace({ tool, arguments: input, result, isError }: Step): void {
  const opening = result.replace(/\s+/g, ' ');
  const shown = opening.length > TRACE_LENGTH ? `${opening.slice(0, TRACE_LENGTH)}…` : opening;
  print(`${isError ? '✗' : '✓'} ${tool} ${JSON.stringify(input)}\n    ${shown}`);
}

function show({ outcome, draft, reasons, sources, unverified, model, checks }: Asked): void {
  const list = (title: string, items: string[]): void => {
    if (items.length > 0) print(`\n${title}:\n${items.map((item) => `  - ${item}`).join('\n')}`);
  };
  if (draft) print(`\n${draft}`);
  list('Sources', sources);
  list('Unverified, taken from the question', unverified);
  list(outcome === 'failed' ? 'Failed' : 'Held for review', reasons);
  if (model) print(`\n${authorship({ model, edited: null })} Not reviewed by compliance. ${checks}`);
}

async function decide(terminal: Terminal, asked: Asked, { autoApprove, json, batch }: Flags): Promise<Asked> {
  if (asked.outcome !== 'held') return asked;
  if (autoApprove) return terminal.decide(asked, true);
  if (json || batch || !process.stdin.isTTY) return asked;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  const reply = await Promise.race([prompt.question('\nRelease this draft? [y/n] ').catch(() => ''), closed]);
  prompt.close();
  return /^\s*(y|yes|n|no)\s*$/i.test(reply) ? terminal.decide(asked, /y/i.test(reply)) : asked;
}

function summary({ outcome, usage, case: id }: Asked): string {
  const cost = usage.costUsd === null ? 'cost unknown' : `about $${usage.costUsd.toFixed(4)}`;
  return `Case ${id}: ${outcome} · tool calls: ${usage.toolCalls} · tokens: ${usage.inputTokens + usage.outputTokens} · ${cost}`;
}
