import type { Case } from '../../cases/case.js';
import type { TextSource } from '../../ledger/body.js';
import { caseTagOf, type Header } from '../../ledger/header.js';
import type { ExportManifest } from '../export/manifest.js';
import { isFiltered, isWithin, matchesCase, type Period, periodOf, picksAmongCases } from '../filter.js';
import { CaseCheck } from './case-check.js';

type Listed = ExportManifest['cases'][number];

/** Checks that an export shows all that its signed filter and list of cases promise. */
export class DisclosureCheck {
  readonly #cases: CaseCheck;
  readonly #listed: Map<string | null, Listed>;
  /** Listed cases whose last event has not come yet. */
  readonly #awaited: Set<string>;
  /** The tags of cases that were asked but are not listed. */
  readonly #unlisted = new Set<string | null>();
  readonly #period: Period;

  constructor(
    private readonly manifest: ExportManifest,
    private readonly textOf: TextSource,
    onWhole: (c: Case) => void,
  ) {
    this.#listed = new Map(manifest.cases.map((listed) => [caseTagOf(listed.id), listed]));
    this.#awaited = new Set(manifest.cases.map(({ id }) => id));
    this.#period = periodOf(manifest.filter);
    this.#cases = new CaseCheck((c) => {
      this.#awaited.delete(c.id);
      if (!matchesCase(manifest.filter, c)) this.#cases.problems.add(`Case ${c.id} does not match the signed filter.`);
      onWhole(c);
    });
  }

  add(header: Header, body: Buffer | null): void {
    const listed = this.#listed.get(header.caseTag);
    if (listed) this.#addListed(header, body, listed);
    else if (header.caseTag !== null) this.#addUnlisted(header);
    else if (body !== null) this.#cases.add(header, body.toString(), null, this.textOf);
    if (!listed && body === null && !isFiltered(this.manifest.filter)) {
      this.#cases.problems.add(`Event ${header.seq} has no body, though the export has no filter.`);
    }
  }

  /** The chain has already reported this event, so its case is followed no further. */
  addChanged({ caseTag }: Header): void {
    const listed = this.#listed.get(caseTag);
    if (listed) this.#abandon(listed);
  }

  problems(): string[] {
    const problems = this.#cases.problems.list();
    const [awaited] = this.#awaited;
    if (problems.length > 0 || awaited === undefined) return problems;
    return [`Case ${awaited} is listed in the manifest, but its events are not all there.`];
  }

  #addListed(header: Header, body: Buffer | null, listed: Listed): void {
    if (body !== null && header.seq <= listed.last) {
      this.#cases.add(header, body.toString(), listed, this.textOf);
      return;
    }
    const fault = body === null ? 'its body is missing' : "comes after the case's last event in the manifest";
    this.#cases.problems.add(`Event ${header.seq} belongs to the listed case ${listed.id}, but ${fault}.`);
    this.#abandon(listed);
  }

  /** Headers alone show which cases had an event in a period, so a case cannot be left out of one unnoticed. */
  #addUnlisted({ seq, at, type, caseTag }: Header): void {
    if (picksAmongCases(this.manifest.filter)) return;
    if (type === 'case.asked') this.#unlisted.add(caseTag);
    if (isWithin(this.#period, at) && this.#unlisted.delete(caseTag)) {
      this.#cases.problems.add(`Event ${seq} is in the export's period, but its case was left out.`);
    }
  }

  #abandon({ id }: Listed): void {
    this.#cases.abandon(id);
    this.#awaited.delete(id);
  }
}
