import { expect, it } from 'vitest';
import { History } from '../support/history.js';
import { SUM, smallFirm } from '../support/small-firm.js';

it('starts on a long record before all of it is verified, stops at an old break, and stays stopped at a restart', async () => {
  const firm = await smallFirm({ started: false });
  const { ledger } = firm;
  new History(firm.home).answer('An early question');
  ledger.transact(() => {
    for (let n = 0; n < 16_000; n++)
      ledger.append({ type: 'examples.taken', case: null, actor: null, data: { questions: n } });
  });
  ledger.db.exec(`DROP TRIGGER events_no_update; UPDATE events SET at = '2020-01-01T00:00:00.000Z' WHERE seq = 2`);

  await firm.start();
  expect(firm.logs.map(({ message }) => message)).toContain('latest events verified');
  await firm.inCompliance('Event 2 was changed');
  await firm.reply(firm.employee.mention(SUM), 'failed verification');
  await firm.start();
  expect(firm.events('ledger.broken')).toHaveLength(2);
});
