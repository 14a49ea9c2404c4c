import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Case } from '../../cases/case.js';
import { caseTagOf, type Header } from '../../ledger/header.js';
import { parseEventLine } from '../export/event-line.js';
import { EVENTS_FILE, type ExportManifest } from '../export/manifest.js';
import { TABLES } from '../export/tables.js';
import { readLines } from '../files.js';
import { isFiltered, isWithin, matchesCase, type Period, periodOf, picksAmongCases } from '../filter.js';
import { localTimeIn } from '../local-time.js';
import { CaseCheck, type CaseSpan, NO_TEXT } from './case-check.js';
import { TableCheck } from './table-check.js';

/** The half of verifying an export that is meaning: its cases are whole and lawful, and its tables follow from them. */
export function checkExportCases({ folder, manifest }: { folder: string; manifest: ExportManifest }): string[] {
  if (!existsSync(join(folder, EVENTS_FILE))) return [];
  const time = localTimeIn(manifest.filter.timeZone);
  const tables = TABLES.map((table) => new TableCheck(manifest.format === 1 ? table.inFormat1() : table, time));
  const disclosure = new DisclosureCheck(manifest, (c) => {
    for (const table of tables) table.add(c);
  });
  readLines(join(folder, EVENTS_FILE), (line) => {
    const event = parseEventLine(line);
    if (event) disclosure.add(event.header, event.readable);
  });
  const problems = disclosure.problems();
  return problems.length > 0 ? problems : tables.flatMap((table) => table.compare(folder, manifest.cases));
}

/** Checks that an export shows all that its signed filter and list of cases promise. */
class DisclosureCheck {
  readonly #cases: CaseCheck;
  readonly #listed: Map<string | null, CaseSpan>;
  /** Listed cases whose last event has not come yet. */
  readonly #awaited: Set<string>;
  /** The tags of cases that were asked but are not listed. */
  readonly #unlisted = new Set<string | null>();
  readonly #period: Period;

  constructor(
    private readonly manifest: ExportManifest,
    onWhole: (c: Case) => void,
  ) {
    this.#listed = new Map(manifest.cases.map((listed) => [caseTagOf(listed.id), listed]));
    this.#awaited = new Set(manifest.cases.map(({ id }) => id));
    this.#period = periodOf(manifest.filter);
    // No table is derived from a repeated text.
    this.#cases = new CaseCheck(
      NO_TEXT,
      (c) => {
        this.#awaited.delete(c.id);
        if (!matchesCase(manifest.filter, c))
          this.#cases.problems.add(`Case ${c.id} does not match the signed filter.`);
        onWhole(c);
      },
      isFiltered(manifest.filter),
    );
  }

  add(header: Header, body: Buffer | null): void {
    const listed = this.#listed.get(header.caseTag);
    if (!listed) {
      this.#addUnlisted(header, body);
    } else if (body !== null && header.seq <= listed.last) {
      this.#cases.add(header, body, listed);
    } else {
      const fault = body === null ? 'its body is missing' : "comes after the case's last event in the manifest";
      this.#cases.problems.add(`Event ${header.seq} belongs to the listed case ${listed.id}, but ${fault}.`);
      this.#cases.abandon(listed.id);
    }
  }

  problems(): string[] {
    const problems = this.#cases.problems.list();
    const [awaited] = this.#awaited;
    if (problems.length > 0 || awaited === undefined) return problems;
    return [`Case ${awaited} is listed in the manifest, but its events are not all there.`];
  }

  /** Headers alone show which cases had an event in a period, so a case cannot be left out of one unnoticed. */
  #addUnlisted({ seq, at, type, caseTag }: Header, body: Buffer | null): void {
    const { filter } = this.manifest;
    if (picksAmongCases(filter)) return;
    if (body === null && !isFiltered(filter))
      this.#cases.problems.add(`Event ${seq} has no body, though the export has no filter.`);
    if (type === 'case.asked') this.#unlisted.add(caseTag);
    const counts = !this.manifest.slice || type === 'case.asked';
    if (counts && isWithin(this.#period, at) && this.#unlisted.delete(caseTag)) {
      this.#cases.problems.add(`Event ${seq} is in the export's period, but its case was left out.`);
    }
  }
}
