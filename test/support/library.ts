import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { sha256 } from '../../src/domain/hash.js';
import { openLedger } from '../../src/ledger/open.js';
import { Library, type LibraryOptions } from '../../src/library/library.js';
import type { Embedder } from '../../src/models/embedder.js';
import { toUnitLength } from '../../src/models/embeddings/unit-length.js';
import { scratch } from './files.js';

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A real library on a real ledger. The caller closes it. */
export async function openLibrary(options: LibraryOptions = {}, home = scratch()) {
  const ledger = openLedger(home);
  const library = await Library.open(ledger, options);
  const events = () => ledger.eventsAfter(0, ['document.added', 'document.updated', 'document.removed']);
  const close = async () => {
    await library.close();
    ledger.close();
  };
  return { home, ledger, library, shelf: library.shelf(), events, close };
}

/** A library of these files, which is closed when the test ends. */
export async function libraryOf(files: Record<string, string | Uint8Array>, options: LibraryOptions = {}) {
  const opened = await openLibrary(options);
  onTestFinished(opened.close);
  const folder = writeFiles(scratch(), files);
  return { ...opened, folder, results: await opened.library.sync(folder) };
}

/** Sums a fixed random vector for each word. Words in `alike` share one, which stands in for meaning. */
export function wordEmbedder(id = 'words', alike: Record<string, string> = {}, size = 128) {
  const embedded: string[] = [];
  const vectorOf = (text: string) => {
    const sum = new Float32Array(size);
    for (const word of text.toLowerCase().match(/\p{L}{4,}/gu) ?? []) {
      const bits = BigInt(`0x${sha256(`${id} ${alike[word] ?? word}`)}`);
      for (let index = 0; index < size; index++) sum[index]! += (bits >> BigInt(index)) & 1n ? 1 : -1;
    }
    return toUnitLength(sum);
  };
  const embedder: Embedder = {
    id,
    local: true,
    async embed(texts, kind) {
      if (kind === 'passage') embedded.push(...texts);
      return texts.map(vectorOf);
    },
    close: async () => {},
  };
  return { embedder, embedded, vectorOf };
}
