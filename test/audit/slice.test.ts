import { expect, it } from 'vitest';
import { verifyExport } from '../../src/audit/verify/export.js';
import { trustFrom } from '../../src/cli/wiring/trust.js';
import { signCheckpoint } from '../../src/ledger/checkpoint.js';
import { Exported } from '../support/exports.js';
import { scratch } from '../support/files.js';
import { History } from '../support/history.js';

/** Five days, each with a checkpoint and an answer. A case of the second day is decided on the third. */
function week() {
  const h = new History(scratch());
  let held = '';
  const days = [1, 2, 3, 4, 5].map((day) => {
    const { token } = signCheckpoint(h.at(`2026-03-0${day}T00:00:00Z`).ledger, h.key, null).data;
    const id = h.after(3600).answer(`What was the rate on day ${day}?`);
    if (day === 2) held = h.hold('May we lend?');
    if (day === 3) h.approve(held);
    return { token, id };
  });
  const slice = () => Exported.of(h, { from: '2026-03-02', to: '2026-03-02', timeZone: 'UTC' }, { slice: true });
  return { h, days, slice };
}

it('holds the day’s cases up to their outcome, and verifies against the checkpoints at both ends', async () => {
  const { days, slice } = week();
  const exported = slice();
  expect(exported.rows().map(({ question, outcome }) => `${question} ${outcome}`)).toEqual([
    'What was the rate on day 2? released',
    'May we lend? released',
  ]);
  expect(exported.read('events.jsonl')).not.toMatch(/2026-03-05|on day [13]/);
  expect(exported.read('report.html')).toContain('It proves nothing before or after');
  const ends = [days[0].token, days[3].token];
  expect(await verifyExport(exported.folder, trustFrom({ checkpoint: ends }))).toMatchObject({ problems: [] });
  expect(exported.standalone('--checkpoint', ends.join(' ')).stdout).toContain('It is a slice');
});

it('fails against a checkpoint that it does not reach, or with a case of its day left out', async () => {
  const { h, days, slice } = week();
  expect((await verifyExport(slice().folder, trustFrom({ checkpoint: [days[4].token] }))).ok).toBe(false);
  expect(slice().standalone('--checkpoint', days[4].token).status).toBe(1);
  const hidden = slice().signAgain(h.key, (manifest) => manifest.cases.shift());
  expect((await verifyExport(hidden.folder)).problems.join()).toContain('its case was left out');
});

it('goes on to a later erasure of one of its cases, which accounts for the missing text', async () => {
  const { h, days, slice } = week();
  h.cases.erase(days[1].id, { cause: 'retention', officers: [], actor: null });
  const exported = slice();
  expect(await verifyExport(exported.folder)).toMatchObject({ problems: [] });
  expect(exported.standalone().stdout).toContain('Erasures on the record: 1');
});

it('verifies when a case that only shares its stretch of the chain is erased later', async () => {
  const { h, days, slice } = week();
  h.cases.erase(days[2].id, { cause: 'retention', officers: [], actor: null });
  const exported = slice();
  expect(await verifyExport(exported.folder)).toMatchObject({ problems: [] });
  expect(exported.standalone().status).toBe(0);
});
