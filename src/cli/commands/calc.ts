import type { Command } from 'commander';
import { PlainError, UsageError } from '../../domain/errors.js';
import { calculate } from '../../tools/calculator/calculate.js';
import { questionsFrom } from '../batch.js';
import { print, printJson } from '../output.js';

interface Options {
  batch?: string;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command('calc')
    .description('work out an expression exactly, as the calculate tool does')
    .argument('[expression...]', 'such as "1,350 / 10,000" or "15% of ₹2 lakh"')
    .option('--batch <file>', 'JSON Lines of {"id", "question"}')
    .option('--json', 'print one JSON object a line')
    // An expression may start with a minus sign, which would otherwise be taken for an option.
    .allowUnknownOption()
    .action(run);
}

function run(words: string[], { batch, json }: Options): void {
  const unknown = words.find((word) => /^--[a-z]/i.test(word));
  if (unknown) throw new UsageError(`Unknown option ${unknown}.`);
  for (const { id, question } of questionsFrom(words, batch)) {
    if (!json && batch === undefined) print(calculate(question));
    else printOutcome(id, outcomeOf(question), json);
  }
}

type Outcome = { value: string } | { error: string };

function outcomeOf(expression: string): Outcome {
  try {
    return { value: calculate(expression) };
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
