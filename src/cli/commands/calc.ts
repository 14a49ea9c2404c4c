import type { Command } from 'commander';
import { PlainError, UsageError } from '../../domain/errors.js';
import type { Calendar } from '../../domain/research.js';
import { calculate, countsWorkingDays } from '../../tools/calculator/calculate.js';
import { questionsFrom } from '../batch.js';
import { print, printJson } from '../output.js';
import type { Environment } from '../settings.js';
import { loadPolicyFor } from '../wiring/policy.js';

interface Options {
  batch?: string;
  json?: boolean;
}

export function register(program: Command, env: Environment): void {
  program
    .command('calc')
    .description('work out an expression exactly, as the calculate tool does')
    .argument('[expression...]', 'such as "1,350 / 10,000" or "2027-01-22 + 3 working days"')
    .option('--batch <file>', 'JSON Lines of {"id", "question"}')
    .option('--json', 'print one JSON object a line')
    // An expression may start with a minus sign, which would otherwise be taken for an option.
    .allowUnknownOption()
    .action((words: string[], options: Options) => run(words, options, env));
}

function run(words: string[], { batch, json }: Options, env: Environment): void {
  const unknown = words.find((word) => /^--[a-z]/i.test(word));
  if (unknown) throw new UsageError(`Unknown option ${unknown}.`);
  // The policy is read only for working days, so that a fault in it stops no other sum.
  let calendar: Calendar | undefined;
  const workOut = (expression: string): string => {
    if (countsWorkingDays(expression)) calendar ??= loadPolicyFor(env).firm.workingHours;
    return calculate(expression, calendar);
  };
  for (const { id, question } of questionsFrom(words, batch)) {
    if (!json && batch === undefined) print(workOut(question));
    else
      printOutcome(
        id,
        outcomeOf(() => workOut(question)),
        json,
      );
  }
}

type Outcome = { value: string } | { error: string };

function outcomeOf(workOut: () => string): Outcome {
  try {
    return { value: workOut() };
  } catch (error) {
    if (!(error instanceof PlainError)) throw error;
    return { error: error.message };
  }
}

function printOutcome(id: string | number | undefined, outcome: Outcome, json: boolean | undefined): void {
  if ('error' in outcome) process.exitCode = 1;
  if (json) printJson({ id, ...outcome });
  else print(`${id}\t${'error' in outcome ? `error: ${outcome.error}` : outcome.value}`);
}
