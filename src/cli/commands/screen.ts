import type { Command } from 'commander';
import type { Screened } from '../../checks/screen/screen.js';
import { questionsFrom } from '../batch.js';
import { print, printJson, tell } from '../output.js';
import type { Environment } from '../settings.js';
import { embedderFor } from '../wiring/embedder.js';
import { modelsFor } from '../wiring/models.js';
import { loadPolicyFor } from '../wiring/policy.js';
import { screenFor, unrecordedChat } from '../wiring/screen.js';

interface Options {
  batch?: string;
  after: string[];
  draft?: string;
  json?: boolean;
}

export function register(program: Command, env: Environment): void {
  program
    .command('screen')
    .description('say whether a question would be held for compliance, and why')
    .argument('[question...]')
    .option('--batch <file>', 'JSON Lines of {"id", "question"}')
    .option(
      '--after <question>',
      'an earlier question in the thread; may be repeated',
      (next, all: string[]) => [...all, next],
      [],
    )
    .option('--draft <text>', 'screen this answer too')
    .option('--json', 'print one JSON object a line')
    .action((words: string[], options: Options) => run(words, options, env));
}

async function run(words: string[], options: Options, env: Environment): Promise<void> {
  const questions = questionsFrom(words, options.batch);
  const policy = loadPolicyFor(env);
  const models = modelsFor(env);
  const embedder = await embedderFor(env, tell);
  try {
    const screen = await screenFor(env, policy, { embedder, models, warn: tell });
    for (const layer of screen.skipped) tell(layer);
    const chat = unrecordedChat(models);
    const thread: { question: string; tier: string | null }[] = [];
    for (const question of options.after) {
      thread.push({ question, tier: (await screen.question({ question, thread, chat })).tier });
    }
    for (const { id, question } of questions) {
      const screened = await screen.question({ question, thread, chat, draft: options.draft });
      const { tier, reasons, skipped, clearable } = screened;
      if (options.json)
        printJson({ id, hold: tier !== null, tier, reasons, clearable, skipped, policy: policy.version });
      else print(describe(id, screened, options.batch !== undefined));
    }
  } finally {
    await embedder?.close();
  }
}

function describe(id: string | number | undefined, { tier, reasons, clearable }: Screened, oneLine: boolean): string {
  const unless = clearable ? ' The language model’s screen and the second reader may together lift this.' : '';
  const outcome = tier === null ? 'Routine.' : `Held for the ${tier} tier.${unless}`;
  const texts = reasons.map(({ text }) => text);
  return oneLine ? [`${id}:`, outcome, ...texts].join(' ') : [outcome, ...texts.map((text) => `- ${text}`)].join('\n');
}
