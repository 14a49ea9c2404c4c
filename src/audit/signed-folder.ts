import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { PlainError } from '../domain/errors.js';
import { sha256 } from '../domain/hash.js';
import { FORMAT } from '../ledger/body.js';
import { isSignedBy, type SigningKey, signWith } from '../ledger/key.js';
import { copyPrivately, FileWriter, filesUnder, hashFile } from './files.js';

const MANIFEST_FILE = 'manifest.json';
const SIGNATURE_FILE = 'manifest.sig';

/** What file managers and spreadsheets leave in a folder that they have shown. */
const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*|~\$[^/]*|\.~lock\.[^/]*)$/;

/** What the manifests of an export and of a backup share. */
export const baseManifest = z.object({
  format: z.literal([1, FORMAT]),
  countersign: z.string(),
  madeAt: z.iso.datetime(),
  head: z.object({ seq: z.int().nonnegative(), hash: z.string() }),
  publicKey: z.string(),
  files: z.record(z.string(), z.string()),
});
type BaseManifest = z.infer<typeof baseManifest>;

/** A folder being written, every file of which ends up in a signed manifest. */
export class SignedFolder {
  readonly #writers = new Map<string, FileWriter>();
  readonly #hashes = new Map<string, string>();

  constructor(readonly path: string) {}

  create(name: string): FileWriter {
    const writer = new FileWriter(join(this.path, name));
    this.#writers.set(name, writer);
    return writer;
  }

  /** Returns the copy's SHA-256. */
  copy(from: string, name: string): string {
    const hash = copyPrivately(from, join(this.path, name));
    this.#hashes.set(name, hash);
    return hash;
  }

  /** Takes in a file that something else wrote there. */
  adopt(name: string): void {
    this.#hashes.set(name, hashFile(join(this.path, name)));
  }

  /** Writes the manifest last, so that an unfinished folder never verifies. Returns the manifest's SHA-256. */
  seal<Manifest extends BaseManifest>(
    fields: Omit<Manifest, 'format' | 'publicKey' | 'files'>,
    key: SigningKey,
  ): string {
    for (const [name, writer] of this.#writers) this.#hashes.set(name, writer.close());
    const files = Object.fromEntries([...this.#hashes].sort(([a], [b]) => (a < b ? -1 : 1)));
    const text = `${JSON.stringify({ format: FORMAT, publicKey: key.publicKey, files, ...fields }, null, 2)}\n`;
    for (const [name, content] of [
      [MANIFEST_FILE, text],
      [SIGNATURE_FILE, `${signWith(key, text)}\n`],
    ] as const) {
      const writer = this.create(name);
      writer.write(content);
      writer.close();
    }
    return sha256(text);
  }
}

/** The manifest, if it can be read, and what is wrong with it. One in a newer format throws. */
export function readManifest<Manifest extends BaseManifest>(
  folder: string,
  schema: z.ZodType<Manifest>,
): { manifest: Manifest | null; problems: string[] } {
  const read = (name: string): Buffer | null =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : null;
  const bytes = read(MANIFEST_FILE);
  if (bytes === null) return { manifest: null, problems: [`${MANIFEST_FILE} is missing from ${folder}.`] };
  const json = parseJson(bytes.toString());
  const format = z.object({ format: z.int() }).safeParse(json).data?.format ?? FORMAT;
  if (format > FORMAT) {
    throw new PlainError(`${folder} is in format ${format}, and this Countersign reads up to ${FORMAT}. Upgrade it.`);
  }
  const parsed = schema.safeParse(json);
  if (!parsed.success) {
    const field = parsed.error.issues[0]?.path.join('.');
    if (field === 'kind')
      return { manifest: null, problems: ['A backup is for `audit restore`, and an export for `audit verify`.'] };
    return { manifest: null, problems: [`${MANIFEST_FILE} cannot be read${field ? `: see its "${field}"` : ''}.`] };
  }
  const signature = read(SIGNATURE_FILE)?.toString().replace(/\n$/, '') ?? '';
  const signed = isSignedBy(parsed.data.publicKey, bytes, signature);
  return { manifest: parsed.data, problems: signed ? [] : [`${MANIFEST_FILE} does not match its signature.`] };
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Files that were changed, removed or added. `known` spares a second reading of those already hashed. */
export function checkFiles(folder: string, { files }: BaseManifest, known: ReadonlyMap<string, string>): string[] {
  const present = new Set(filesUnder(folder));
  const changed = Object.entries(files).flatMap(([name, hash]) => {
    if (!present.delete(name)) return [`${name} is missing.`];
    const actual = known.get(name) ?? hashFile(join(folder, name));
    return actual === hash ? [] : [`${name} was changed: it does not match the manifest.`];
  });
  const added = [...present].filter((name) => name !== MANIFEST_FILE && name !== SIGNATURE_FILE && !LITTER.test(name));
  return [...changed, ...added.map((name) => `${name} was added: it is not in the manifest.`)];
}
