import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { exportFileName, exportFolder } from '../../src/audit/archive.js';
import { requireKnownDocument } from '../../src/audit/examiner.js';
import { parseFilter } from '../../src/audit/filter.js';
import { verifyExport } from '../../src/audit/verify/export.js';
import { recordApprovers, whoCouldApprove } from '../../src/audit/who.js';
import type { Directory } from '../../src/cases/directory.js';
import { parsePolicy } from '../../src/policy/load.js';
import { countersign } from '../support/cli.js';
import { Exported } from '../support/exports.js';
import { scratch, wordsFoundIn } from '../support/files.js';
import { ANALYST, AUDITOR, EMPLOYEE, History } from '../support/history.js';

const casesIn = (exported: Exported) => exported.rows().map((row) => row.case);
const filterOf = (fields: object) => parseFilter({ timeZone: 'UTC', ...fields });

describe('everything about a customer', () => {
  const h = new History(scratch());
  const ids = {
    asked: h.answer('May RAVI\nKumar, Aadhaar 2345 6789 0123, open an account?', { thread: '1.1', draft: 'See.' }),
    followUp: h.answer('And a loan?', { thread: '1.1', earlier: ['May RAVI\nKumar open an account?'] }),
    rejected: h.reject(h.hold('May we lend?'), 'Not to Ravi Kumar’s firm.'),
    namesake: h.answer('Is Ravindra Kumar a director of 12345 6789 01234?'),
    hindi: h.answer('क्या रवि का खाता बंद है?'),
  };

  it.each<[string, (keyof typeof ids)[]]>([
    ['ravi kumar', ['asked', 'followUp', 'rejected']],
    ['234567890123', ['asked']],
    ['2345-6789-0123', ['asked']],
    ['रवि', ['hindi']],
    ['regulated firm', []],
    ['(.*) xx', []],
  ])('finds %s wherever a case mentions it, as whole words', async (about, names) => {
    const exported = Exported.of(h, { about });
    expect(casesIn(exported)).toEqual(names.map((name) => ids[name]));
    expect((await verifyExport(exported.folder)).problems).toEqual([]);
  });

  it('refuses a blank, which would otherwise export every customer', () => {
    for (const about of ['', ' ', '%']) expect(() => filterOf({ about })).toThrow(/about: give a name/);
  });

  it("keeps the name out of the file's name and out of other examiners' exports", async () => {
    const request = { ledger: h.ledger, key: h.key, withSources: false, actor: AUDITOR };
    const filter = filterOf({ about: 'Ravindra' });
    const result = await exportFolder({ ...request, filter, folder: scratch() });
    expect(h.ledger.latest('export.made')?.data.about).toBe('Ravindra');
    expect(exportFileName(filter, result, h.now)).toMatch(/^countersign-export-2026-03-02-search-\w{8}\.zip$/);
    expect(wordsFoundIn(Exported.of(h, { outcome: 'rejected' }).folder, ['Ravindra'])).toEqual([]);
  });
});

describe('every answer that relied on a document', () => {
  const h = new History(scratch());
  const first = h.answer('What is the allowance?');
  const passage = h.cases.get(first).draft!.evidence.cited[0]!;
  const add = (version: object, replaces: string | null = null) => {
    const document = { ...passage, kind: 'text' as const, collection: null, pages: 1, sheets: [], ...version };
    h.ledger.append({ type: 'document.added', case: null, actor: null, data: { document, replaces } });
    return { steps: [{ passages: [{ ...passage, ...version }] }] };
  };
  add({});
  const second = h.answer('And now?', add({ doc: 'hr/travel-2027.txt', sha256: 'a'.repeat(64) }, passage.sha256));
  h.answer('And capital?', add({ doc: 'capital.pdf', title: 'Capital', sha256: 'b'.repeat(64) }));

  it.each(['travel.txt', 'TRAVEL', 'travel-2027.txt', 'Travel allowances'])(
    'is found by %s, in each version',
    (cites) => {
      expect(casesIn(Exported.of(h, { cites }))).toEqual([first, second]);
    },
  );

  it('is found in one version by its hash', () => {
    expect(casesIn(Exported.of(h, { cites: 'a'.repeat(12) }))).toEqual([second]);
  });

  it('is refused for a name that the library never had', () => {
    expect(() => requireKnownDocument(h.ledger, filterOf({ cites: 'travle.txt' }))).toThrow(/never held/);
  });
});

describe('who could approve', () => {
  const policy = parsePolicy(null, { fill: { channel: 'C0COMPLIANCE', approvers: ['U0HEADOFCO', 'S0OFFICERS'] } });
  const directoryOf = (group: string[]) =>
    ({
      people: async ([id]: string[]) => (id === 'S0OFFICERS' ? [...group] : [id]),
      member: async (id: string) => ({ id, name: id.toLowerCase() }),
    }) as unknown as Directory;

  it("is told for a day, with each change of a user group's members", async () => {
    const h = new History(scratch());
    await recordApprovers(h.ledger, policy, directoryOf(['U0FIRST']));
    await recordApprovers(h.at('2026-03-03T06:00:00Z').ledger, policy, directoryOf(['U0FIRST']));
    await recordApprovers(h.at('2026-03-05T06:00:00Z').ledger, policy, directoryOf(['U0SECOND']));
    const who = (on: string) => countersign(['audit', 'who', '--on', on], { COUNTERSIGN_HOME: h.home });
    const [before, during] = [(await who('2026-03-04')).stdout, (await who('5 Mar 2026')).stdout];
    expect(before).toMatch(/needed 1 to approve.*• u0headofco \(U0HEADOFCO\).*user group S0OFFICERS: u0first/s);
    expect(before).not.toContain('U0SECOND');
    expect(during).toMatch(/U0FIRST.*From 2026-03-05.*U0SECOND/s);
    expect(await who('2999-01-01')).toMatchObject({ status: 2, stderr: expect.stringContaining('has not come yet') });
  });

  it('is told from the policy and the votes for a day before user groups were recorded', () => {
    const h = new History(scratch());
    const append = (type: any, data: any) => h.ledger.append({ type, case: null, actor: null, data });
    const old = parsePolicy('tiers:\n  - name: high\n    quorum: 2', { fill: { approvers: ['S0OFFICERS'] } });
    append('policy.loaded', { version: old.version, text: old.text });
    append('bot.started', { version: '1.0.0', models: [], embeddings: 'none', policy: old.version, skipped: [] });
    h.approve(h.hold('May we?'));
    append('format.changed', { from: 1, to: 2 });
    const people = [{ id: 'UOFFICER', name: 'Officer' }, { id: 'USECOND' }];
    expect(whoCouldApprove(h.ledger, { start: null, end: null })).toMatchObject([
      { complete: false, tiers: [{ name: 'high', quorum: 2, approvers: [{ id: 'S0OFFICERS', people }] }] },
    ]);
  });
});

it('puts no word of a case outside the filter in an export, however a follow-up quoted it', async () => {
  const asking = fc.record({ mine: fc.boolean(), thread: fc.integer({ min: 1, max: 2 }), cut: fc.nat(80) });
  const property = fc.asyncProperty(fc.array(asking, { minLength: 2, maxLength: 6 }), async (askings) => {
    const h = new History(scratch());
    const words = askings.map((_, index) => `zq${index}word`);
    for (const [index, { mine, thread, cut }] of askings.entries()) {
      // Every question opens the same way, and the model is shown, and repeats, only the end of each.
      const before = words.slice(0, index).filter((_, earlier) => askings[earlier]!.thread === thread);
      const earlier = before.map((word) => `${'the same opening '.repeat(5)}${word}`.slice(cut));
      const steps = [{ tool: 'search_documents', arguments: { query: earlier }, result: `No ${earlier}.` }];
      const asker = mine ? EMPLOYEE : ANALYST;
      h.answer(`${'the same opening '.repeat(5)}${words[index]}`, { asker, thread: `1.${thread}`, earlier, steps });
    }
    const exported = Exported.of(h, { user: EMPLOYEE.id });
    h.ledger.close();
    expect(wordsFoundIn(exported.folder, words)).toEqual(words.filter((_, index) => askings[index]!.mine));
    expect((await verifyExport(exported.folder)).problems).toEqual([]);
  });
  await fc.assert(property, { seed: 12, numRuns: 15 });
});
