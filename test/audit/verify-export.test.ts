import { createPublicKey } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { filesUnder } from '../../src/audit/files.js';
import { verifyExport } from '../../src/audit/verify/export.js';
import { PlainError } from '../../src/domain/errors.js';
import { readCheckpoints, signCheckpoint } from '../../src/ledger/checkpoint.js';
import { newKeyPem, parseSigningKey, type SigningKey } from '../../src/ledger/key.js';
import { Exported, rehash } from '../support/exports.js';
import { scratch } from '../support/files.js';
import { everyOutcome, History } from '../support/history.js';

const h = new History(scratch());
const ids = everyOutcome(h);
const { token, seq: signedSeq } = signCheckpoint(h.ledger, h.key, null).data;
const checkpoints = readCheckpoints(token).map((checkpoint) => checkpoint!);
h.answer('After the checkpoint?');
const total = h.ledger.head().seq;
const whole = Exported.of(h);
const stranger = parseSigningKey(newKeyPem(), '');

const problemsOf = async ({ folder }: Exported, trust = {}) => (await verifyExport(folder, trust)).problems;
const firstProblem = async (exported: Exported, trust = {}) => (await problemsOf(exported, trust))[0];
const seqOf = (id: string, type: string) => h.ledger.eventsOf(id).find((event) => event.type === type)!.seq;

describe('an untouched export', () => {
  it('verifies with both verifiers, by its key or by a checkpoint', async () => {
    const { publicKey } = h.key;
    expect(await verifyExport(whole.folder, { publicKey, checkpoints })).toMatchObject({
      ok: true,
      events: total,
      problems: [],
    });
    expect(whole.standalone('--key', publicKey, '--checkpoint', token)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Verified/),
    });
  });

  it('is verified by the shipped verifier with a key or checkpoints in a file, however it was saved', () => {
    const saved = (content: string | Buffer) => {
      const path = join(scratch(), 'given.txt');
      writeFileSync(path, content);
      return path;
    };
    const pem = (key: SigningKey) => String(createPublicKey(key.privateKey).export({ type: 'spki', format: 'pem' }));
    const utf16 = Buffer.from(`\ufeff${h.key.publicKey}\r\n`, 'utf16le');
    for (const key of [utf16, pem(h.key)]) expect(whole.standalone('--key', saved(key)).status).toBe(0);
    expect(whole.standalone('--checkpoint', saved(`Monday: ${token}\r\nAgain: ${token}`)).status).toBe(0);
    expect(whole.standalone('--key', saved(pem(stranger))).stdout).toContain('another key');
  });

  it('has a shipped verifier that names what is missing in plain words', () => {
    for (const wrong of [['--key', 'lost.txt'], ['--checkpoint', 'lost.txt'], ['--kye']]) {
      expect(whole.standalone(...wrong)).toMatchObject({ status: 2, stderr: expect.stringContaining('Usage:') });
    }
    for (const name of ['manifest.sig', 'texts.jsonl', 'votes.csv']) {
      const lacking = whole.copy();
      rmSync(join(lacking.folder, name));
      expect(lacking.standalone()).toMatchObject({
        status: 1,
        stdout: `FAILED: ${name} is missing from the export.\n`,
      });
    }
  });

  it('still verifies after a file manager and a spreadsheet have left their litter', async () => {
    const shown = whole.copy();
    for (const name of ['.DS_Store', '~$decisions.xlsx']) writeFileSync(join(shown.folder, name), '');
    expect(await firstProblem(shown)).toBeUndefined();
    expect(shown.standalone().status).toBe(0);
  });

  it("ships a verifier that imports only Node's standard library", async () => {
    const imported = [...whole.read('verify.mjs').matchAll(/from '(.*)'/g)].map(([, name]) => name);
    expect(imported).toEqual(['node:crypto', 'node:fs', 'node:path', 'node:util']);
  });
});

describe('names the first event that was', () => {
  const reword = (event: any) => Object.assign(event.body.data, { extra: 1 });
  it.each<[string, (events: any[]) => unknown, string]>([
    ['changed in its body', (e) => [reword(e[19]), reword(e[30])], 'Event 20 was changed: its body'],
    [
      'changed in its header',
      (e) => Object.assign(e[19].header, { at: '2020-01-01T00:00:00.000Z' }),
      'Event 20 was changed: its header',
    ],
    ['changed and hashed again', (e) => [reword(e[19]), rehash(e[19])], 'Event 20 was changed and hashed again'],
    ['replaced by something else', (e) => e.splice(19, 1, 'junk'), 'Event 20 was changed'],
    ['removed', (e) => e.splice(19, 2), 'Event 20 was removed'],
    ['removed from the start', (e) => e.shift(), 'Event 1 was removed'],
    ['inserted', (e) => e.splice(20, 0, e[19]), 'Event 20 appears again after event 20: an event was inserted'],
    ['reordered', (e) => e.splice(19, 2, e[20], e[19]), 'Event 20 was reordered'],
    ['cut off the end', (e) => e.splice(-3), `Event ${total - 2} was removed: the end is cut off`],
  ])('%s', async (_, change, problem) => {
    const altered = whole.copy().editEvents(change);
    expect(await firstProblem(altered)).toContain(problem);
    expect(altered.standalone()).toMatchObject({ status: 1, stdout: expect.stringMatching(/^FAILED: Event \d/) });
  });
});

describe('catches', () => {
  const editRow = () => whole.copy().edit('decisions.csv', (csv) => csv.replace(',rejected,', ',released,'));
  const dropCheckpoint = (events: any[]) => Object.assign(events[signedSeq].header, { type: 'backup.made' });
  const rewriteHistory = () => whole.copy().edit('events.jsonl', (text) => text.replace('A drill.', 'A test.'));

  it('an edited decisions.csv', async () => {
    expect(await problemsOf(editRow())).toContain('decisions.csv was changed: it does not match the manifest.');
    expect(editRow().standalone().stdout).toContain('decisions.csv was changed');
  });

  it('an edited table, even when the firm signs it again', async () => {
    expect(await firstProblem(editRow().signAgain(h.key))).toBe(
      `decisions.csv was changed: it disagrees with the events at case ${ids.rejected}.`,
    );
    const padded = whole.copy().edit('votes.csv', (csv) => `${csv}made,up\r\n`);
    expect(await firstProblem(padded.signAgain(h.key))).toMatch(/votes.csv .* rows that no event supports/);
  });

  it("an export signed with a stranger's key, given the real key or a checkpoint", async () => {
    const forged = whole.copy().signAgain(stranger);
    expect(await firstProblem(forged)).toBeUndefined();
    for (const trust of [{ publicKey: h.key.publicKey }, { checkpoints }])
      expect(await firstProblem(forged, trust)).toMatch(/signed with the key/);
    expect(forged.standalone('--checkpoint', token).stdout).toContain('another key');
  });

  it('a chain rebuilt under a checkpoint that it records', async () => {
    const rebuilt = rewriteHistory().rebuildChain().signAgain(h.key);
    expect(await firstProblem(rebuilt)).toMatch(`Event ${signedSeq + 1} is a checkpoint of another chain`);
    expect(rebuilt.standalone().stdout).toContain('was rebuilt');
  });

  it('a chain that the firm rebuilt without its checkpoints, given one from elsewhere', async () => {
    const rebuilt = rewriteHistory().editEvents(dropCheckpoint).rebuildChain().signAgain(h.key);
    expect(await firstProblem(rebuilt)).toBeUndefined();
    expect(await firstProblem(rebuilt, { checkpoints })).toMatch(`Event ${signedSeq} is not the one in the checkpoint`);
    expect(rebuilt.standalone('--checkpoint', token).stdout).toContain('was rebuilt');
  });

  it('a tail that the firm cut off before a checkpoint', async () => {
    const cut = whole
      .copy()
      .editEvents((events) => events.splice(30))
      .signAgain(h.key);
    expect(await firstProblem(cut, { checkpoints })).toMatch('Event 31 is missing');
    expect(cut.standalone('--checkpoint', token).stdout).toContain('Event 31 is missing');
  });

  it('a release that its votes do not support, however well the chain is forged', async () => {
    const forged = whole
      .copy()
      .editEvents((events) => Object.assign(events[seqOf(ids.approved, 'case.held') - 1].body.data, { quorum: 2 }))
      .editEvents(dropCheckpoint)
      .rebuildChain()
      .signAgain(h.key);
    expect(await problemsOf(forged)).toContain(
      `Event ${seqOf(ids.approved, 'case.released')} of case ${ids.approved}: Not allowed: a release without a quorum.`,
    );
  });

  it('a changed prompt', async () => {
    const altered = whole
      .copy()
      .edit('texts.jsonl', (text) => text.replace('regulated', 'unregulated'))
      .signAgain(h.key);
    expect(await firstProblem(altered)).toMatch(/^Event 4 was changed: its text/);
    expect(altered.standalone().status).toBe(1);
  });

  it('a withheld body of a listed case, even when the firm signs it again', async () => {
    const seq = seqOf(ids.approved, 'action.refused');
    const altered = Exported.of(h, { outcome: 'approved' })
      .editEvents((events) => Object.assign(events[seq - 1], { body: null, seals: undefined }))
      .signAgain(h.key);
    expect(await firstProblem(altered)).toBe(
      `Event ${seq} belongs to the listed case ${ids.approved}, but its body is missing.`,
    );
    expect(altered.standalone().stdout).toContain(`The body of event ${seq} is missing`);
  });

  it('a case that the firm left out of its period', async () => {
    const altered = Exported.of(h, { from: '2026-03-03', outcome: 'expired' }).signAgain(
      h.key,
      ({ filter }) => delete filter.outcome,
    );
    expect(await firstProblem(altered)).toMatch(/in the export's period, but its case was left out/);
  });

  it('a changed filter', async () => {
    const altered = Exported.of(h, { outcome: 'expired' }).edit('manifest.json', (text) =>
      text.replace('Kolkata', 'Calcutta'),
    );
    expect(await problemsOf(altered)).toEqual(['manifest.json does not match its signature.']);
  });
});

describe.each([
  ['a whole export', () => whole.copy()],
  ['a filtered export', () => Exported.of(h, { channel: 'credit' })],
])('any random alteration of %s', (_, make) => {
  const lines = (bytes: Buffer, change: (lines: string[]) => void) => {
    const all = bytes.toString('latin1').split(/(?<=\n)/);
    change(all);
    return Buffer.from(all.join(''), 'latin1');
  };
  const ALTERATIONS: ((bytes: Buffer, a: number, b: number) => Buffer | null)[] = [
    (bytes, a, b) => Buffer.from(bytes.map((byte, i) => (i === a % bytes.length ? byte ^ (1 << (b % 8)) : byte))),
    (bytes, a, b) =>
      Buffer.concat([bytes.subarray(0, a % bytes.length), Buffer.of(b % 256), bytes.subarray(a % bytes.length)]),
    (bytes, a) => bytes.subarray(0, a % (bytes.length - 1)),
    (bytes, a) => lines(bytes, (all) => all.splice(a % all.length, 1)),
    (bytes, a, b) => lines(bytes, (all) => all.splice(a % all.length, 0, all[b % all.length]!)),
    (bytes, a, b) => lines(bytes, (all) => all.splice(a % all.length, 0, ...all.splice(b % all.length, 1))),
    () => null,
  ];
  const place = fc.noBias(fc.nat());

  /** Alters one of the files at a time, and puts it back. */
  async function expectCaught(
    { folder }: Exported,
    names: string[],
    verifies: () => boolean | Promise<boolean>,
    numRuns: number,
  ) {
    const alter = fc.constantFrom(...ALTERATIONS);
    const property = fc.asyncProperty(fc.constantFrom(...names), alter, place, place, async (name, change, a, b) => {
      const path = join(folder, name);
      const original = readFileSync(path);
      const altered = change(original, a, b);
      fc.pre(!altered?.equals(original));
      if (altered) writeFileSync(path, altered);
      else rmSync(path);
      try {
        expect(await verifies()).toBe(false);
      } finally {
        writeFileSync(path, original);
      }
    });
    await fc.assert(property, { seed: 6, numRuns });
    expect(await verifies()).toBe(true);
  }

  async function verifies({ folder }: Exported) {
    try {
      return (await verifyExport(folder)).ok;
    } catch (error) {
      if (error instanceof PlainError) return false;
      throw error;
    }
  }

  it('is caught', async () => {
    const target = make();
    await expectCaught(target, filesUnder(target.folder), () => verifies(target), 200);
  });

  it('is caught in the events by the chain itself, without the hash of the file', async () => {
    const target = make();
    const chainHolds = async () => (await problemsOf(target)).every((problem) => problem.startsWith('events.jsonl'));
    await expectCaught(target, ['events.jsonl'], chainHolds, 150);
  });

  it('is caught by the shipped verifier', async () => {
    const target = make();
    const names = filesUnder(target.folder).filter((name) => name !== 'verify.mjs');
    await expectCaught(target, names, () => target.standalone().status === 0, 12);
  });
});

it('verifies a large export, which takes two threads, as closely as a small one', async () => {
  const large = new History(scratch());
  const id = large.answer('A question?');
  const data = { kind: 'outcome', channel: 'CGENERAL', ts: '1', part: 0, text: 'word '.repeat(3_400_000) };
  large.ledger.append({ type: 'message.delivered', case: null, actor: null, data });
  const exported = Exported.of(large);
  expect(await problemsOf(exported)).toEqual([]);
  exported.edit('decisions.csv', (csv) => csv.replace('A question', 'No question'));
  expect(await firstProblem(exported)).toContain(`disagrees with the events at case ${id}`);
});

it('names an added file, and refuses an export in a newer format', async () => {
  const added = whole.copy();
  writeFileSync(join(added.folder, 'approvals.csv'), '');
  expect(await firstProblem(added)).toBe('approvals.csv was added: it is not in the manifest.');
  expect(added.standalone().status).toBe(1);
  const newer = whole.copy().signAgain(h.key, (manifest) => Object.assign(manifest, { format: 3 }));
  await expect(verifyExport(newer.folder)).rejects.toThrow(/format 3/);
});
