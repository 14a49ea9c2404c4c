import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { writeExport } from '../../src/audit/export/write.js';
import { type FilterInput, parseFilter } from '../../src/audit/filter.js';
import { sha256 } from '../../src/domain/hash.js';
import { type SigningKey, signWith } from '../../src/ledger/key.js';
import { scratch } from './files.js';
import { AUDITOR, type History } from './history.js';

/** An export on disk, with the means to read it and to tamper with it. */
export class Exported {
  constructor(readonly folder: string) {}

  static of(h: History, filter: Partial<FilterInput> = {}, { withSources = false, slice = false } = {}) {
    const folder = scratch();
    const job = { home: h.home, folder, key: h.key, withSources, slice, actor: AUDITOR, madeAt: h.now.toISOString() };
    writeExport({ ...job, filter: parseFilter({ timeZone: 'Asia/Kolkata', ...filter }) });
    return new Exported(folder);
  }

  copy() {
    const folder = scratch();
    cpSync(this.folder, folder, { recursive: true });
    return new Exported(folder);
  }

  read(name: string) {
    return readFileSync(join(this.folder, name), 'utf8');
  }

  rows(name = 'decisions.csv'): Record<string, string>[] {
    return parse(this.read(name), { columns: true, bom: true });
  }

  get manifest() {
    return JSON.parse(this.read('manifest.json'));
  }

  edit(name: string, change: (text: string) => string) {
    writeFileSync(join(this.folder, name), change(this.read(name)));
    return this;
  }

  /** Event n is at index n - 1. */
  editEvents(change: (events: any[]) => void) {
    return this.edit('events.jsonl', (text) => {
      const events = text
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
      change(events);
      return events.map((event) => `${JSON.stringify(event)}\n`).join('');
    });
  }

  /** Hashes the whole chain again, as someone who holds the file could. */
  rebuildChain() {
    return this.editEvents((events) => {
      for (const [index, event] of events.entries()) {
        Object.assign(event.header, { seq: index + 1, prev: events[index - 1]?.hash ?? '0'.repeat(64) });
        rehash(event);
      }
    });
  }

  /** Signs whatever the folder now holds, as someone who holds a key could. */
  signAgain(key: SigningKey, change: (manifest: any) => void = () => {}) {
    const { manifest } = this;
    for (const name of Object.keys(manifest.files))
      manifest.files[name] = sha256(readFileSync(join(this.folder, name)));
    const { header, hash } = JSON.parse(this.read('events.jsonl').trimEnd().split('\n').at(-1)!);
    Object.assign(manifest, { publicKey: key.publicKey, head: { seq: header.seq, hash } });
    change(manifest);
    const text = JSON.stringify(manifest);
    return this.edit('manifest.json', () => text).edit('manifest.sig', () => `${signWith(key, text)}\n`);
  }

  /** Runs the verifier that ships in the export. */
  standalone(...args: string[]) {
    return spawnSync(process.execPath, ['verify.mjs', '.', ...args], { cwd: this.folder, encoding: 'utf8', env: {} });
  }
}

/** Its texts are left in the body, where they are hashed with it. */
export function rehash(event: any) {
  delete event.seals;
  if (event.body) event.header.bodyHash = sha256(JSON.stringify(event.body));
  event.hash = sha256(JSON.stringify(event.header));
}
