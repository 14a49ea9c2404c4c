import type { Summary } from '../store/version.js';

export interface IngestResult {
  doc: string;
  /** A file that has left its folder is "skipped", with `removed` set. */
  status: 'indexed' | 'unchanged' | 'skipped' | 'failed';
  pages: number;
  message: string;
  removed?: true;
}

export interface Progress {
  done: number;
  total: number;
}

export interface WorkOptions {
  onProgress?: (progress: Progress) => void;
  /** Stops the work, which then rejects. What was done is kept. */
  signal?: AbortSignal;
}

export interface SyncOptions extends WorkOptions {
  /** Paths in the folder to treat as if they were not there. */
  except?: readonly string[];
  onResult?: (result: IngestResult) => void;
}

/** What a person should know about a document's pages. */
export function pageNotes({ scanned, blank }: Summary): string[] {
  return [
    scanned.length > 0 ? `Read by OCR: ${pageList(scanned)}.` : '',
    blank.length > 0 ? `No text on ${pageList(blank)}.` : '',
  ].filter(Boolean);
}

function pageList(pages: readonly number[]): string {
  const runs: [number, number][] = [];
  for (const page of pages) {
    const run = runs.at(-1);
    if (run?.[1] === page - 1) run[1] = page;
    else runs.push([page, page]);
  }
  const list = runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(', ');
  return `${pages.length === 1 ? 'page' : 'pages'} ${list}`;
}
