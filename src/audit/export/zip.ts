import { Zip, ZipDeflate } from 'fflate';
import { PlainError } from '../../domain/errors.js';
import type { FileWriter } from '../files.js';

/** Sizes in a plain zip are 32-bit, and counts 16-bit. */
const MAX_BYTES = 2 ** 32 - 2 ** 24;
const MAX_ENTRIES = 65_535;

/** Streams a zip into a file, one entry after another. */
export class ZipWriter {
  readonly #zip: Zip;
  #entry: ZipDeflate | null = null;
  #entries = 0;
  #entryBytes = 0;
  #zipBytes = 0;

  constructor(file: FileWriter) {
    this.#zip = new Zip((error, chunk) => {
      if (error) throw error;
      this.#zipBytes += chunk.length;
      file.write(chunk);
    });
  }

  begin(name: string): void {
    this.#endEntry();
    this.#entry = new ZipDeflate(name, { level: 3 });
    this.#entries++;
    this.#entryBytes = 0;
    this.#zip.add(this.#entry);
  }

  write(content: string | Uint8Array): void {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    this.#entryBytes += bytes.length;
    if (Math.max(this.#entryBytes, this.#zipBytes) > MAX_BYTES || this.#entries > MAX_ENTRIES) {
      throw new PlainError('The export is too large for a zip file (4 GB or 65,535 files). Choose a shorter period.');
    }
    this.#entry?.push(bytes);
  }

  end(): void {
    this.#endEntry();
    this.#zip.end();
  }

  #endEntry(): void {
    this.#entry?.push(new Uint8Array(), true);
  }
}
