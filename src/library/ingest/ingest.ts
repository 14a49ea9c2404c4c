import { existsSync } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { messageOf, PlainError } from '../../domain/errors.js';
import type { Person } from '../../domain/events.js';
import type { Catalogue } from '../catalogue/catalogue.js';
import { type Entry, fileName, type Place } from '../catalogue/entry.js';
import { Origins } from '../catalogue/origins.js';
import type { Removals } from '../catalogue/removals.js';
import { formatOf, isReadable, MAX_FILE_BYTES, READABLE_EXTENSIONS } from '../read/formats.js';
import type { Store } from '../store/store.js';
import { failureStamp } from '../store/version.js';
import { download, isUrl, nameInUrl, TOO_LARGE } from './download.js';
import { originalPath } from './originals.js';
import { isWithin, type Plan, type PlannedFile, planFor } from './plan.js';
import { type IngestResult, pageNotes, type SyncOptions } from './result.js';
import { walk } from './walk.js';
import type { Digest } from './worker.js';
import { inParallel, type Workers } from './workers.js';

export interface IngestOptions extends SyncOptions {
  documentsFolder: string;
  /** Who asked; null for the bot itself. */
  actor?: Person | null;
  /** The name for a document that comes from a URL. */
  name?: string;
  /** Read again a file that failed before and has not changed. */
  retry?: boolean;
  /** Remove what has left a folder, however much it is. */
  allowRemoval?: boolean;
}

interface Parts {
  home: string;
  catalogue: Catalogue;
  removals: Removals;
  store: Store;
  workers: Workers;
}

type Read = Exclude<Digest, { problem: string }>;

/** One run over some files, folders and URLs. A document is stored first and catalogued last, so a kill loses nothing. */
export class Ingest {
  private readonly results: IngestResult[] = [];
  private readonly vanished = new Set<Entry>();
  private readonly arriving = new Map<string, Place[]>();
  private readonly scans: PlannedFile[] = [];
  private origins: Origins | undefined;
  private readonly published: readonly Entry[];
  private scanning = 0;
  private total = 0;

  constructor(
    private readonly parts: Parts,
    private readonly options: IngestOptions & { signal: AbortSignal },
  ) {
    this.published = parts.catalogue.entries().filter((entry) => entry.outranks);
  }

  async run(targets: readonly string[]): Promise<IngestResult[]> {
    const urls = [...new Set(targets.filter(isUrl))];
    const { catalogue } = this.parts;
    // Taken before the walk, so that a file which another process adds meanwhile is not thought to have vanished.
    const before = catalogue.entries();
    const plan = await this.plan(
      targets.filter((target) => !isUrl(target)),
      before,
    );
    if (urls.length > 0 || plan.files.some(({ entry }) => !entry)) {
      this.origins = new Origins({ before, vanished: plan.vanished, removed: catalogue.removed() });
    }
    this.total = plan.files.length + plan.faults.length + urls.length;
    for (const entry of plan.vanished) this.vanished.add(entry);
    for (const { place } of plan.files) this.arriving.set(fileName(place), [...this.namesakes(place), place]);
    for (const { doc, problem } of plan.faults) this.report({ doc, status: 'failed', pages: 0, message: problem });

    // The largest go first, so that no core is left with one at the end.
    const files = plan.files.toSorted((a, b) => b.size - a.size);
    const jobs = [...files.map((file) => () => this.file(file)), ...urls.map((url) => () => this.url(url))];
    await this.work(jobs);
    await this.work(this.scans.map((file) => () => this.file(file, true)));
    this.holdLargeRemoval(targets, before.length);
    await this.removeVanished();
    if (plan.folders.length > 0) await this.parts.workers.run('addSightings', plan.folders);
    return this.results;
  }

  private work(jobs: readonly (() => Promise<IngestResult | null>)[]): Promise<void> {
    return inParallel(jobs, this.parts.workers.threads, async (job) => {
      await breathe();
      this.options.signal.throwIfAborted();
      const result = await job();
      if (result) this.report(result);
    });
  }

  private async plan(paths: readonly string[], entries: readonly Entry[]): Promise<Plan> {
    const { home, store } = this.parts;
    const known = { entries, store, documentsFolder: resolve(this.options.documentsFolder) };
    const plans: Plan[] = [];
    for (const target of new Set(paths.map((path) => resolve(path)))) {
      const plan = planFor(target, await walk(target, resolve(home)), known);
      const fault = plan.faults.find(({ source }) => source === known.documentsFolder);
      if (fault) throw new PlainError(`Cannot index the documents folder ${fault.source}: ${fault.problem}`);
      plans.push(plan);
    }
    const files = [...new Map(plans.flatMap((plan) => plan.files).map((file) => [file.place.source, file])).values()];
    const leftOut = files.filter(({ place }) => this.options.except?.includes(place.path));
    return {
      files: files.filter((file) => !leftOut.includes(file)),
      vanished: [...plans.flatMap((plan) => plan.vanished), ...leftOut.flatMap(({ entry }) => entry ?? [])],
      faults: plans.flatMap((plan) => plan.faults),
      folders: plans.flatMap((plan) => plan.folders),
    };
  }

  /** Null for a scan that is put off. */
  private async file(file: PlannedFile, ocr = !this.options.ocrLater): Promise<IngestResult | null> {
    const { place, entry } = file;
    if (!isReadable(place.path)) {
      return { doc: place.path, status: file.named ? 'failed' : 'skipped', pages: 0, message: unreadable(place.path) };
    }
    const digest = this.remembered(file) ?? (await this.digest(file, ocr));
    if ('awaitsOcr' in digest) return this.scan(file);
    if ('problem' in digest) {
      const isIncidental = formatOf(place.path)?.incidental && !file.named && !entry;
      return { ...failure(place.path, digest.problem, entry), status: isIncidental ? 'skipped' : 'failed' };
    }
    const moved = entry ?? [...this.vanished].find((gone) => gone.info.sha256 === digest.sha256);
    if (moved) this.vanished.delete(moved);
    return this.admit(place, digest, moved);
  }

  /** OCR takes seconds a page, so one thread is kept free of it until the other files are searchable. */
  private async scan(file: PlannedFile): Promise<IngestResult | null> {
    if (this.scanning + 1 >= this.parts.workers.threads) {
      this.scans.push(file);
      return null;
    }
    this.scanning++;
    return this.file(file, true).finally(() => this.scanning--);
  }

  /** What came of the file last time, if it has not been touched since. */
  private remembered({ place, stamp, size }: PlannedFile): Digest | undefined {
    if (size > MAX_FILE_BYTES) return { problem: TOO_LARGE };
    const { store, home } = this.parts;
    const seen = store.sighting(place.source);
    if (!seen || seen.stamp !== (seen.sha256 === null ? failureStamp(stamp) : stamp)) return undefined;
    if (seen.sha256 === null) return this.options.retry ? undefined : { problem: seen.problem ?? '' };
    const summary = store.summary(seen.sha256, formatOf(place.path)?.name ?? '');
    return summary && existsSync(originalPath(home, seen.sha256)) ? { sha256: seen.sha256, summary } : undefined;
  }

  private digest({ place, stamp }: PlannedFile, ocr: boolean): Promise<Digest> {
    const task = this.parts.workers.run('digestFile', { source: place.source, stamp, ocr }, this.options.signal);
    return task.catch((error: unknown) => this.problem(error));
  }

  private async url(source: string): Promise<IngestResult> {
    const { signal } = this.options;
    const entry = this.parts.catalogue.entries().find((known) => known.source === source);
    const chosen = this.options.name ?? entry?.path;
    const fetched = await download(source, signal).catch((error: unknown) => this.problem(error));
    if ('problem' in fetched) return failure(chosen ?? nameInUrl(source), fetched.problem, entry);
    const name = chosen && !isReadable(chosen) ? chosen + extname(fetched.name) : (chosen ?? fetched.name);
    if (!isReadable(name)) return failure(name, unreadable(name), entry);
    const task = this.parts.workers.run('digestBytes', { name, chunks: fetched.chunks }, signal);
    const digest = await task.catch((error: unknown) => this.problem(error));
    if ('problem' in digest) return failure(name, digest.problem, entry);
    return this.admit({ source, path: name, watched: false }, digest, entry);
  }

  private problem(error: unknown): { problem: string } {
    this.options.signal.throwIfAborted();
    return { problem: messageOf(error) };
  }

  private admit(place: Place, { sha256, summary }: Read, known: Entry | undefined): IngestResult {
    const newer = this.published.find(({ info, outranks = [] }) => [info.sha256, ...outranks].includes(sha256));
    if (newer && (!known || known.source === newer.source)) {
      const message = `Compliance published ${newer.info.doc} in its place.`;
      return { doc: place.path, status: 'skipped', pages: 0, message };
    }
    const settled = known?.info.sha256 === sha256 && samePlace(known, place);
    const origins = known ? [] : (this.origins?.collectionsFor(place, sha256) ?? []);
    const arrival = { place, sha256, summary, origins, movedFrom: known?.source, namesakes: this.namesakes(place) };
    const { entry, previous } = settled
      ? { entry: known, previous: known }
      : this.parts.catalogue.admit(arrival, this.options.actor ?? null);
    const unchanged = previous?.info.sha256 === sha256;
    const notes = [
      previous && !unchanged ? 'A new version; the old one can still be cited.' : '',
      previous && previous.path !== place.path ? `Moved from ${previous.path}.` : '',
      ...pageNotes(summary),
    ];
    const message = notes.filter(Boolean).join(' ');
    return { doc: entry.info.doc, status: unchanged ? 'unchanged' : 'indexed', pages: summary.pages, message };
  }

  private namesakes(place: Place): Place[] {
    return this.arriving.get(fileName(place)) ?? [];
  }

  /** What is left out on purpose, or was in an earlier documents folder, is not in doubt. */
  private holdLargeRemoval(targets: readonly string[], size: number): void {
    const { documentsFolder, except = [], allowRemoval, actor = null } = this.options;
    const folders = targets.filter((target) => !isUrl(target)).map((target) => resolve(target));
    const missing = [...this.vanished].filter(
      ({ source, path }) => !except.includes(path) && folders.some((folder) => isWithin(folder, source)),
    );
    const { removals } = this.parts;
    const isScan = folders.includes(resolve(documentsFolder));
    if (allowRemoval && isScan) removals.override(missing, actor);
    if (allowRemoval) return;
    const held = isScan ? removals.hold(missing, size) : removals.inDoubt(missing, size);
    if (held.length === 0) return;
    for (const entry of held) this.vanished.delete(entry);
    this.total++;
    const message =
      `${held.length} of the ${size} documents have left it and were not removed, since a failed sync looks the same. ` +
      'If they are meant to go, run ingest with --allow-removal.';
    this.report({ doc: folders.map((folder) => basename(folder)).join(', '), status: 'failed', pages: 0, message });
  }

  private async removeVanished(): Promise<void> {
    for (const { source } of this.vanished) {
      await breathe();
      this.options.signal.throwIfAborted();
      const removed = this.parts.catalogue.remove(source, this.options.actor ?? null);
      if (!removed) continue;
      this.total++;
      const message = 'Removed from search: it has left the folder.';
      this.report({ doc: removed.doc, status: 'skipped', pages: 0, message, removed: true });
    }
  }

  private report(result: IngestResult): void {
    this.results.push(result);
    this.options.onResult?.(result);
    this.options.onProgress?.({ done: this.results.length, total: this.total });
  }
}

function samePlace(a: Place, b: Place): boolean {
  return a.source === b.source && a.path === b.path && a.watched === b.watched;
}

function unreadable(name: string): string {
  return `${extname(name) || 'A file with no extension'} is not a type that is read (${READABLE_EXTENSIONS.join(' ')}).`;
}

function failure(name: string, problem: string, known: Entry | undefined): IngestResult {
  const message = known ? `${problem} The earlier version stays in search.` : problem;
  return { doc: known?.info.doc ?? name, status: 'failed', pages: 0, message };
}
