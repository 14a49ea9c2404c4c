import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';

import type { Case } from '../cases/case.js';
import { allApprovers } from '../cases/directory.js';
import type { Desk } from '../desk/desk.js';
import type { RecordedEvent } from '../domain/events.js';
import { emptyLog, SWEPT_BOOKMARK } from '../ledger/compact.js';
import { caseFolder, clearScratch, replacedFolders } from '../ledger/home.js';
import { requestKey } from './request.js';

/** The part of an erasure in Slack that is not an outbox message. */
export interface SlackTraces {
  /** Gives Slack's reason if it refuses for good. */
  deleteFile(id: string): Promise<string | null>;
  redrawHome(user: string): Promise<void>;
}

/** The slow work on disk, which is done in another thread. */
export interface DiskWork {
  /** Gives what it could not reach, in words. */
  eraseInReplaced(job: { folders: string[]; caseIds: string[] }): Promise<string[]>;
  compact(): Promise<void>;
}

/** Nothing can be written while the ledger is compacted. Up to this size that takes about a second. */
const COMPACT_AT_ONCE_BYTES = 128 * 2 ** 20;
const QUIET_MS = 5 * 60_000;
const LONGEST_WAIT_MS = 86_400_000;
const FINISHED_AT_ONCE = 50;
const UNREACHED_BOOKMARK = 'erasure_unreached';

/**
 * Finishes erasures. The transaction that records one empties the tables; this removes what stands outside them. It
 * works from the ledger alone and each step can be repeated, so a kill only delays it.
 */
export class Sweep {
  private cleared = 0;
  private emptied = 0;
  private compacted = 0;
  private lastWrite = { seq: 0, at: 0 };

  constructor(
    private readonly desk: Desk,
    private readonly slack: SlackTraces,
    private readonly disk: DiskWork,
  ) {}

  async sweepDisk(): Promise<void> {
    const { cases } = this.desk;
    const { ledger } = cases;
    const last = ledger.latestSeq('case.erased');
    const swept = Number(cases.bookmark(SWEPT_BOOKMARK));
    if (last <= swept) return;

    if (this.cleared < last) {
      const caseIds = caseIdsOf(ledger.eventsAfter(Math.max(swept, this.cleared), ['case.erased']));
      for (const id of caseIds) await this.removeFiles(id);
      const job = { folders: replacedFolders(ledger.home), caseIds };
      const unreached = job.folders.length > 0 ? await this.disk.eraseInReplaced(job) : [];
      cases.setBookmark(UNREACHED_BOOKMARK, JSON.stringify(unreached));
      this.cleared = last;
    }
    if (this.emptied < last && emptyLog(ledger.db)) this.emptied = last;
    if (this.compacted < last) {
      if (!this.mayCompact(swept)) return;
      await this.disk.compact();
      this.compacted = last;
    }
    // An export or a backup that began earlier still reads the old pages, so it is waited for.
    if (emptyLog(ledger.db) && (await clearScratch(ledger.home))) cases.setBookmark(SWEPT_BOOKMARK, String(last));
  }

  async sweepSlack(): Promise<void> {
    const { cases } = this.desk;
    const { uploads } = cases.outbox;
    for (const file of uploads.toDelete()) uploads.settle(file, await this.slack.deleteFile(file));
    const swept = Number(cases.bookmark(SWEPT_BOOKMARK));
    for (const c of cases.beingErased(swept, FINISHED_AT_ONCE)) {
      if (!cases.outbox.isUpdating(c.id) && uploads.toDelete().length === 0) await this.finish(c);
    }
  }

  private async finish(c: Case): Promise<void> {
    const { cases, directory, policy } = this.desk;
    // App Home keeps what it last showed until it is opened again.
    const officers = c.erased?.cause === 'retention' ? [] : await directory.people(allApprovers(policy));
    for (const user of c.origin === 'slack' ? new Set([c.asker.id, ...officers]) : []) {
      await this.slack.redrawHome(user);
    }
    // A download that was under way may have written there since.
    await this.removeFiles(c.id);
    const unreached = [
      ...cases.outbox
        .showing(c.id)
        .flatMap(({ channel, abandoned, parts }) =>
          abandoned && parts.length > 0 ? `a message in ${channel} (${abandoned})` : [],
        ),
      ...cases.outbox.uploads.refusedOf(c.id).map(({ file, cause }) => `the upload ${file} (${cause})`),
      ...JSON.parse(cases.bookmark(UNREACHED_BOOKMARK) ?? '[]'),
    ];
    cases.ledger.transact(() => {
      cases.record(c.id, { type: 'erasure.finished', data: { unreached } });
      cases.outbox.refresh(requestKey(c));
    });
  }

  private removeFiles(caseId: string): Promise<void> {
    return rm(caseFolder(this.desk.cases.ledger.home, caseId), { recursive: true, force: true });
  }

  /** A small ledger is compacted at once, or when a run of retention ends. A large one waits for a quiet moment. */
  private mayCompact(swept: number): boolean {
    const { ledger } = this.desk.cases;
    const { seq } = ledger.head();
    if (seq !== this.lastWrite.seq) this.lastWrite = { seq, at: performance.now() };
    if (performance.now() - this.lastWrite.at >= QUIET_MS) return true;
    const waiting = ledger.eventsAfter(swept, ['case.erased', 'retention.applied']);
    if (Math.abs(ledger.clock().getTime() - Date.parse(waiting[0]?.at ?? '')) >= LONGEST_WAIT_MS) return true;
    const isUrgent = waiting.some((event) => event.type !== 'case.erased' || event.data.cause !== 'retention');
    return isUrgent && statSync(ledger.db.name).size <= COMPACT_AT_ONCE_BYTES;
  }
}

function caseIdsOf(events: readonly RecordedEvent[]): string[] {
  return events.flatMap((event) => event.case ?? []);
}
