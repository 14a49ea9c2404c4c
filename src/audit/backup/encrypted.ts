import { createReadStream, createWriteStream, readdirSync, renameSync, rmSync } from 'node:fs';
import { PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Decrypter, Encrypter, generateX25519Identity, identityToRecipient } from 'age-encryption';
import { create, extract } from 'tar';
import { messageOf, PlainError, UsageError } from '../../domain/errors.js';

// An encrypted backup is a tar file in the age format, so `age -d -i KEY FILE | tar x` opens it without Countersign.

export const ENCRYPTED_SUFFIX = '.tar.age';

/** A key file as `age-keygen` writes it, and its public half. */
export async function newBackupKey(): Promise<{ file: string; recipient: string }> {
  const identity = await generateX25519Identity();
  const recipient = await identityToRecipient(identity);
  return { file: `# public key: ${recipient}\n${identity}\n`, recipient };
}

/** Public keys, separated by commas or white space. `source` names the setting, for the error. */
export function parseRecipients(text: string, source: string): string[] {
  const recipients = text.split(/[\s,]+/).filter(Boolean);
  // The value is never repeated in an error: it may be the secret half.
  if (/AGE-SECRET-KEY/i.test(text)) {
    throw new UsageError(`${source} holds a secret key. Give its public key, which starts with age1.`);
  }
  try {
    encrypterFor(recipients.length > 0 ? recipients : ['']);
  } catch {
    throw new UsageError(`${source} must be a public key that starts with age1. "audit backup-key" makes one.`);
  }
  return recipients;
}

function encrypterFor(recipients: readonly string[]): Encrypter {
  const encrypter = new Encrypter();
  for (const recipient of recipients) encrypter.addRecipient(recipient);
  return encrypter;
}

/** The file appears under its name only once it is whole and on the disk. */
export async function encryptFolder(job: { folder: string; outFile: string; recipients: string[] }): Promise<void> {
  const { folder, outFile, recipients } = job;
  const partial = `${outFile}.partial`;
  try {
    const packed = new PassThrough();
    const packing = pipeline(create({ cwd: folder, strict: true }, readdirSync(folder)), packed);
    const writing = encrypterFor(recipients)
      .encrypt(Readable.toWeb(packed) as ReadableStream<Uint8Array>)
      .then((encrypted) => pipeline(encrypted, createWriteStream(partial, { mode: 0o600, flush: true })));
    await Promise.all([packing, writing]);
    renameSync(partial, outFile);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** `identities` is the text of a key file. */
export async function decryptFolder(file: string, identities: string, folder: string): Promise<void> {
  const keys = identities.match(/AGE-SECRET-KEY-[A-Z0-9-]+/g) ?? [];
  if (keys.length === 0) throw new UsageError('--identity: the file holds no line that starts with AGE-SECRET-KEY-.');
  try {
    const decrypter = new Decrypter();
    for (const key of keys) decrypter.addIdentity(key);
    const packed = await decrypter.decrypt(Readable.toWeb(createReadStream(file)) as ReadableStream<Uint8Array>);
    const unpack = extract({
      cwd: folder,
      strict: true,
      filter: (_, entry) => 'type' in entry && entry.type === 'File',
    });
    await pipeline(Readable.fromWeb(packed), unpack);
  } catch (error) {
    const cause = /no identity matched/.test(messageOf(error))
      ? 'it was not encrypted for this key'
      : `it is damaged, or is not an encrypted backup (${messageOf(error)})`;
    throw new PlainError(`Cannot open ${file}: ${cause}. Nothing was restored.`, { cause: error });
  }
}
