import type { FileWriter } from '../files.js';
import type { Cell, Table } from './tables.js';
import { ZipWriter } from './zip.js';

const CELL_LENGTH = 32_767;
const CUT = '… [cut to fit a cell; decisions.csv has the whole text]';
const WIDE = /^(question|reasons?|draft|released_text|outcome_in_words|sources)$/;

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

const relations = (...targets: [kind: string, target: string][]): string =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map(([kind, target], i) => `<Relationship Id="rId${i + 1}" Type="${RELATIONS}/${kind}" Target="${target}"/>`)
    .join('')}</Relationships>`;

const FIXED_PARTS = {
  '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types">
    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
    <Default Extension="xml" ContentType="application/xml"/>
    <Override PartName="/xl/workbook.xml" ContentType="${TYPE}.sheet.main+xml"/>
    <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPE}.worksheet+xml"/>
    <Override PartName="/xl/styles.xml" ContentType="${TYPE}.styles+xml"/></Types>`,
  '_rels/.rels': relations(['officeDocument', 'xl/workbook.xml']),
  'xl/_rels/workbook.xml.rels': relations(['worksheet', 'worksheets/sheet1.xml'], ['styles', 'styles.xml']),
  'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}">
    <sheets><sheet name="Decisions" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  'xl/styles.xml': `<styleSheet ${MAIN}>
    <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
    <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
    <borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
    <cellXfs count="3"><xf/><xf numFmtId="49" applyNumberFormat="1" quotePrefix="1"/><xf fontId="1" applyFont="1"/></cellXfs>
    <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
};

/** Places in `cellXfs` above. Text is marked as such, so that it stays text even when someone edits the cell. */
const STYLE = { text: 1, heading: 2 };

/** An .xlsx written a row at a time. write-excel-file holds the whole sheet in memory, which a large export cannot. */
export class Workbook {
  readonly #zip: ZipWriter;
  readonly #letters: string[];
  #rows = 0;
  #pending = '';

  constructor(file: FileWriter, { columns }: Table) {
    this.#zip = new ZipWriter(file);
    this.#letters = columns.map((_, index) => columnLetters(index));
    for (const [name, xml] of Object.entries(FIXED_PARTS)) {
      this.#zip.begin(name);
      this.#zip.write(XML + xml);
    }
    const widths = columns.map(
      ({ name }, i) => `<col min="${i + 1}" max="${i + 1}" width="${WIDE.test(name) ? 50 : 25}" customWidth="1"/>`,
    );
    this.#zip.begin('xl/worksheets/sheet1.xml');
    this.#zip.write(`${XML}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">
      <pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
      <cols>${widths.join('')}</cols><sheetData>`);
    this.add(
      columns.map(({ name }) => name),
      STYLE.heading,
    );
  }

  add(row: readonly Cell[], style = STYLE.text): void {
    const number = ++this.#rows;
    const cells = row.map((cell, index) => cellXml(`${this.#letters[index]}${number}`, cell, style));
    this.#pending += `<row r="${number}">${cells.join('')}</row>`;
    // Compressing a row at a time is slow.
    if (this.#pending.length < 1 << 18) return;
    this.#zip.write(this.#pending);
    this.#pending = '';
  }

  end(): void {
    this.#zip.write(
      `${this.#pending}</sheetData><autoFilter ref="A1:${this.#letters.at(-1)}${this.#rows}"/></worksheet>`,
    );
    this.#zip.end();
  }
}

function columnLetters(index: number): string {
  return (index < 26 ? '' : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}

function cellXml(place: string, cell: Cell, style: number): string {
  if (typeof cell === 'number') return `<c r="${place}"><v>${cell}</v></c>`;
  if (!cell) return '';
  const text = cell.length > CELL_LENGTH ? cell.slice(0, CELL_LENGTH - CUT.length).toWellFormed() + CUT : cell;
  return `<c r="${place}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${escapeXml(text)}</t></is></c>`;
}

/** XML cannot hold most control characters. Excel spells them _xHHHH_, so a text that looks so is escaped too. */
function escapeXml(text: string): string {
  return text
    .replace(
      /_(?=x[0-9a-f]{4}_)|[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]/giu,
      (c) => `_x${c.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    )
    .replace(/[&<>\r]/g, (c) => `&#${c.charCodeAt(0)};`);
}
