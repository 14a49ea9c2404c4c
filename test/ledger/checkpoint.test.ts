import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { signingKey } from '../../src/cli/wiring/key.js';
import { trustFrom } from '../../src/cli/wiring/trust.js';
import { UsageError } from '../../src/domain/errors.js';
import { signCheckpoint } from '../../src/ledger/checkpoint.js';
import { newKeyPem, parseSigningKey } from '../../src/ledger/key.js';
import { scratch } from '../support/files.js';
import { History } from '../support/history.js';

describe('the signing key', () => {
  it('is made once, for its owner alone', () => {
    const home = scratch();
    expect(signingKey({}, home).publicKey).toBe(signingKey({}, home).publicKey);
    expect(readdirSync(home)).toEqual(['signing-key.pem']);
    if (process.platform !== 'win32') expect(statSync(join(home, 'signing-key.pem')).mode & 0o777).toBe(0o600);
  });

  it('can be supplied as a file or as a PEM, however its lines were flattened', () => {
    const [home, pem, file] = [scratch(), newKeyPem(), join(scratch(), 'key.pem')];
    writeFileSync(file, pem);
    for (const setting of [file, pem, pem.replaceAll('\n', '\\n'), pem.replaceAll('\n', ' ')]) {
      expect(signingKey({ COUNTERSIGN_SIGNING_KEY: setting }, home).publicKey).toBe(parseSigningKey(pem, '').publicKey);
    }
    expect(readdirSync(home)).toEqual([]);
  });

  it('is refused if it is of another kind, and a mangled one is not repeated', () => {
    const other = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
      type: 'pkcs8',
      format: 'pem',
    });
    expect(() => signingKey({ COUNTERSIGN_SIGNING_KEY: String(other) }, scratch())).toThrow(/Ed25519/);
    expect(() => signingKey({ COUNTERSIGN_SIGNING_KEY: 'secret' }, scratch())).toThrow(/^(?!.*secret).*neither/);
  });
});

describe('a checkpoint', () => {
  const h = new History(scratch());
  h.answer('A question?');
  const head = h.ledger.head();
  const { token } = signCheckpoint(h.ledger, h.key, null).data;

  it('is one line that Slack has no reason to format', () => {
    expect(token).toMatch(/^[A-Za-z0-9-]+$/);
  });

  it('is read from a pasted message, even wrapped across lines', () => {
    const pasted = `Checkpoint for today:\n\`\`\`${token.replace(/.{70}/g, '$&\r\n')}\`\`\` Keep it safe.`;
    expect(trustFrom({ checkpoint: [pasted] }).checkpoints).toEqual([
      { ...head, at: h.now.toISOString(), publicKey: h.key.publicKey },
    ]);
  });

  it('is refused if altered or cut short, even beside a whole one', () => {
    for (const bad of [
      token.replace(`-${head.seq}-`, '-3-'),
      token.slice(0, -5),
      `${token.slice(0, 90)}\n${token}`,
      '',
    ]) {
      expect(() => trustFrom({ checkpoint: [bad] })).toThrow(UsageError);
    }
  });

  it('goes with a public key in hex or PEM', () => {
    const pem = String(createPublicKey(h.key.privateKey).export({ type: 'spki', format: 'pem' }));
    for (const key of [pem, ` ${h.key.publicKey.toUpperCase()}\n`])
      expect(trustFrom({ key }).publicKey).toBe(h.key.publicKey);
    expect(() => trustFrom({ key: 'abc' })).toThrow(UsageError);
  });
});
