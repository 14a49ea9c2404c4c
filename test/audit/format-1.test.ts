import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { verifyExport } from '../../src/audit/verify/export.js';
import { verifyLedger } from '../../src/audit/verify/ledger.js';
import { trustFrom } from '../../src/cli/wiring/trust.js';
import { packagePath } from '../../src/domain/package-path.js';
import { readSnapshot } from '../../src/ledger/open.js';
import { Exported } from '../support/exports.js';
import { scratch } from '../support/files.js';
import { History } from '../support/history.js';

// Firms keep these for years. If a test here fails, add a migration or a new format: never make the fixtures again.
const fixture = (name: string) => packagePath(`test/fixtures/format-1/${name}`);
const trust = trustFrom({ checkpoint: [fixture('checkpoint.txt')] });

it('verifies an export in format 1', async () => {
  expect(await verifyExport(fixture('export'), trust)).toMatchObject({ ok: true, cases: 12, problems: [] });
});

it('opens a ledger in format 1, exports the same decisions, and goes on from it', () => {
  const home = scratch();
  copyFileSync(fixture('ledger.db'), join(home, 'ledger.db'));
  const h = new History(home);
  const [now, then] = [Exported.of(h).rows(), new Exported(fixture('export')).rows()];
  expect(now).toMatchObject(then);
  // New columns come last, so a reader that counts columns keeps working.
  expect(Object.keys(now[0]!).join()).toMatch(new RegExp(`^${Object.keys(then[0]!).join()}`));
  h.approve(h.cases.inState('held')[0]!.id);
  expect(readSnapshot(home, (snapshot) => verifyLedger(snapshot, trust)).problems).toEqual([]);
});
