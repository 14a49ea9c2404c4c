// node bench/library/enlarge.mjs FROM_HOME TO_HOME TIMES MODEL_ID
// Makes a library that holds each document TIMES over, with a random vector for every passage.
import { join } from 'node:path';
import { sha256 } from '../../dist/domain/hash.js';
import { openLedger } from '../../dist/ledger/open.js';
import { Catalogue } from '../../dist/library/catalogue/catalogue.js';
import { openDatabase } from '../../dist/library/store/database.js';
import { StoreWriter } from '../../dist/library/store/writer.js';

const [from, to, times, model] = process.argv.slice(2);
const entries = new Catalogue(openLedger(from)).entries();
const catalogue = new Catalogue(openLedger(to));
const db = openDatabase(to);
db.prepare('ATTACH ? AS source').run(join(from, 'library.db'));

const copyVersion = db.transaction((original, hash) => {
  const source = db.prepare('SELECT id FROM source.versions WHERE sha256 = ?').pluck().get(original);
  const { lastInsertRowid: id } = db
    .prepare(
      `INSERT INTO versions SELECT NULL, ?, format, fingerprint, passages, length, summary, terms, starts, postings
       FROM source.versions WHERE id = ?`,
    )
    .run(hash, source);
  db.prepare('INSERT INTO pages SELECT ?, page, printed, ocr, text FROM source.pages WHERE version = ?').run(
    id,
    source,
  );
  db.prepare(
    `INSERT INTO passages SELECT ?, ordinal, page, randomblob(16), terms, heading_terms, heading, text
     FROM source.passages WHERE version = ?`,
  ).run(id, source);
  db.prepare('INSERT INTO vectors SELECT ?, gist_hash, randomblob(384) FROM passages WHERE version = ?').run(model, id);
  return id;
});

for (let copy = 0; copy < Number(times); copy++) {
  for (const { info } of entries) {
    const hash = sha256(`${copy} ${info.sha256}`);
    if (catalogue.version(hash)) continue;
    new StoreWriter(db).seal(copyVersion(info.sha256, hash), model);
    const path = `${copy}/${info.doc}`;
    catalogue.admit(
      { place: { source: path, path, watched: false }, sha256: hash, summary: info, namesakes: [] },
      null,
    );
  }
}
db.close();
