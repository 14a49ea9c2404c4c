import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { backUp } from '../../src/audit/backup/backup.js';
import { restore } from '../../src/audit/restore/restore.js';
import { verifyExport } from '../../src/audit/verify/export.js';
import { verifyLedger } from '../../src/audit/verify/ledger.js';
import { signingKey } from '../../src/cli/wiring/key.js';
import { sha256 } from '../../src/domain/hash.js';
import { lockHome } from '../../src/ledger/lock.js';
import { openLedger, readSnapshot } from '../../src/ledger/open.js';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { AUDITOR, History, PAGE } from '../support/history.js';

const ORIGINAL = join('originals', sha256(PAGE));

async function backedUp() {
  const h = new History(scratch());
  const waiting = h.hold('May we?');
  mkdirSync(join(h.home, 'originals'));
  writeFileSync(join(h.home, ORIGINAL), PAGE);
  const key = signingKey({}, h.home);
  const backup = scratch();
  const result = await backUp(h.ledger, key, backup, AUDITOR);
  const restoreTo = (home: string, trust = {}) => restore({ backup, home, actor: AUDITOR, clock: () => h.now, trust });
  return { h, waiting, key, backup, result, restoreTo };
}

const verified = (home: string) => readSnapshot(home, (snapshot) => verifyLedger(snapshot, {}));

describe('a backup', () => {
  it('brings back the record, the originals and the key on a new machine, paused and with the gap recorded', async () => {
    const { h, key, result, restoreTo } = await backedUp();
    expect(result).toMatchObject({ originals: 1, holdsKey: true, problems: [] });
    expect(h.ledger.latest('backup.made')).toMatchObject({ actor: AUDITOR, data: result.head });

    const [home, backupAt] = [join(scratch(), 'new'), h.now.toISOString()];
    h.after(3600);
    expect(restoreTo(home).replaced).toBeNull();
    expect(verified(home)).toMatchObject({ ok: true, events: result.head.seq + 2 });
    expect(readFileSync(join(home, ORIGINAL), 'utf8')).toBe(PAGE);
    expect(signingKey({}, home).publicKey).toBe(key.publicKey);
    const ledger = openLedger(home);
    expect(ledger.latest('ledger.restored')?.data).toEqual({ backupAt, ...result.head });
    expect(ledger.latest('pause.changed')?.data.mode).toBe('answer_nothing');
  });

  it('sets aside the ledger that it replaces, with what was decided since', async () => {
    const { h, waiting, restoreTo } = await backedUp();
    h.reject(waiting, 'No.');
    h.ledger.close();
    const { replaced } = restoreTo(h.home);
    expect(new History(h.home).cases.get(waiting)).toMatchObject({ state: 'rejected', recovered: { text: 'No.' } });
    expect(new History(replaced!).cases.get(waiting).state).toBe('rejected');
  });

  it.each(['ledger.db', ORIGINAL, 'signing-key.pem', 'manifest.json'])('is refused if its %s changed', async (name) => {
    const { backup, restoreTo } = await backedUp();
    appendFileSync(join(backup, name), ' ');
    const home = scratch();
    expect(() => restoreTo(home)).toThrow(/does not verify/);
    expect(readdirSync(home)).toEqual([]);
  });

  it('is refused if another key signed it, or while the bot runs', async () => {
    const { h, backup, restoreTo } = await backedUp();
    const home = scratch();
    expect(() => restoreTo(home, { publicKey: h.key.publicKey })).toThrow(/not signed with the given key/);
    expect((await verifyExport(backup)).problems[0]).toContain('A backup is for `audit restore`');
    const lock = lockHome(home);
    expect(() => restoreTo(home)).toThrow(/already running/);
    lock.release();
    expect(existsSync(join(home, 'ledger.db'))).toBe(false);
  });

  it('of a broken ledger says so, and is not restored', async () => {
    const { h, key } = await backedUp();
    h.ledger.db.exec("UPDATE cases SET state = 'released'");
    const [backup, home] = [scratch(), scratch()];
    expect((await backUp(h.ledger, key, backup, null)).problems).toHaveLength(1);
    expect(() => restore({ backup, home, actor: null, clock: () => h.now, trust: {} })).toThrow(/disagrees/);
    expect(existsSync(join(home, 'ledger.db'))).toBe(false);
  });

  it('finishes under traffic, and restores from the command line', async () => {
    const h = new History(scratch());
    const [out, home] = [join(scratch(), 'backup'), scratch()];
    h.answer('The first?');
    const traffic = setInterval(() => h.answer('Another?'), 25);
    const made = await countersign(['audit', 'backup', '--out', out, '--json'], { COUNTERSIGN_HOME: h.home });
    clearInterval(traffic);
    expect(made.lines()).toMatchObject([{ problems: [] }]);
    expect((await countersign(['audit', 'restore', out], { COUNTERSIGN_HOME: home })).stdout).toContain('paused');
    expect(verified(home)).toMatchObject({ ok: true, events: made.lines()[0].head.seq + 2 });
  });
});
