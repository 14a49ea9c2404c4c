import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../domain/errors.js';
import { sha256 } from '../../domain/hash.js';
import type { TextSource } from '../../ledger/body.js';
import { ChainCheck } from '../../ledger/chain.js';
import type { Head } from '../../ledger/header.js';
import { Problems } from '../../ledger/problems.js';
import { parseEventLine } from '../export/events-file.js';
import { EVENTS_FILE, type ExportManifest, exportManifest, TEXTS_FILE } from '../export/manifest.js';
import { TABLES } from '../export/tables.js';
import { readLines } from '../files.js';
import { localTimeIn } from '../local-time.js';
import { checkFiles, parseJson, readManifest } from '../signed-folder.js';
import { DisclosureCheck } from './disclosure-check.js';
import { TableCheck } from './table-check.js';
import { type Trust, type Verification, verification } from './verification.js';

const textLine = z.object({ hash: z.string(), text: z.string() });

export interface ExportVerification extends Verification {
  cases: number;
  /** The key that the manifest names. */
  publicKey: string | null;
}

/** Verifies an export from its own files alone. Only `trust` can show who made it. */
export function verifyExport(folder: string, trust: Trust = {}): ExportVerification {
  if (!existsSync(folder)) throw new UsageError(`There is no folder ${folder}.`);
  if (!statSync(folder).isDirectory())
    throw new UsageError(`${folder} is a file. Unzip the export and name its folder.`);
  const { manifest, problems: signature } = readManifest(folder, exportManifest);
  if (!manifest) return { ...verification(0, signature), cases: 0, publicKey: null };

  const hashes = new Map<string, string>();
  const eachLine = (name: string, visit: (line: Buffer, number: number) => void): void => {
    if (existsSync(join(folder, name))) hashes.set(name, readLines(join(folder, name), visit));
  };
  const texts = new TextCheck(manifest);
  eachLine(TEXTS_FILE, (line, number) => texts.add(line, number));

  const time = localTimeIn(manifest.filter.timeZone);
  const tables = TABLES.map((table) => new TableCheck(table, time));
  const chain = new ChainCheck(trust.checkpoints ?? []);
  const disclosure = new DisclosureCheck(manifest, texts.source, (c) => {
    for (const table of tables) table.add(c);
  });
  eachLine(EVENTS_FILE, (line, number) => {
    const link = parseEventLine(line);
    if (!link) chain.addUnreadable(`line ${number} of ${EVENTS_FILE}`);
    else if (chain.add(link)) disclosure.add(link.header, link.body);
    else disclosure.addChanged(link.header);
  });

  const inEvents = [
    ...chain.problems(),
    ...checkEnd(chain.head, manifest.head),
    ...disclosure.problems(),
    ...texts.problems.list(),
  ];
  const problems = [
    ...inEvents,
    // Rows derived from faulty events would blame a table that is sound.
    ...(inEvents.length > 0 ? [] : tables.flatMap((table) => table.compare(folder, manifest.cases))),
    ...signature,
    ...checkOrigin(manifest, trust),
    ...checkFiles(folder, manifest, hashes),
    ...manifest.problems.map((problem) => `Found when the export was made: ${problem}`),
  ];
  return {
    ...verification(chain.events, [...new Set(problems)]),
    cases: manifest.cases.length,
    publicKey: manifest.publicKey,
  };
}

/** Keeps only the hashes: no table is derived from a repeated text. */
class TextCheck {
  readonly problems = new Problems();
  readonly #known: Set<string>;

  constructor({ withheldTexts }: ExportManifest) {
    this.#known = new Set(withheldTexts);
  }

  add(line: Buffer, number: number): void {
    const { data } = textLine.safeParse(parseJson(line.toString()));
    if (data && sha256(data.text) === data.hash) this.#known.add(data.hash);
    else this.problems.add(`Line ${number} of ${TEXTS_FILE} was changed: it does not match its hash.`);
  }

  readonly source: TextSource = (hash) => {
    if (!this.#known.has(hash)) throw new Error(`Its text ${hash} was changed or removed.`);
    return '';
  };
}

function checkEnd(actual: Head, signed: Head): string[] {
  if (actual.seq < signed.seq) {
    return [`Event ${actual.seq + 1} was removed: the end is cut off, as the manifest signs ${signed.seq} events.`];
  }
  if (actual.seq > signed.seq)
    return [`Event ${signed.seq + 1} was inserted: the manifest signs only ${signed.seq} events.`];
  return actual.hash === signed.hash
    ? []
    : [`Event ${signed.seq} is not the one that the manifest signs: the chain was rebuilt.`];
}

/** A given key settles it. Otherwise a checkpoint does, since it names the key that signed it. */
function checkOrigin({ publicKey }: ExportManifest, trust: Trust): string[] {
  const keys = trust.publicKey
    ? [trust.publicKey]
    : (trust.checkpoints ?? []).map((checkpoint) => checkpoint.publicKey);
  if (keys.length === 0 || keys.includes(publicKey)) return [];
  return [`The export was signed with the key ${publicKey}, not with the key that you gave or the checkpoint names.`];
}
