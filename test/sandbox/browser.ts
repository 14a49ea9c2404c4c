import { chromium as launcher } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { chromium } from '../support/files.js';

/** Opens the sandbox's page. The test fails if the page throws, breaks its CSP or asks anything of another host. */
export async function openPage(url: string) {
  const browser = await launcher.launch({ executablePath: chromium });
  const page = await browser.newPage({
    viewport: { width: 1360, height: 860 },
    locale: 'en-GB',
    timezoneId: 'UTC',
  });
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) faults.push(message.text());
  });
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  const press = (name: string) => page.getByRole('button', { name, exact: true }).last().click();
  const type = async (text: string) => {
    const box = page.getByRole('textbox', { name: 'Message', exact: true });
    await box.fill(text);
    await box.press('Enter');
  };
  return { page, press, type };
}
