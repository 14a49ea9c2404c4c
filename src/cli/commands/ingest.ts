import type { Command } from 'commander';
import { UsageError } from '../../domain/errors.js';
import { isUrl } from '../../library/ingest/download.js';
import type { IngestResult, Library } from '../../library/library.js';
import { print, printJson, tell } from '../output.js';
import { ProgressLine } from '../progress.js';
import type { Environment } from '../settings.js';
import { docsFolder, withLibrary } from '../wiring/library.js';
import { operator } from '../wiring/operator.js';

interface Flags {
  json?: boolean;
  name?: string;
  embed: boolean;
  allowRemoval?: boolean;
}

export function register(program: Command, env: Environment): void {
  program
    .command('ingest')
    .description('index files, folders and URLs; with none, the documents folder')
    .argument('[targets...]', 'paths or URLs')
    .option('--name <name>', 'the name to give a document that comes from a URL')
    .option('--no-embed', 'stop once keyword search works; the bot or a later ingest embeds the rest')
    .option('--allow-removal', 'remove what has left a folder, even if it is much of the library')
    .option('--json', 'print a JSON object a file')
    .action(async (targets: string[], flags: Flags) => {
      checkUsage(targets, flags);
      await withLibrary(env, flags.embed ? {} : { embedder: null }, async (library) => {
        const upgrade = new ProgressLine('documents read again after an upgrade');
        await library.reread({ onProgress: upgrade.show }).finally(() => upgrade.clear());
        const results = await index(library, targets, docsFolder(env), flags);
        tell(tally(results));
        if (results.some((result) => result.status === 'failed')) process.exitCode = 1;
        const progress = new ProgressLine('passages embedded; keyword search works meanwhile');
        await library.embedPending({ onProgress: progress.show }).finally(() => progress.clear());
      });
    });
}

function checkUsage(targets: string[], { name }: Flags): void {
  // An unset shell variable would otherwise index the current folder.
  if (targets.includes('')) throw new UsageError('A path is empty.');
  if (name === undefined) return;
  if (targets.length !== 1 || !targets.every(isUrl)) throw new UsageError('--name goes with one URL.');
  if (name.split('/').some((part) => /^\.*$/.test(part.trim()))) throw new UsageError(`"${name}" is not a file name.`);
}

function index(library: Library, targets: string[], documentsFolder: string, flags: Flags): Promise<IngestResult[]> {
  const progress = new ProgressLine('files read');
  const onResult = (result: IngestResult): void => {
    progress.clear();
    if (flags.json) printJson(result);
    else print(describe(result));
  };
  const options = {
    documentsFolder,
    name: flags.name,
    actor: operator(),
    retry: true,
    allowRemoval: flags.allowRemoval,
    onResult,
    onProgress: progress.show,
  };
  return library.ingest(targets.length > 0 ? targets : [documentsFolder], options).finally(() => progress.clear());
}

function outcome({ status, removed }: IngestResult): string {
  return removed ? 'removed' : status;
}

function describe(result: IngestResult): string {
  const { doc, pages, message } = result;
  const size = pages > 0 ? ` (${pages} ${pages === 1 ? 'page' : 'pages'})` : '';
  return `${outcome(result).padEnd(9)} ${doc}${size}${message && `: ${message}`}`;
}

function tally(results: IngestResult[]): string {
  const outcomes = results.map(outcome).sort();
  const counts = [...new Set(outcomes)].map((name) => `${outcomes.filter((other) => other === name).length} ${name}`);
  return `${counts.join(', ') || 'No files found'}.`;
}
