import { describe, expect, it } from 'vitest';
import { transcriptOf } from '../../src/audit/transcript.js';
import { verifyExport } from '../../src/audit/verify/export.js';
import { verifyLedger } from '../../src/audit/verify/ledger.js';
import { verifyLive } from '../../src/audit/verify-live.js';
import { readCheckpoints, signCheckpoint } from '../../src/ledger/checkpoint.js';
import { readSnapshot } from '../../src/ledger/open.js';
import { Exported } from '../support/exports.js';
import { scratch } from '../support/files.js';
import { History, OFFICER } from '../support/history.js';
import { libraryOf } from '../support/library.js';

/** A ledger whose guards someone with the file has taken off. */
function unguarded() {
  const h = new History(scratch());
  const id = h.hold('Does 13.50% meet the minimum?');
  const triggers = h.ledger.db.prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger'").pluck().all();
  for (const name of triggers) h.ledger.db.exec(`DROP TRIGGER ${name}`);
  const problems = (trust = {}) => readSnapshot(h.home, (snapshot) => verifyLedger(snapshot, trust).problems);
  return { h, id, problems };
}

describe('the live ledger', () => {
  it('verifies while the bot goes on writing', async () => {
    const h = new History(scratch());
    h.answer('Before?');
    signCheckpoint(h.ledger, h.key, null);
    let written = 0;
    const traffic = setInterval(() => h.approve(h.hold(`Question ${written++}?`)), 20);
    const result = await verifyLive(h.home, { publicKey: h.key.publicKey }).finally(() => clearInterval(traffic));
    expect(result).toMatchObject({ ok: true, problems: [] });
    expect(written).toBeGreaterThan(0);
  });

  it.each([
    ["UPDATE events SET body = replace(body, 'UEMPLOYEE', 'UOTHER')", /^Event 1 was changed: its body/],
    ["UPDATE texts SET text = replace(text, '13.50', '15.30')", /^Case .* disagrees|^Event 1 was changed: its text/],
    ["UPDATE texts SET text = '', erased = 1 WHERE id = 1", /^Event 1 was changed: text is gone .* no erasure/],
    ["UPDATE events SET at = '2020-01-01T00:00:00.000Z' WHERE seq = 8", /^Event 8 was changed: its header/],
    ['UPDATE events SET case_id = NULL WHERE seq = 5', /^Event 5 was changed: its header/],
    ['DELETE FROM events WHERE seq = 4', /^Event 4 was removed/],
    ['DELETE FROM events WHERE seq = 8', /disagrees with its events/],
    ["UPDATE texts SET text = 'Say anything.' WHERE text LIKE 'You answer%'", /^Event 4 was changed: its text/],
    ["DELETE FROM texts WHERE text LIKE 'You answer%'", /^Event 4 was changed: its text .* removed/],
    ["UPDATE cases SET state = 'released'", /disagrees with its events in the cases table: state/],
    ["UPDATE cases SET body = replace(body, '2,500', '9,500')", /cases table: body/],
    ['DELETE FROM cases', /has events, but no row/],
    ['DELETE FROM events', /rows that no event gives/],
  ])('is broken by %s', (sql, problem) => {
    const { h, problems } = unguarded();
    expect(problems()).toEqual([]);
    h.ledger.db.exec(sql);
    expect(problems()[0]).toMatch(problem);
  });

  it('is broken by a quotation or a document’s limit that its table has lost', async () => {
    const { h, id, problems } = unguarded();
    h.answer('And then?', { thread: h.cases.get(id).thread });
    h.ledger.db.exec('DELETE FROM quotations');
    expect(problems()[0]).toContain('no row in the quotations table');

    const { home, ledger } = await libraryOf({ 'board/minutes.txt': 'The board met in May.' });
    ledger.db.exec(`UPDATE documents SET body = json_set(body, '$.info.collection', NULL)`);
    expect((await verifyLive(home)).problems).toEqual([expect.stringContaining('documents table: collection')]);
    for (const name of ledger.db.prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger'").pluck().all())
      ledger.db.exec(`DROP TRIGGER ${name}`);
    ledger.db.exec(`UPDATE events SET body = '{' WHERE type = 'document.added'`);
    expect((await verifyLive(home)).problems[0]).toContain('its body does not match');
  });

  it('is broken by a well-chained event that the rules forbid', () => {
    const { h, id, problems } = unguarded();
    const { text, hash } = h.cases.get(id).draft!;
    h.ledger.append({
      type: 'case.released',
      case: id,
      actor: OFFICER,
      data: { text, textHash: hash, release: 'approved' },
    });
    expect(problems()).toEqual([`Event 9 of case ${id}: Not allowed: a release without a quorum.`]);
    expect(transcriptOf(h.ledger.eventsOf(id), String)).toMatch(/break the rules.*Released on approval/s);
  });

  it('is shown by a checkpoint to have been replaced', async () => {
    const [{ h }, { h: replacement }] = [unguarded(), unguarded()];
    const checkpoints = readCheckpoints(signCheckpoint(h.ledger, h.key, null).data.token).map((read) => read!);
    expect(await verifyLive(replacement.home, { checkpoints })).toMatchObject({
      ok: false,
      problems: [expect.stringContaining('was rebuilt')],
    });
  });

  it('is not taken for an empty one when the folder is wrong', async () => {
    await expect(verifyLive(scratch())).rejects.toThrow(/There is no ledger/);
  });

  it('stops being verified on a signal', async () => {
    await expect(verifyLive(unguarded().h.home, { signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
  });

  it('can still be exported when broken, and the export says so', async () => {
    const { h } = unguarded();
    const sound = h.answer('A sound case?');
    h.ledger.append({ type: 'pause.changed', case: null, actor: null, data: { mode: 'off', reason: '' } });
    h.ledger.db.exec("UPDATE events SET body = 'junk' WHERE seq = 5 OR type = 'pause.changed'");
    const exported = Exported.of(h);
    expect(exported.rows().map((row) => row.case)).toEqual([sound]);
    expect(exported.read('report.html')).toContain('The record had faults');
    expect((await verifyExport(exported.folder)).problems[0]).toMatch(/^Event 5 was changed/);
  });
});
