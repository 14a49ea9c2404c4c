import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ERASED } from '../../domain/fields.js';
import { ChainCheck, type TextState } from '../../ledger/chain.js';
import type { Head } from '../../ledger/header.js';
import { Problems } from '../../ledger/problems.js';
import { commitmentTo } from '../../ledger/texts.js';
import { linkOf, parseEventLine } from '../export/event-line.js';
import { EVENTS_FILE, type ExportManifest, TEXTS_FILE } from '../export/manifest.js';
import { readLines } from '../files.js';
import { isFiltered } from '../filter.js';
import { checkFiles, parseJson } from '../signed-folder.js';
import type { Trust } from './verification.js';

const textLine = z.union([
  z.strictObject({ hash: z.string(), text: z.literal(ERASED), erased: z.literal(true) }),
  z.strictObject({
    hash: z.string(),
    text: z.string(),
    salt: z
      .string()
      .regex(/^[0-9a-f]{32}$/)
      .optional(),
  }),
]);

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

  const texts = new Map(manifest.withheldTexts.map((hash): [string, TextState] => [hash, 'present']));
  const inTexts = new Problems();
  eachLine(TEXTS_FILE, (line, number) => {
    const { data } = textLine.safeParse(parseJson(line.toString()));
    if (data && 'erased' in data) texts.set(data.hash, 'erased');
    else if (data && commitmentTo(data.text, data.salt ?? null) === data.hash) texts.set(data.hash, 'present');
    else inTexts.add(`Line ${number} of ${TEXTS_FILE} was changed: it does not match its hash.`);
  });

  let inLine = new Map<string, TextState>();
  const stateOf = (hash: string, kind: string): TextState =>
    (kind === '$value' ? inLine : texts).get(hash) ?? 'missing';
  const chain = new ChainCheck(trust.checkpoints ?? [], stateOf, {
    withheld: manifest.withheldEvents,
    after: manifest.slice?.after,
  });
  const withheld = new Set(manifest.withheldTexts);
  eachLine(EVENTS_FILE, (line, number) => {
    const event = parseEventLine(line);
    if (!event) return chain.addUnreadable(`line ${number} of ${EVENTS_FILE}`);
    const link = linkOf(event, withheld);
    inLine = link.texts;
    chain.add(link);
  });
  if (!isFiltered(manifest.filter) && (manifest.slice || withheld.size + manifest.withheldEvents.length > 0)) {
    inTexts.add('Text is withheld, though the export has no filter.');
  }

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
