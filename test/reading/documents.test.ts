import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../src/domain/package-path.js';
import { readFile } from '../../src/library/read/read-file.js';
import { hasShared, shared } from '../support/files.js';
import { analyseFile } from '../support/tables.js';

const read = (path: string) => readFile(path, readFileSync(path), { ocr: false });

describe('the sample library', () => {
  it.each([
    ['ai_tools_policy.pdf', 3, '6. Human review'],
    ['capital_policy.pdf', 2, 'Total capital | 9% | 11.5% | 13%'],
    ['travel_allowances.pdf', 1, 'Class B | Pune'],
    ['travel_allowances.pdf', 2, 'Class B | ₹4,000 | ₹1,200 | ₹800 | ₹6,000'],
    ['branch_deposits.csv', 1, 'branch, region, accounts'],
  ])('%s says that it is fictional, and page %i holds %s', async (name, page, text) => {
    const reading = await read(packagePath(`data/${name}`));
    expect(reading.pages[0]!.text).toContain('fictional');
    expect(reading.pages[page - 1]!.text).toContain(text);
    expect(reading.title).toBeTruthy();
  });
});

describe.skipIf(!hasShared)('real documents', () => {
  it.each([
    ['regulators/rbi_capital_adequacy_ucb_2025.pdf', 3, 'Tier 1[^1] UCBs'],
    ['regulators/us_ffiec_call_report_svb_2022q4.pdf', 17, 'credit card interchange fees | RIADF555 | 150,000 | 1.f.'],
    ['regulators/us_federal_register_2020_17221.pdf', 2, 'Airport in Jakarta,\nIndonesia, resulting in 189'],
    ['regulators/rbi_priority_sector_lending_2025.pdf', 9, '| [60][^7] per cent of ANBC as computed in para 6'],
    ['pdf-samples/multicolumn.pdf', 3, 'Belgium | 11.5 | 30,689 | Brussels'],
    ['pdf-samples/libreoffice-form.pdf', 1, 'First Name | Alice'],
  ])('%s p.%i reads as printed', async (path, page, text) => {
    expect((await read(shared(`data/${path}`))).pages[page - 1]!.text).toContain(text);
  });

  it('reads a PDF that is encrypted but opens without a password', async () => {
    const path = shared('data/filings/BESTBUY_2024Q2_10Q.pdf');
    expect(readFileSync(path).includes('/Encrypt')).toBe(true);
    expect((await read(path)).pages[0]!.text).toContain('SECURITIES AND EXCHANGE COMMISSION');
  });

  it('finds that the highest mean tip is on Sunday', async () => {
    const query = { operation: 'group', column: 'tip', by: 'day' };
    expect(await analyseFile('tips.csv', readFileSync(shared('data/tips.csv')), query)).toContain(
      'highest mean tip is Sun, 3.26',
    );
  });
});
