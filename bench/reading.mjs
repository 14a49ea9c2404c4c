// Reads a folder of PDFs on one thread, beside pdf-parse's plain text, and compares each page's figures with pdftotext's.
// Run: node bench/reading.mjs [FOLDER]. It needs Poppler's pdftotext.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readFile } from '../dist/library/read/read-file.js';

const folder = process.argv[2] ?? '../shared/data/regulators';
const paths = readdirSync(folder)
  .filter((name) => /\.pdf$/i.test(name))
  .map((name) => join(folder, name));
const { PDFParse } = await import('pdf-parse');

const READERS = {
  async Countersign(path) {
    return (await readFile(path, readFileSync(path), { ocr: false })).pages.map((page) => page.text);
  },
  async 'pdf-parse'(path) {
    const parser = new PDFParse({ data: readFileSync(path) });
    const { pages } = await parser.getText();
    await parser.destroy();
    return pages.map((page) => page.text);
  },
};

const figuresIn = (text = '') => new Set(text.match(/\d+(?:[.,]\d+)*/g));
const totals = Object.entries(READERS).map(([name, read]) => ({
  name,
  read,
  pages: 0,
  seconds: 0,
  found: 0,
  extra: 0,
}));
let expected = 0;
for (const [turn, path] of paths.entries()) {
  const poppler = execFileSync('pdftotext', ['-layout', path, '-'], { encoding: 'utf8', maxBuffer: 1 << 28 });
  const reference = poppler.split('\f').map(figuresIn);
  expected += reference.reduce((sum, figures) => sum + figures.size, 0);
  // The readers share pdf.js, and whichever goes second finds it warm.
  for (const total of turn % 2 ? totals.toReversed() : totals) {
    const started = performance.now();
    const pages = await total.read(path);
    total.seconds += (performance.now() - started) / 1000;
    total.pages += pages.length;
    for (const [index, text] of pages.entries()) {
      for (const figure of figuresIn(text)) total[reference[index].has(figure) ? 'found' : 'extra']++;
    }
  }
}

console.log(
  `| reader | pages | pages a second | of pdftotext's ${expected} figures | other figures |\n|---|---|---|---|---|`,
);
for (const { name, pages, seconds, found, extra } of totals) {
  console.log(
    `| ${name} | ${pages} | ${Math.round(pages / seconds)} | ${((100 * found) / expected).toFixed(2)}% | ${extra} |`,
  );
}
