import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { citationOf, type DocumentInfo, type Passage, referenceTo } from '../domain/documents.js';
import { messageOf, PlainError } from '../domain/errors.js';
import type { RecordedEvent } from '../domain/events.js';
import type { Step } from '../domain/research.js';
import type { Archive, Shelf } from '../library/shelf.js';
import { calculate } from '../tools/calculator/calculate.js';
import { runTool } from '../tools/toolbox.js';
import { citedIn } from './citations.js';
import { hashFile } from './files.js';

export interface ReplayCheck {
  kind: 'calculation' | 'table' | 'passage';
  subject: string;
  /** Null when it came out as recorded. */
  difference: string | null;
}

export interface ReplaySources {
  archive: Archive;
  /** Any version that was ever in the library, by its hash. */
  versionOf(sha256: string): DocumentInfo | undefined;
}

/** Runs a case's sums and table analyses again, and reopens each cited passage in the version used then. */
export async function replay(events: readonly RecordedEvent[], sources: ReplaySources): Promise<ReplayCheck[]> {
  const checks: ReplayCheck[] = [];
  const check = async (
    kind: ReplayCheck['kind'],
    subject: string,
    rerun: () => Promise<string | null>,
  ): Promise<void> => {
    checks.push({ kind, subject, difference: await rerun().catch(messageOf) });
  };
  for (const step of events.flatMap((event) =>
    event.type === 'tool.called' && !event.data.isError ? [event.data] : [],
  )) {
    const [table] = step.passages;
    if (step.calculation) {
      const { expression, value, calendar } = step.calculation;
      await check('calculation', `${expression} = ${value}`, async () =>
        compare(value, calculate(expression, calendar)),
      );
    }
    if (step.tool === 'analyse_table' && table) {
      await check('table', `${versionInWords(table)} ${JSON.stringify(step.arguments)}`, () =>
        rerunTable(step, table, sources),
      );
    }
  }
  for (const passage of citedIn(events))
    await check('passage', versionInWords(passage), () => reopen(passage, sources.archive));
  return checks;
}

function versionInWords(passage: Passage): string {
  return `${citationOf(passage)} in version ${passage.sha256.slice(0, 12)}`;
}

function compare(recorded: string, now: string): string | null {
  return recorded === now ? null : `Recorded: ${recorded}\nNow: ${now}`;
}

async function reopen({ sha256, page, text }: Passage, archive: Archive): Promise<string | null> {
  soundOriginal(sha256, archive);
  // A table has no page to reopen: its result is worked out again instead.
  if (page === null) return null;
  // A library that was restored has only the newest reader's text, which may part a table's cells differently.
  const folded = (words: string): string => words.replace(/[\s|]+/g, ' ').trim();
  const found = folded(await archive.pageText(sha256, page, text)).includes(folded(text));
  return found ? null : `The page no longer holds the recorded passage: ${text}`;
}

async function rerunTable(step: Step, table: Passage, { archive, versionOf }: ReplaySources): Promise<string | null> {
  const version = versionOf(table.sha256);
  if (!version) return 'The library has no record of this version.';
  const path = soundOriginal(table.sha256, archive);
  // Its name and status are taken as they were then.
  const document = { ...version, ...referenceTo(table) };
  const beyondReplay = (): never => {
    throw new PlainError('A replay has only the table that was used.');
  };
  const shelf: Shelf = {
    documents: () => [document],
    document: () => document,
    original: () => readFile(path),
    page: beyondReplay,
    pages: beyondReplay,
    earlierVersions: beyondReplay,
    search: beyondReplay,
  };
  const again = await runTool(step.tool, step.arguments, { shelf, chat: beyondReplay });
  return compare(table.text, again.passages[0]?.text ?? again.result);
}

function soundOriginal(sha256: string, archive: Archive): string {
  const path = archive.originalPath(sha256);
  if (!existsSync(path)) throw new PlainError(`The stored original ${path} is missing.`);
  if (hashFile(path) !== sha256) throw new PlainError(`The stored original ${path} was changed.`);
  return path;
}
