// Synthetic questions for the ledger's benchmark: twenty events each, of about 2 KB, in the product's real shapes.

import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { caseTables, rebuildOutdated } from '../../dist/cases/projections.js';
import { CaseStore } from '../../dist/cases/store.js';
import { foldCase, transition } from '../../dist/cases/transition.js';
import { signingKey } from '../../dist/cli/wiring/key.js';
import { sha256 } from '../../dist/domain/hash.js';
import { signCheckpoint } from '../../dist/ledger/checkpoint.js';
import { openLedger } from '../../dist/ledger/open.js';

export const EVENTS_A_QUESTION = 20;
const AT_ONCE = 10;
const WORDS = `capital ratio bank shall maintain minimum exposure limit board circular customer account within days
  provision asset weighted tier reserve liquidity report quarter officer approval loan interest the of and to a`.split(
  /\s+/,
);

let seed = 1;
function random(below) {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}

const CORPUS = Array.from({ length: 100_000 }, () => WORDS[random(WORDS.length)]).join(' ');

/** No text repeats, and none is plain ASCII, which is quicker to decode. */
export function prose(characters) {
  const start = random(CORPUS.length - characters);
  return `₹${random(1e9)} ${CORPUS.slice(start, start + characters - 11)}`;
}

const SYSTEM = prose(1500);
const TOOLS = prose(3000);
const OFFICERS = ['UOFFICER1', 'UOFFICER2', 'UOFFICER3'].map((id, i) => ({ id, name: `Officer ${i + 1}` }));
const PASSAGES = Array.from({ length: 2000 }, (_, i) => {
  const doc = `circular_${i % 40}.pdf`;
  const version = { doc, sha256: sha256(doc), title: `Circular ${i % 40}`, date: '2025-04-01', status: 'in_force' };
  const place = { page: 1 + Math.floor(i / 40), printedPage: null, section: null, ocr: false };
  return { ...version, supersededBy: null, ...place, text: prose(800) };
});

/** 74% of the answers cite this. */
export const MUCH_CITED = { ...PASSAGES[0], doc: 'master_circular.pdf', sha256: sha256('master') };

/** One question's life, pausing between events so that several can interleave. */
function* question(cases, n) {
  const text = prose(200);
  const ts = `${1_770_000_000 + n}.000100`;
  const asker = { id: `U${random(500)}`, name: 'Employee' };
  const asked = { origin: 'slack', channel: 'CGENERAL', ts, thread: ts, direct: false, question: text };
  const { id } = cases.open(asker, { ...asked, attachments: [], resubmits: null });
  const record = (type, data, actor) => cases.record(id, { type, data }, actor);
  const deliver = (kind, shown) => {
    const data = { kind, channel: 'CGENERAL', ts, part: 0, text: shown };
    cases.ledger.append({ type: 'message.delivered', case: id, actor: null, data });
  };
  const messages = [JSON.stringify({ role: 'user', text })];
  const call = (purpose) => {
    const model = { provider: 'compatible', requestedModel: 'bench', reportedModel: 'bench-1', settings: {} };
    const usage = { inputTokens: 2000 + random(2000), outputTokens: 300, costUsd: 0.001 };
    const exchange = { system: SYSTEM, tools: TOOLS, messages, reply: prose(2600), error: null, milliseconds: 900 };
    record('model.called', { purpose, ...model, ...exchange, usage });
  };

  yield record('case.identified', { askerName: asker.name, channelName: 'general' });
  yield record('case.started', { policy: sha256('policy') });
  const cited = [];
  for (let step = 0; step < 2; step++) {
    yield call('agent');
    const passages = Array.from({ length: 4 }, () => PASSAGES[random(PASSAGES.length)]);
    const result = passages.map((passage) => passage.text).join('\n');
    const search = { tool: 'search_documents', arguments: { query: prose(40) }, result, passages };
    yield record('tool.called', { ...search, isError: false, calculation: null, modelWritten: false });
    yield deliver('progress', prose(400));
    messages.push(JSON.stringify({ role: 'tool', text: result }));
    cited.push(step === 0 && n % 100 < 74 ? MUCH_CITED : passages[0]);
  }
  yield call('agent');
  yield call('screen');
  const draft = prose(2500);
  const reasons = [{ layer: 'rule', text: prose(80) }];
  const checks = { screening: { tier: 'high', reasons, skipped: [] }, evidence: { findings: [], figures: [], cited } };
  yield record('draft.checked', { draft, model: 'compatible/bench', notices: [], ...checks });
  const timers = { remindAfter: 60, escalateAfter: 120, expireAfter: 240 };
  yield record('case.held', { tier: 'high', reasons, channel: 'CCOMPLIANCE', quorum: 1, timers, delivery: 'thread' });
  yield deliver('card', `${text}\n${draft}\n${prose(1200)}`);
  const due = cases.ledger.clock().toISOString();
  yield record('hold.shown', { remindAt: due, escalateAt: due, expireAt: due });
  const officer = OFFICERS[random(OFFICERS.length)];
  const textHash = sha256(draft);
  const eligible = OFFICERS.map((person) => person.id);
  yield record('vote.cast', { decision: 'approve', textHash, eligible, message: null, note: null }, officer);
  yield record('case.released', { text: draft, textHash, release: 'approved' }, officer);
  yield deliver('outcome', `${draft}\n${prose(300)}`);
  yield deliver('card', `${text}\n${draft}\n${prose(1200)}`);
  yield deliver('progress', prose(600));
  if (n % 100 > 0) return;
  const words = { text: draft, textHash, model: 'compatible/bench', edited: false, wordings: [text] };
  const terms = {
    version: 1,
    place: null,
    reviewOn: '2099-01-01',
    tier: 'standard',
    channel: 'CCOMPLIANCE',
    quorum: 1,
    interested: [asker.id],
  };
  record('standing.proposed', { ...words, ...terms, evidence: { ...checks.evidence, cited: [] } }, officer);
  record('standing.voted', { decision: 'approve', version: 1, textHash, eligible }, officer);
}

/** Writes the same events and rows as CaseStore, but each row only once, and no outbox. */
class BulkStore {
  #open = new Map();

  constructor(ledger) {
    this.ledger = ledger;
    ledger.db.pragma('synchronous = OFF');
    ledger.db.pragma('cache_size = -1000000');
    this.tables = caseTables(ledger.db);
    rebuildOutdated(ledger, this.tables);
  }

  open(asker, data) {
    return this.record(randomUUID(), { type: 'case.asked', data }, asker);
  }

  record(id, fact, actor = null) {
    const before = this.#open.get(id) ?? foldCase(this.ledger.eventsOf(id));
    const c = transition(before, this.ledger.append({ ...fact, case: id, actor }));
    this.#open.set(id, c);
    if (!c.ending) return c;
    for (const table of this.tables) table.apply(before.ending ? before : null, c);
    this.#open.delete(id);
    return c;
  }
}

/** Writes as the bot does, a durable commit an event, or in `bulk`, to build a large ledger quickly. */
export function writeTraffic(home, events, { bulk }) {
  let ticks = 0;
  const ledger = openLedger(home, () => new Date(Date.UTC(2026, 0, 1) + 20_000 * ticks++));
  const cases = bulk ? new BulkStore(ledger) : new CaseStore(ledger);
  const runBatch = (first) => {
    let running = Array.from({ length: AT_ONCE }, (_, i) => question(cases, first + i));
    while (running.length > 0) running = running.filter((life) => !life.next().done);
  };
  const key = signingKey({}, home);
  let day = 0;
  for (let first = 0; first * EVENTS_A_QUESTION < events; first += AT_ONCE) {
    if (Math.floor((ticks * 20) / 86_400) > day) {
      day++;
      signCheckpoint(ledger, key, null);
    }
    if (bulk) ledger.transact(() => runBatch(first));
    else runBatch(first);
  }
  ledger.close();
}

/** A home folder with this many events, which is built unless the cache has it. */
export function cachedTraffic(cache, events) {
  const home = join(cache, `ledger-${events}`);
  if (existsSync(home)) return home;
  rmSync(`${home}.partial`, { recursive: true, force: true });
  writeTraffic(`${home}.partial`, events, { bulk: true });
  renameSync(`${home}.partial`, home);
  return home;
}
