import { expect, it } from 'vitest';
import { runFaults } from '../../bench/faults/harness.mjs';
import { scratch } from '../support/files.js';

it('loses nothing, repeats nothing and leaks nothing through kills and faults', async () => {
  const report = await runFaults({ home: scratch(), questions: 60, kills: 4, seed: 1, patienceMs: 120_000 });
  expect(report.breaches).toEqual({
    lost: [],
    answeredTwice: [],
    leaked: [],
    notErased: [],
    decisionsNotDelivered: [],
  });
  expect(report.ledger).toMatchObject({ ok: true });
  expect([...report.botFaults, ...report.hazards]).toEqual([]);
  expect(Object.keys(report.endings)).toEqual(expect.arrayContaining(['released: approved', 'rejected']));
  expect(Object.keys(report.injected)).toContain('Slack: response dropped after effect');
}, 600_000);
