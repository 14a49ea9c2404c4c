import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium as playwright } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { median } from '../../src/domain/median.js';
import { signCheckpoint } from '../../src/ledger/checkpoint.js';
import { newKeyPem, parseSigningKey } from '../../src/ledger/key.js';
import { Exported } from '../support/exports.js';
import { chromium, scratch } from '../support/files.js';
import { everyOutcome, History } from '../support/history.js';

const h = new History(scratch());
const ids = everyOutcome(h);
const whole = Exported.of(h);

/** The words of one section of the page. */
function section(exported: Exported, id: string) {
  const markup = new RegExp(`<section id="${id}">(.*?)</section>`, 's').exec(exported.read('report.html'))![1]!;
  return markup.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
}

describe('the figures', () => {
  it('reconcile for the whole record and for a period', () => {
    expect(section(whole, 'volumes')).toContain('0 open at the start + 12 asked − 11 closed = 1 open at the end');
    const day = (date: string) => section(Exported.of(h, { from: date, to: date }), 'volumes');
    expect(day('2026-03-02')).toContain('0 open at the start + 5 asked − 4 closed = 1 open at the end');
    expect(day('2026-03-03')).toContain('1 open at the start + 3 asked − 4 closed = 0 open at the end');
    expect(day('2026-03-09')).toMatch(/1 open at the start \+ 0 asked − 0 closed = 1 open .* Open throughout/);
  });

  it('count declined cases apart from faults, and a terminal release apart from approvals', () => {
    const outcomes = section(whole, 'outcomes');
    for (const outcome of ['Approved by compliance', 'not by compliance', 'limit or pause)', 'Failed (a fault)']) {
      expect(outcomes).toContain(`${outcome} 1 9.1%`);
    }
  });

  it('show how officers decided, what spot checks missed and what it cost', () => {
    expect(section(whole, 'time')).toContain('3 decisions 10 min median 26.0 h 90th percentile');
    expect(section(whole, 'officers')).toContain('Officer UOFFICER 2 1 1 66.7% 10 min 0');
    expect(section(whole, 'officers')).toContain('Second officer USECOND 2 0 0 100.0% 5 min 1');
    expect(section(whole, 'spot-checks')).toMatch(/9.5% to 90.5% .* 50.0% miss rate 2 checked 1 missed/);
    expect(section(whole, 'cost')).toContain('$0.0180 in all $0.0015 a question 9,000 tokens sent');
  });

  it('list the exceptions of the period alone', () => {
    expect(section(whole, 'exceptions')).toMatch(
      /refused actions 1 .*your own question.* Expiries 1 .* Retractions 1 .*circular.* resumptions 2 .*A drill/,
    );
    expect(section(Exported.of(h, { from: '2026-03-04' }), 'exceptions')).toMatch(
      /Retractions 0 .*resumptions 0 Faults 1/,
    );
  });

  it('list the models and each version of a document, with their dates', () => {
    const library = new History(scratch());
    const first = library.cases.get(library.answer('A question?')).draft!.evidence.cited[0]!;
    const document = { ...first, kind: 'text' as const, collection: null, pages: 1, sheets: [] };
    const add = (sha256: string, replaces: string | null) =>
      library.ledger.append({
        type: 'document.added',
        case: null,
        actor: null,
        data: { document: { ...document, sha256 }, replaces },
      });
    add(first.sha256, null);
    library.at('2026-04-01T06:00:00Z');
    add('f'.repeat(64), first.sha256);
    const inventory = section(Exported.of(library), 'inventory');
    expect(inventory).toContain('compatible/small small-2026-01 agent 2026-03-02 2026-03-02 1');
    expect(inventory).toMatch(/in force 2026-03-02 2026-04-01 1 .* ffffffffffff in force 2026-04-01 now 0/);
  });
});

it('says on its first screen that the signing key changed', () => {
  const firm = new History(scratch());
  signCheckpoint(firm.ledger, firm.key, null);
  const header = () => /<header>.*<\/header>/s.exec(Exported.of(firm).read('report.html'))![0];
  expect(header()).not.toContain('signing key changed');
  const old = firm.key.publicKey;
  Object.assign(firm.after(60), { key: parseSigningKey(newKeyPem(), '') });
  expect(header()).toMatch(new RegExp(`The signing key changed.*${old}.*${firm.key.publicKey}`, 's'));
});

it('takes the median of an even number of values halfway between the middle two', () => {
  expect([[], [7], [10, 2], [1, 9, 2], [40, 10, 20, 1000]].map(median)).toEqual([undefined, 7, 6, 2, 30]);
});

describe.skipIf(!chromium)('in a browser', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await playwright.launch({ executablePath: chromium });
  });
  afterAll(() => browser.close());

  async function open({ folder }: Exported) {
    const page = await browser.newPage({ offline: true });
    const surprises: string[] = [];
    page.on('pageerror', (error) => surprises.push(error.message));
    page.on('console', (message) => surprises.push(message.text()));
    page.on('request', (request) => request.url().endsWith('report.html') || surprises.push(request.url()));
    await page.goto(pathToFileURL(join(folder, 'report.html')).href);
    return { page, surprises };
  }

  it('searches the cases, opens a story, and follows an exception to its case', async () => {
    const { page, surprises } = await open(whole);
    expect(await page.locator('.case').count()).toBe(12);
    await page.fill('#search', 'company SECRETARY');
    await page.click('.case > summary');
    expect(await page.innerText('.story')).toMatch(
      /Asked.*director.*Held for review.*Voted to reject.*Officer \(UOFFICER\)/s,
    );
    await page.fill('#search', '');
    await page.selectOption('#outcome', 'Released without review');
    expect(await page.locator('.case').count()).toBe(2);
    await page.click(`a[href="#case-${ids.retracted}"]`);
    expect(await page.innerText('.story')).toContain('The circular has changed.');
    expect(surprises).toEqual([]);
  });

  it('shows markup in the record as text, and prints cases that are not on screen', async () => {
    const markup = '</script><!--<img src=x onerror="console.log(1)"><b id="planted">';
    const odd = new History(scratch());
    odd.ledger.transact(() => Array.from({ length: 60 }, (_, i) => odd.ask(`Question ${i}?`)));
    const id = odd.approve(odd.hold(markup, { asker: { id: 'U1', name: markup } }), { id: 'UOFFICER', name: markup });
    odd.cases.record(id, { type: 'case.retracted', data: { reason: markup } }, { id: 'U2', name: markup });
    const { page, surprises } = await open(Exported.of(odd));
    await page.click('.case > summary');
    for (const part of ['.story', '#exceptions', '#officers']) expect(await page.innerText(part)).toContain(markup);
    expect(await page.locator('#planted, img').count()).toBe(0);
    expect(await page.locator('.case').count()).toBe(50);
    await page.evaluate("dispatchEvent(new Event('beforeprint'))");
    expect(await page.locator('.case').count()).toBe(61);
    expect(surprises).toEqual([]);
  });
});
