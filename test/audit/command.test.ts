import { join } from 'node:path';
import { expect, it } from 'vitest';
import { eventsOfReference } from '../../src/audit/find-case.js';
import { countersign } from '../support/cli.js';
import { Exported } from '../support/exports.js';
import { scratch } from '../support/files.js';
import { everyOutcome, History } from '../support/history.js';

const h = new History(scratch());
const ids = everyOutcome(h);
const audit = (...args: string[]) => countersign(['audit', ...args], { COUNTERSIGN_HOME: h.home });
const elsewhere = (...args: string[]) => countersign(['audit', ...args], { COUNTERSIGN_HOME: scratch() });

it('exports, and verifies on a machine that has only the export, the key and a checkpoint', async () => {
  const out = join(scratch(), 'march');
  const [token, key] = [(await audit('checkpoint')).stdout, (await audit('key')).stdout];
  const exported = await audit('export', '--out', out, '--outcome', 'rejected', '--time-zone', 'Asia/Kolkata');
  expect(exported.stdout).toContain('Exported 1 case');
  expect(h.ledger.latest('export.made')?.data.filter).toEqual({ outcome: 'rejected', timeZone: 'Asia/Kolkata' });

  const verified = await elsewhere('verify', out, '--key', key, '--checkpoint', token, '--json');
  expect(verified.lines()).toMatchObject([{ ok: true, events: h.ledger.head().seq - 1, problems: [] }]);
  expect(verified.status).toBe(0);

  new Exported(out).edit('decisions.csv', (csv) => csv.replace('director', 'customer'));
  expect(await elsewhere('verify', out)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('decisions.csv was changed'),
  });
});

it('verifies the live ledger', async () => {
  expect((await audit('verify', '--json')).lines()).toEqual([{ ok: true, events: h.ledger.head().seq, problems: [] }]);
});

it('exits with 2 on an ambiguous date', async () => {
  const refused = await audit('export', '--out', scratch(), '--from', '03/04/2026');
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('ambiguous') });
});

it("prints a case's transcript from its short reference", async () => {
  const { stdout } = await audit('show', ids.edited.slice(0, 8), '--time-zone', 'UTC');
  expect(stdout).toContain(`Case ${ids.edited}: Edited, then approved by compliance`);
  expect(stdout).toMatch(
    /04:02:00 \+00:00 · event \d+ · Employee \(UEMPLOYEE\) · Asked\n {2}\| May we waive the penalty\?/,
  );
  expect(stdout).toMatch(
    /Tool search_documents.*Draft edited\n {2}\| Only the board.*Released on approval, as edited/s,
  );
});

it('refuses a reference that names no case, or several', () => {
  const other = new History(scratch());
  for (const id of ['abc1', 'abc2']) other.ledger.append({ type: 'case.expired', case: id, actor: null, data: {} });
  expect(() => eventsOfReference(other.ledger, 'abd')).toThrow(/no case abd/);
  expect(() => eventsOfReference(other.ledger, 'ABC')).toThrow(/More than one/);
});
