import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decryptFolder, newBackupKey } from '../../src/audit/backup/encrypted.js';
import { backUpIfDue } from '../../src/audit/backup/schedule.js';
import { checkBackups } from '../../src/cli/doctor/backups.js';
import { backupScheduleFor } from '../../src/cli/wiring/backups.js';
import { countersign } from '../support/cli.js';
import { scratch, wordsFoundIn } from '../support/files.js';
import { History } from '../support/history.js';

const { file: identity, recipient } = await newBackupKey();

function scheduled() {
  const h = new History(scratch());
  const id = h.hold('May Zebulon borrow?');
  const schedule = { folder: scratch(), recipients: [recipient], everyHours: 24, keep: 2 };
  const days = () => readdirSync(schedule.folder).map((name) => /\d{8}(?=T)/.exec(name)?.[0] ?? name);
  return { h, id, schedule, days, run: () => backUpIfDue(h.ledger, h.key, schedule) };
}

describe('scheduled backups', () => {
  it('are made when due, unreadable without the key, and the oldest are removed', async () => {
    const { h, schedule, days, run } = scheduled();
    writeFileSync(join(schedule.folder, 'notes.txt'), '');
    for (const hours of [0, 23, 1, 24]) {
      h.after(hours * 3600);
      await run();
    }
    expect(days()).toEqual(['20260303', '20260304', 'notes.txt']);
    expect(h.ledger.eventsAfter(0, ['backup.made'])).toHaveLength(3);
    expect(wordsFoundIn(schedule.folder, ['Zebulon', 'PRIVATE KEY'])).toEqual([]);
    expect(readdirSync(join(h.home, 'scratch'))).toEqual([]);
  });

  it('keep the sound backups once the ledger is damaged', async () => {
    const { h, schedule, days, run } = scheduled();
    schedule.keep = 1;
    await run();
    h.after(86_400).ledger.db.exec("UPDATE cases SET state = 'released'");
    await expect(run()).rejects.toThrow(/has faults/);
    expect(days()).toContain('20260302');
  });

  it('go on after a clock that was far ahead is put right', async () => {
    const { h, days, run } = scheduled();
    h.at('2030-01-01T00:00:00Z');
    await run();
    h.at('2026-03-02T00:00:00Z');
    await run();
    expect(days()).toEqual(['20260302', '20300101']);
  });

  it.each([
    [{}, /Set BACKUP_RECIPIENT/],
    [{ BACKUP_RECIPIENT: 'secret' }, /starts with age1/],
    [{ BACKUP_RECIPIENT: identity }, /holds a secret key/],
    [{ BACKUP_RECIPIENT: recipient, COUNTERSIGN_HOME: '/srv' }, /inside the home folder/],
  ])('refuse settings that would not protect the record (%#)', (settings, problem) => {
    expect(() => backupScheduleFor({ BACKUP_DIR: '/srv/backups', ...settings })).toThrow(problem);
  });

  it('have their age told by doctor', async () => {
    const { h, run } = scheduled();
    const told = async () => (await checkBackups({ COUNTERSIGN_HOME: h.home }).next()).value;
    expect(await told()).toMatchObject({ status: 'warning', message: expect.stringContaining('never') });
    h.now = new Date(Date.now() - 3 * 86_400_000);
    await run();
    expect(await told()).toMatchObject({ status: 'warning', message: expect.stringContaining('3.0 days ago') });
    h.now = new Date(Date.now() - 3_600_000);
    await run();
    expect(await told()).toEqual({ status: 'ok', message: 'The last backup was 60 min ago.' });
  });
});

describe('an encrypted backup', () => {
  it('is made and restored from the command line', async () => {
    const { h, id } = scheduled();
    const [secret, file, home] = [join(scratch(), 'key.txt'), join(scratch(), 'monday.tar.age'), scratch()];
    const setting = (await countersign(['audit', 'backup-key', '--out', secret])).stdout.trim();
    const env = { COUNTERSIGN_HOME: h.home, ...Object.fromEntries([setting.split('=')]) };
    expect((await countersign(['audit', 'backup', '--out', file], env)).status).toBe(0);
    const restoring = (...flags: string[]) =>
      countersign(['audit', 'restore', file, ...flags], { COUNTERSIGN_HOME: home });
    expect(await restoring()).toMatchObject({ status: 2, stderr: expect.stringContaining('--identity') });
    expect((await restoring('--identity', secret)).status).toBe(0);
    expect(new History(home).cases.get(id).question).toBe('May Zebulon borrow?');
  });

  it('is refused with another key, or if it was altered or cut short', async () => {
    const { schedule, run } = scheduled();
    await run();
    const file = join(schedule.folder, readdirSync(schedule.folder)[0]!);
    await expect(decryptFolder(file, (await newBackupKey()).file, scratch())).rejects.toThrow(
      /not encrypted for this key/,
    );
    await decryptFolder(file, identity, scratch());
    const bytes = readFileSync(file);
    for (const damaged of [bytes.subarray(0, -1), bytes.map((byte, index) => byte ^ Number(index === 70_000))]) {
      writeFileSync(file, damaged);
      await expect(decryptFolder(file, identity, scratch())).rejects.toThrow(/it is damaged/);
    }
  });
});
