import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { Case } from '../../cases/case.js';
import { sha256 } from '../../domain/hash.js';
import { csvHeading, csvRows } from '../export/csv.js';
import type { Table } from '../export/tables.js';
import type { LocalTime } from '../local-time.js';

interface Span {
  bytes: number;
  hash: string;
}

/** Derives a CSV file again from the events, which catches an edit even by someone who can sign the manifest. */
export class TableCheck {
  readonly #spans = new Map<string, Span>();

  constructor(
    private readonly table: Table,
    private readonly time: LocalTime,
  ) {}

  add(c: Case): void {
    const rows = this.table.rowsOf(c, this.time);
    if (rows.length > 0) this.#spans.set(c.id, spanOf(csvRows(rows)));
  }

  /** The first difference, if there is one. */
  compare(folder: string, order: readonly { id: string }[]): string[] {
    const { file } = this.table;
    if (!existsSync(join(folder, file))) return [`${file} is missing.`];
    const fd = openSync(join(folder, file), 'r');
    let position = 0;
    const follows = ({ bytes, hash }: Span): boolean => {
      const buffer = Buffer.alloc(bytes);
      position += readSync(fd, buffer, 0, bytes, position);
      return sha256(buffer) === hash;
    };
    try {
      if (!follows(spanOf(csvHeading(this.table)))) return [`${file} was changed in its heading.`];
      for (const { id } of order) {
        const span = this.#spans.get(id);
        if (span && !follows(span)) return [`${file} was changed: it disagrees with the events at case ${id}.`];
      }
      return position === fstatSync(fd).size ? [] : [`${file} was changed: it ends with rows that no event supports.`];
    } finally {
      closeSync(fd);
    }
  }
}

function spanOf(text: string): Span {
  const bytes = Buffer.from(text);
  return { bytes: bytes.length, hash: sha256(bytes) };
}
