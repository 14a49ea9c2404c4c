import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { sha256 } from '../../domain/hash.js';
import { ChainCheck } from '../../ledger/chain.js';
import type { Head } from '../../ledger/header.js';
import { Problems } from '../../ledger/problems.js';
import { parseEventLine } from '../export/events-file.js';
import { EVENTS_FILE, type ExportManifest, TEXTS_FILE } from '../export/manifest.js';
import { readLines } from '../files.js';
import { checkFiles, parseJson } from '../signed-folder.js';
import type { Trust } from './verification.js';

const textLine = z.object({ hash: z.string(), text: z.string() });

/** The half of verifying an export that is hashes: the chain, its texts and the files. */
export function checkExportChain(
  folder: string,
  manifest: ExportManifest,
  trust: Trust,
): { events: number; inChain: string[]; inFiles: string[] } {
  const hashes = new Map<string, string>();
  const eachLine = (name: string, visit: (line: Buffer, number: number) => void): void => {
    if (!existsSync(join(folder, name))) return;
    const hash = createHash('sha256');
    readLines(join(folder, name), visit, hash);
    hashes.set(name, hash.digest('hex'));
  };

  const texts = new Set(manifest.withheldTexts);
  const inTexts = new Problems();
  eachLine(TEXTS_FILE, (line, number) => {
    const { data } = textLine.safeParse(parseJson(line.toString()));
    if (data && sha256(data.text) === data.hash) texts.add(data.hash);
    else inTexts.add(`Line ${number} of ${TEXTS_FILE} was changed: it does not match its hash.`);
  });

  const chain = new ChainCheck(trust.checkpoints ?? [], (hash) => texts.has(hash));
  eachLine(EVENTS_FILE, (line, number) => {
    const link = parseEventLine(line);
    if (link) chain.add(link);
    else chain.addUnreadable(`line ${number} of ${EVENTS_FILE}`);
  });

  return {
    events: chain.events,
    inChain: [...chain.problems(), ...checkEnd(chain.head, manifest.head), ...inTexts.list()],
    inFiles: checkFiles(folder, manifest, hashes),
  };
}

function checkEnd(actual: Head, signed: Head): string[] {
  if (actual.seq < signed.seq) {
    return [`Event ${actual.seq + 1} was removed: the end is cut off, as the manifest signs ${signed.seq} events.`];
  }
  if (actual.seq > signed.seq) {
    return [`Event ${signed.seq + 1} was inserted: the manifest signs only ${signed.seq} events.`];
  }
  if (actual.hash === signed.hash) return [];
  return [`Event ${signed.seq} is not the one that the manifest signs: the chain was rebuilt.`];
}
