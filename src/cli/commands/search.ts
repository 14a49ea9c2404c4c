import type { Command } from 'commander';
import { describeSource } from '../../domain/documents.js';
import type { Hit } from '../../library/shelf.js';
import { withSurroundings } from '../../tools/reading/surroundings.js';
import { questionsFrom } from '../batch.js';
import { print, printJson, tell } from '../output.js';
import type { Environment } from '../settings.js';
import { wholeNumber } from '../whole-number.js';
import { withLibrary } from '../wiring/library.js';

interface Flags {
  batch?: string;
  k: number;
  doc?: string;
  json?: boolean;
}

export function register(program: Command, env: Environment): void {
  program
    .command('search')
    .description('show the best passage of each of the best pages')
    .argument('[query...]')
    .option('--batch <file>', 'JSON Lines of {"id", "question"}')
    .option('--k <n>', 'how many pages', wholeNumber, 5)
    .option('--doc <doc>', 'search only this document')
    .option('--json', 'print a JSON object a query')
    .action(async (words: string[], flags: Flags) => {
      const questions = questionsFrom(words, flags.batch);
      await withLibrary(env, {}, async (library) => {
        const shelf = library.shelf();
        if (shelf.documents().length === 0) tell('The library is empty. Add to it with: countersign ingest PATH');
        for (const { id, question } of questions) {
          const hits = (await shelf.search(question, flags)).map((hit) => withSurroundings(hit, shelf));
          if (flags.json || flags.batch !== undefined) printJson({ id, hits });
          else print(hits.map(describe).join('\n\n') || 'No matching passages.');
        }
      });
    });
}

function describe(hit: Hit, rank: number): string {
  const text = [hit.tableHead && `(Table: ${hit.tableHead})`, hit.text, hit.extent && `(${hit.extent})`]
    .filter(Boolean)
    .join('\n');
  return `${rank + 1}. ${describeSource(hit)}\n${text.replace(/^/gm, '   ')}`;
}
