import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, sign, verify } from 'node:crypto';
import { PlainError } from '../domain/errors.js';

/** An Ed25519 key. It is plain data, so that it can be handed to a worker thread. */
export interface SigningKey {
  readonly privateKey: KeyObject;
  /** The 32 bytes of the public key, in hex. */
  readonly publicKey: string;
}

export function newKeyPem(): string {
  return String(generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }));
}

/** `source` names where the text came from, for the error. */
export function parseSigningKey(pem: string, source: string): SigningKey {
  const privateKey = readEd25519(pem, 'PRIVATE', (key) => createPrivateKey({ key, format: 'der', type: 'pkcs8' }));
  if (!privateKey) {
    throw new PlainError(
      `${source} is not an unencrypted Ed25519 private key in PEM form, as \`openssl genpkey -algorithm ed25519\` makes.`,
    );
  }
  return { privateKey, publicKey: hexOf(createPublicKey(privateKey)) };
}

/** A public key in hex, from hex or PEM. Null if the text holds neither. */
export function parsePublicKey(text: string): string | null {
  const hex = text.replace(/[\s`"']/g, '').toLowerCase();
  if (/^[0-9a-f]{64}$/.test(hex)) return hex;
  const key = readEd25519(text, 'PUBLIC', (der) => createPublicKey({ key: der, format: 'der', type: 'spki' }));
  return key && hexOf(key);
}

/** Settings files flatten a PEM's lines, or spell its breaks as \n, so only the base64 between its markers counts. */
function readEd25519(pem: string, kind: 'PRIVATE' | 'PUBLIC', read: (der: Buffer) => KeyObject): KeyObject | null {
  const base64 = new RegExp(`-BEGIN ${kind} KEY-+([^-]+)-`).exec(pem)?.[1] ?? '';
  try {
    const key = read(Buffer.from(base64.replace(/\\[rn]/g, ''), 'base64'));
    return key.asymmetricKeyType === 'ed25519' ? key : null;
  } catch {
    return null;
  }
}

function hexOf(publicKey: KeyObject): string {
  return Buffer.from(String(publicKey.export({ format: 'jwk' }).x), 'base64url').toString('hex');
}

/** The signature, in hex. */
export function signWith({ privateKey }: SigningKey, message: string): string {
  return sign(null, Buffer.from(message), privateKey).toString('hex');
}

export function isSignedBy(publicKey: string, message: string | Buffer, signature: string): boolean {
  if (!/^[0-9a-f]{64}$/.test(publicKey) || !/^[0-9a-f]{128}$/.test(signature)) return false;
  const x = Buffer.from(publicKey, 'hex').toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  return verify(null, Buffer.from(message), key, Buffer.from(signature, 'hex'));
}
