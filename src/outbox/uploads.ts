import type { Statement } from 'better-sqlite3';
import type { Ledger } from '../ledger/ledger.js';

/** The files that the bot has put in Slack, by the cases whose words they hold. Erasing any of those deletes one. */
export class Uploads {
  private readonly waiting: Statement<[], string>;

  constructor(private readonly ledger: Ledger) {
    const sql = 'SELECT DISTINCT file FROM uploads INDEXED BY uploads_to_delete WHERE erased = 1 AND refused IS NULL';
    this.waiting = ledger.db.prepare<[], string>(sql).pluck();
  }

  /** `erased` are those of the cases that were erased while the file was on its way. */
  add(file: string, caseIds: readonly string[], erased: ReadonlySet<string | null>): void {
    const insert = this.ledger.db.prepare('INSERT OR IGNORE INTO uploads VALUES (?, ?, ?, NULL)');
    this.ledger.transact(() => {
      for (const id of caseIds) insert.run(id, file, Number(erased.has(id)));
    });
  }

  markErased(caseId: string): void {
    this.ledger.db.prepare('UPDATE uploads SET erased = 1 WHERE case_id = ?').run(caseId);
  }

  toDelete(): string[] {
    return this.waiting.all();
  }

  /** `refused` is why Slack would not delete the file, or null if it is gone. */
  settle(file: string, refused: string | null): void {
    const { db } = this.ledger;
    this.ledger.transact(() =>
      refused === null
        ? db.prepare('DELETE FROM uploads WHERE file = ?').run(file)
        : db.prepare('UPDATE uploads SET refused = ? WHERE file = ?').run(refused, file),
    );
  }

  refusedOf(caseId: string): { file: string; cause: string }[] {
    const sql = 'SELECT file, refused AS cause FROM uploads WHERE case_id = ? AND refused IS NOT NULL';
    return this.ledger.db.prepare<[string], { file: string; cause: string }>(sql).all(caseId);
  }
}
