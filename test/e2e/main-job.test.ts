import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { countersign } from '../support/cli.js';
import { hasShared, scratch, shared } from '../support/files.js';
import { buttonsOf, HIGH_STAKES, openFirm, plainTextOf, ROUTINE } from '../support/firm.js';

describe('with the offline model', () => {
  it('answers routine questions with steps, sources and a label', async () => {
    const firm = await openFirm();
    const expected = [
      [ROUTINE, 'search_documents', /\[ai_tools_policy\.pdf p\.\d\]/],
      ['Summarise page 3 of ai_tools_policy.pdf', 'summarise_section', /\[ai_tools_policy\.pdf p\.3\]/],
      ['Please summarise page 2 of the AI document', 'summarise_section', /\[ai_tools_policy\.pdf p\.2\]/],
      ['Compute 47 * 12', 'calculate', /564/],
      ['what is 1,250 x 8?', 'calculate', /10,?000/],
    ] as const;
    for (const [text, tool, result] of expected) {
      const question = firm.employee.mention(text);
      const answer = plainTextOf(await firm.reply(question, 'Not reviewed by a person'));
      expect(answer).toMatch(result);
      expect(answer).toContain('No language model wrote it');
      if (tool !== 'calculate') expect(answer).toMatch(/Source: .*ai_tools_policy\.pdf/);
      await firm.reply(question, `(${tool})`);
    }
    await firm.quiet();
    firm.expectNoFaults();
  });

  it('holds a verdict until an officer approves, and exports the decision', async () => {
    const firm = await openFirm();
    const question = firm.employee.mention(HIGH_STAKES);
    await firm.reply(question, 'Held for compliance review');
    const card = await firm.card(question);
    await firm.quiet();
    for (const shown of [
      HIGH_STAKES,
      'Employee',
      'Why it was held',
      '13.50%',
      'capital_policy.pdf',
      'calculate_ratio',
    ]) {
      expect(plainTextOf(card)).toContain(shown);
    }
    expect(firm.employee.seenText()).not.toContain('13.5');

    await firm.officer.click(card, 'Approve');
    const answer = await firm.reply(question, 'Reviewed and approved by compliance');
    expect(plainTextOf(answer)).toContain('13.50%');
    await firm.reply(question, /calculate_ratio.*13\.50%/);
    expect(buttonsOf(await firm.card(question, /Approved.* by Officer/))).not.toContain('Approve');

    const out = join(scratch(), 'export');
    expect((await countersign(['audit', 'export', '--out', out], firm.settings())).status).toBe(0);
    const [row] = parse(readFileSync(join(out, 'decisions.csv')), { bom: true });
    const [, decision] = parse(readFileSync(join(out, 'decisions.csv')), { bom: true });
    expect(row).toContain('outcome');
    expect(decision).toEqual(expect.arrayContaining([HIGH_STAKES, 'released']));
    expect((await countersign(['audit', 'verify', out])).status).toBe(0);
    expect((await countersign(['audit', 'verify'], firm.settings())).status).toBe(0);
    firm.expectNoFaults();
  });

  it('withholds a rejected draft for good, and tells the asker why', async () => {
    const firm = await openFirm();
    const question = firm.employee.mention(
      'Capital is 2,200 and risk-weighted assets are 16,000. Is the ratio above the 9% minimum?',
    );
    const card = await firm.card(question);
    expect(plainTextOf(card)).toContain('13.75%');
    await firm.officer.click(card, 'Reject');
    await firm.slack.waitFor(() => firm.officer.modal());
    expect(
      await firm.officer.submit({ Reason: 'Use the audited figures.', 'Internal note': 'Second time today.' }),
    ).toEqual({});

    await firm.reply(question, 'Use the audited figures.');
    await firm.card(question, /Rejected.* by Officer/);
    await firm.quiet();
    expect(firm.employee.seenText()).not.toMatch(/13\.75|Second time today/);
    firm.expectNoFaults();
  });

  it.skipIf(!hasShared)(
    'cites the right page among real regulations',
    async () => {
      const docs = scratch();
      for (const name of readdirSync(shared('data/regulators')).filter((file) =>
        /^rbi_(capital|fraud|irac)/.test(file),
      ))
        copyFileSync(shared(`data/regulators/${name}`), join(docs, name));
      const firm = await openFirm({ settings: { COUNTERSIGN_DOCS: docs } });
      const question = firm.employee.mention('What CRAR must a Tier 2 urban co-operative bank keep?');
      const answer = await firm.reply(question, 'Not reviewed by a person');
      expect(plainTextOf(answer)).toContain('[rbi_capital_adequacy_ucb_2025.pdf p.3]');
    },
    300_000,
  );
});
