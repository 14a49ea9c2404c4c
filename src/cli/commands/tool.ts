import type { Command } from 'commander';
import type { Chat } from '../../models/chat.js';
import { runTool, TOOLS } from '../../tools/toolbox.js';
import { print, printJson } from '../output.js';
import type { Environment } from '../settings.js';
import { withLibrary } from '../wiring/library.js';
import { modelsFor } from '../wiring/models.js';
import { loadPolicyFor } from '../wiring/policy.js';

export function register(program: Command, env: Environment): void {
  program
    .command('tool')
    .description('run one tool as the model would')
    .argument('<name>', TOOLS.map((tool) => tool.name).join(', '))
    .argument('[json]', 'its arguments, such as \'{"query": "capital"}\'', '{}')
    .option('--json', 'print a JSON object')
    .action(async (name: string, args: string, flags: { json?: boolean }) => {
      // Only a search needs the embedding model, which is slow to load.
      const options = name === 'search_documents' ? {} : { embedder: null };
      const calendar = name === 'calculate' ? loadPolicyFor(env).firm.workingHours : undefined;
      const { result, isError, passages, calculation } = await withLibrary(env, options, (library) =>
        runTool(name, args, { shelf: library.shelf(), chat: chatFor(env), calendar }),
      );
      if (flags.json) printJson({ result, isError, passages, calculation });
      else print(result);
      if (isError) process.exitCode = 1;
    });
}

/** The model's settings are read only if a tool calls it. There is no case here, so nothing is recorded. */
function chatFor(env: Environment): Chat {
  return async (request) => {
    const [main] = modelsFor(env);
    return main.open({ signal: new AbortController().signal, record: () => {} })(request);
  };
}
