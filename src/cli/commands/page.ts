import type { Command } from 'commander';
import { describeSource } from '../../domain/documents.js';
import { print, printJson, tell } from '../output.js';
import type { Environment } from '../settings.js';
import { wholeNumber } from '../whole-number.js';
import { withLibrary } from '../wiring/library.js';

export function register(program: Command, env: Environment): void {
  program
    .command('page')
    .description("print a page's text as the model sees it")
    .argument('<doc>')
    .argument('<page>', 'the physical page, from 1', wholeNumber)
    .option('--json', 'print a JSON object')
    .action(async (doc: string, number: number, flags: { json?: boolean }) => {
      const page = await withLibrary(env, { embedder: null }, (library) => library.shelf().page(doc, number));
      if (flags.json) return printJson(page);
      tell(describeSource(page));
      if (page.text.trim()) print(page.text);
      else tell('The page has no text.');
    });
}
