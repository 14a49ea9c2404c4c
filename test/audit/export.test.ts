import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { describe, expect, it } from 'vitest';
import { exportArchive, exportFolder } from '../../src/audit/archive.js';
import { filesUnder } from '../../src/audit/files.js';
import { verifyExport } from '../../src/audit/verify/export.js';
import { sha256 } from '../../src/domain/hash.js';
import { Exported } from '../support/exports.js';
import { scratch } from '../support/files.js';
import { ANALYST, AUDITOR, everyOutcome, History, PAGE } from '../support/history.js';

const h = new History(scratch());
const ids = everyOutcome(h);
const whole = Exported.of(h);
const rowOf = (id: string) => whole.rows().find((row) => row.case === id);
const sheetOf = async ({ folder }: Exported) =>
  (await readWorkbook(join(folder, 'decisions.xlsx'), { trim: false }))[0]!.data;

describe('decisions.csv', () => {
  it('has a row a case, in the order asked', () => {
    expect(whole.rows().map((row) => row.case)).toEqual(Object.values(ids));
  });

  it('tells who asked what, and who decided, when and why', () => {
    expect(rowOf(ids.rejected)).toMatchObject({
      asked_at: '2026-03-02 09:32:00 +05:30',
      asker_id: ANALYST.id,
      asker_name: ANALYST.name,
      channel_name: 'credit',
      question: 'May we lend to a director?',
      tier: 'high',
      reasons: 'It asks whether a limit is met.',
      draft: expect.stringContaining('₹2,500'),
      released_text: '',
      outcome: 'rejected',
      decided_by_id: 'UOFFICER',
      decided_by_name: 'Officer',
      decided_at: '2026-03-03 11:30:00 +05:30',
      reason: 'Ask the company secretary.',
      model: 'compatible/small',
      sources: 'Travel allowances · 2026-01 · travel.txt p.1',
      input_tokens: '1000',
      cost_usd: '0.002',
    });
  });

  it("keeps the model's draft beside an officer's edit, and a lapsed vote in votes.csv", () => {
    expect(rowOf(ids.edited)).toMatchObject({
      draft: expect.stringContaining('In reply to'),
      released_text: 'Only the board may waive it.',
      decided_by_id: 'UOFFICER\nUSECOND',
    });
    const votes = whole.rows('votes.csv').filter((vote) => vote.case === ids.edited);
    expect(votes.map((vote) => `${vote.officer_id} ${vote.lapsed}`)).toEqual([
      'USECOND yes',
      'UOFFICER no',
      'USECOND no',
    ]);
  });

  it("never shows a terminal release as compliance's decision", () => {
    expect(rowOf(ids.terminal)).toMatchObject({ release: 'terminal', decided_by_id: '', decided_at: '' });
  });

  it('is marked as UTF-8 for Excel, and matches decisions.xlsx', async () => {
    expect(whole.read('decisions.csv')).toMatch(/^\uFEFFcase,.*\r\n/);
    expect(rowOf(ids.missed)?.question).toBe('यात्रा भत्ता ₹ में कितना है?');
    const cells = (await sheetOf(whole)).map((row) => row.map((cell) => String(cell ?? '')));
    expect(cells).toEqual([Object.keys(whole.rows()[0]!), ...whole.rows().map(Object.values)]);
  });

  it('has every field explained in the guide', () => {
    for (const field of Object.keys(whole.rows()[0]!)) expect(whole.read('GUIDE.md')).toContain(`| ${field} |`);
  });

  it('lets no cell run as a formula, and loses no text', async () => {
    const formulas = ['=1+1', '+1', '-1+2', '@SUM(A1)', ' \u200b=1', '\t=1', '＝1', '="a","b"\n=2'];
    const awkward = new History(scratch());
    for (const question of [...formulas, 'bell\u0007 <b>&amp;\u2028', 'x'.repeat(40_000)]) awkward.ask(question);
    const exported = Exported.of(awkward);
    const questions = exported.rows().map((row) => row.question);
    expect(questions).toEqual([...formulas.map((text) => `'${text}`), 'bell\u0007 <b>&amp;\u2028', 'x'.repeat(40_000)]);

    const cells = (await sheetOf(exported)).slice(1).map((row) => String(row[7]));
    expect(cells.slice(0, formulas.length)).toEqual(formulas);
    expect(cells.at(-1)).toHaveLength(32_767);
    expect((await verifyExport(exported.folder)).ok).toBe(true);
    expect(exported.standalone().status).toBe(0);
  });
});

describe('a filter', () => {
  it.each<[object, (keyof typeof ids)[]]>([
    [{ from: '2026-03-03', to: '2026-03-03' }, ['rejected', 'expired', 'retracted', 'declined']],
    [{ to: '2026-03-01', timeZone: 'America/New_York' }, ['routine', 'missed', 'approved', 'rejected', 'edited']],
    [{ user: ANALYST.id }, ['missed', 'rejected']],
    [{ channel: '#credit', outcome: 'released' }, ['missed']],
    [{ outcome: 'approved' }, ['approved', 'edited']],
    [{ outcome: 'failed' }, ['failed']],
    [{ outcome: 'open' }, ['waiting']],
    [{ from: '2027-01-01' }, []],
  ])('of %o selects its cases, verifies, and discloses no other', async (filter, names) => {
    const exported = Exported.of(h, filter);
    expect(exported.rows().map((row) => row.case)).toEqual(names.map((name) => ids[name]));
    expect(await verifyExport(exported.folder)).toMatchObject({ ok: true, events: h.ledger.head().seq });
    const everything = filesUnder(exported.folder)
      .map((name) => exported.read(name))
      .join();
    for (const [name, id] of Object.entries(ids)) {
      for (const text of [id, h.cases.get(id).question])
        expect(everything.includes(text)).toBe(names.includes(name as any));
    }
  });

  it("withholds the turns of a follow-up's prompt that quote a case left out", async () => {
    const thread = new History(scratch());
    const earlier = ['What is the "secret"\nlimit?', 'The limit is 77 crore.'];
    thread.answer(earlier[0]!, { thread: '1.1', draft: earlier[1], asker: ANALYST });
    thread.answer('And for a branch?', { thread: '1.1', earlier: [...earlier, JSON.stringify(earlier)] });
    const exported = Exported.of(thread, { user: 'Employee' });
    expect(exported.read('events.jsonl')).toContain('"question":"And for a branch?"');
    for (const name of filesUnder(exported.folder)) expect(exported.read(name)).not.toMatch(/secret|77 crore/);
    expect((await verifyExport(exported.folder)).ok).toBe(true);
    expect(exported.standalone().status).toBe(0);
    expect(Exported.of(thread).manifest.withheldTexts).toEqual([]);
  });
});

describe('an export', () => {
  function request() {
    const history = new History(scratch());
    history.answer('A question?');
    mkdirSync(join(history.home, 'originals'));
    writeFileSync(join(history.home, 'originals', sha256(PAGE)), PAGE);
    return { ledger: history.ledger, key: history.key, filter: { timeZone: 'UTC' }, withSources: true, actor: AUDITOR };
  }

  it('comes as one zip with its sources, which verifies and is recorded', async () => {
    const [asked, outFile, folder] = [request(), join(scratch(), 'export.zip'), scratch()];
    expect(await exportArchive({ ...asked, outFile })).toMatchObject({ cases: 1, problems: [] });
    expect(readdirSync(dirname(outFile))).toEqual(['export.zip']);
    mkdirSync(join(folder, 'sources'));
    for (const [name, bytes] of Object.entries(unzipSync(readFileSync(outFile))))
      writeFileSync(join(folder, name), bytes);

    const unzipped = new Exported(folder);
    expect((await verifyExport(folder, { publicKey: asked.key.publicKey })).ok).toBe(true);
    expect(unzipped.read(`sources/${sha256(PAGE).slice(0, 12)}-travel.txt`)).toBe(PAGE);
    expect(asked.ledger.latest('export.made')).toMatchObject({
      actor: AUDITOR,
      data: { cases: 1, filter: { withSources: 'yes' }, manifestHash: sha256(unzipped.read('manifest.json')) },
    });
  });

  it('says so when a cited original is gone', () => {
    expect(Exported.of(h, {}, { withSources: true }).manifest.problems).toEqual([
      expect.stringMatching(/original of travel.txt .* missing/),
    ]);
  });

  it('never overwrites a folder that holds something', async () => {
    const folder = scratch();
    writeFileSync(join(folder, 'notes.txt'), 'mine');
    await expect(exportFolder({ ...request(), folder })).rejects.toThrow(/not an empty folder/);
    expect(readdirSync(folder)).toEqual(['notes.txt']);
  });

  it('is not left behind if it cannot be recorded', async () => {
    const [asked, folder] = [request(), scratch()];
    asked.ledger.db.pragma('query_only = ON');
    await expect(exportFolder({ ...asked, folder })).rejects.toThrow(/readonly/);
    expect(readdirSync(folder)).toEqual([]);
  });
});
