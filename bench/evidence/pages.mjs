// Real pages for the evidence benchmark, read by the product's own reader.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readFile } from '../../dist/library/read/read-file.js';

const FILES = [
  'regulators/rbi_capital_adequacy_ucb_2025.pdf',
  'regulators/rbi_fraud_risk_management_2024.pdf',
  'regulators/rbi_frauds_classification_2016.pdf',
  'regulators/rbi_irac_provisioning_2025.pdf',
  'regulators/rbi_priority_sector_lending_2025.pdf',
  'regulators/sebi_lodr_2015.pdf',
  'regulators/sebi_mutual_funds.pdf',
  'filings/AMAZON_2019_10K.pdf',
  'filings/BESTBUY_2023_10K.pdf',
  'filings/COSTCO_2021_10K.pdf',
  'filings/NETFLIX_2017_10K.pdf',
  'filings/NIKE_2021_10K.pdf',
  'rulebooks/adgm-01.txt',
  'rulebooks/adgm-03.txt',
  'rulebooks/adgm-06.txt',
];

/** A list of documents, each a list of its pages as passages. Readings are kept in `cache`. */
export async function loadDocuments(data, cache) {
  mkdirSync(cache, { recursive: true });
  const documents = [];
  for (const file of FILES) {
    const doc = basename(file);
    const kept = join(cache, `${doc}.json`);
    if (!existsSync(kept)) writeFileSync(kept, JSON.stringify(await readFile(doc, readFileSync(join(data, file)))));
    const { title, date, pages } = JSON.parse(readFileSync(kept, 'utf8'));
    const about = { doc, sha256: '', title: title ?? doc, date, status: 'in_force', supersededBy: null, section: null };
    documents.push(pages.map(({ text, printedPage, ocr }, at) => ({ ...about, page: at + 1, printedPage, ocr, text })));
  }
  return documents;
}
