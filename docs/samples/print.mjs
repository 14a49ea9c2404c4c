// Prints each sample in this folder to data/, and the term sheet to the sandbox's assets. Run: node docs/samples/print.mjs [PATH_TO_CHROMIUM]
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const here = new URL('.', import.meta.url);
const browser = await chromium.launch({ executablePath: process.argv[2] ?? '/usr/bin/chromium' });
try {
  const page = await browser.newPage();
  for (const source of readdirSync(here).filter((name) => name.endsWith('.html'))) {
    const folder = source === 'term_sheet.html' ? 'src/sandbox/assets' : 'data';
    const path = fileURLToPath(new URL(`../../${folder}/${source.replace(/html$/, 'pdf')}`, here));
    await page.goto(new URL(source, here).href);
    await page.pdf({ path, preferCSSPageSize: true, printBackground: true });
    console.log(path);
  }
} finally {
  await browser.close();
}
